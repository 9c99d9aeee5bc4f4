"""The API for projects, documents, loading and export."""
