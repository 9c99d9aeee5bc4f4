"""The errors that the library raises for a cause that its user can mend."""


class ModelError(Exception):
    """Training or loading can't go on. The message says why, and holds no document text."""


class HubUnreachableError(ModelError):
    """An encoder is not on this machine, and the hub gave no answer."""
