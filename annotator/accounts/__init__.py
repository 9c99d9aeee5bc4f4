"""Users, their roles in projects, and their tokens and sessions."""
