"""Training model versions, and choosing among them."""
