"""Views for accounts and members."""
