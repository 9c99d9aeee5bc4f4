"""Views for loading and exporting."""
