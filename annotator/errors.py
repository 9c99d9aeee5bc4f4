"""Errors whose message is meant for the person who caused them."""


class UserError(Exception):
    """Says what is wrong, where, and what to do. Commands print it; the API answers 400."""


class ConflictError(UserError):
    """The request was made on a state that has changed since. The API answers 409."""


class UnavailableError(UserError):
    """The same request may work later. The API answers 503."""
