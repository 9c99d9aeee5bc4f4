"""Making projects, and looking after their schemes and metadata."""
