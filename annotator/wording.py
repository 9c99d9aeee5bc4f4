"""Numbers in sentences."""

import unicodedata


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def harmless(line: str) -> str:
    """A file's name or a quotation must not steer the terminal."""
    return "".join("\ufffd" if unicodedata.category(c) == "Cc" else c for c in line)
