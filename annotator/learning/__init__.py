"""Model versions, training and suggestions."""
