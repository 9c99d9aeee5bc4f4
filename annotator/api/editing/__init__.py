"""Views for the editor."""
