"""The heading of a row or a column."""

from typing import NamedTuple


class Heading(NamedTuple):
    key: str  # which one it is
    title: str
    code: str = ""

    @property
    def is_gap(self) -> bool:
        """Whether it stands for those that lack what the others have."""
        return self.key.startswith("!")


UNCODED = Heading("!uncoded", "Not coded")
NO_CONCEPT = Heading("!no-concept", "No suitable concept")
UNPLACED = Heading("!unplaced", "Retired, unknown or elsewhere")
UNLINKED = Heading("!unlinked", "Not linked")
BLANK = Heading("!blank", "No value")


def of_text(text: str) -> Heading:
    """Texts that differ only in case and blanks are one."""
    title = " ".join(text.split())
    return Heading(f"={title.casefold()}", title) if title else BLANK
