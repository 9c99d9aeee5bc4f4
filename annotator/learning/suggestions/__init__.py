"""Making, storing and reading suggestions."""
