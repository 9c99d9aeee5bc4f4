"""People's work on documents: annotation sets, edits and decisions."""
