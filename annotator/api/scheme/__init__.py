"""A project's scheme."""
