"""Suture's domain, in layers. A package imports only from those below it: see pyproject.toml."""
