"""Changing a project's scheme, and everyone's work with it."""
