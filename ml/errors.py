"""The one error that the library raises for a cause that its user can mend."""


class ModelError(Exception):
    """Training or loading can't go on. The message says why, and holds no document text."""
