"""A project's guideline: its versions, what changed between them, and its Markdown as HTML."""
