"""What people have annotated, who may see it, and the state that it gives a document."""
