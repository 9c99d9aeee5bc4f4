"""Views for comparing systems."""
