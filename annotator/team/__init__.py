"""People: accounts, and who belongs to which project."""
