"""Searching a project: filters for its documents, and a phrase to label everywhere."""
