"""Comparing the papers' systems on a project's own accepted work."""
