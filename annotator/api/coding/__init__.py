"""Views for coding."""
