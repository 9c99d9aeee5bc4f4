"""New training sentences, made by varying the coordinations of those that there are."""
