"""Views for finding phrases and flags."""
