"""Views for the Results page."""
