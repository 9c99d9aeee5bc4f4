"""The `suture` commands that work on the data."""
