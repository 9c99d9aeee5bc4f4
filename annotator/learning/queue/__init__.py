"""Choosing the document that a person gets next."""
