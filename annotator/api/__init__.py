"""The routes under /api/v1/. Views are thin, and put the features below together."""
