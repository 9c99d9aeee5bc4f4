"""Changing annotations: applying an edit, restoring a step, and bulk changes."""
