"""What a format's reader is given, and how the format is known."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.formats.columns import ColumnChoice
from annotator.formats.names import last_part, safe_name, split_extension
from annotator.formats.plain_text import check_document
from annotator.formats.records import Incoming, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.tables import caution_of

OPENING = 64 * 1024  # characters


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_only: bool = False
    as_suggestions: bool = False  # the annotations are another system's
    all_read: bool = False  # so a record with an empty list of spans is finished
    ids: frozenset[str] | None = None
    labels: frozenset[str] | None = None
    columns: ColumnChoice = field(default_factory=ColumnChoice)
    columns_by_table: Mapping[str, ColumnChoice] = field(default_factory=dict)
    # The text of a document that is loaded already, for an .ann that arrives after it.
    stored_text: Callable[[str], str | None] = lambda _: None

    def wants(self, name: str) -> bool:
        return self.ids is None or name in self.ids or last_part(name) in self.ids

    def choice_for(self, table: str) -> ColumnChoice:
        return self.columns_by_table.get(table, self.columns)


class Kind(NamedTuple):
    """A file is of the first kind that it opens like, or else of the one with its extension.

    A .txt that has an .ann is of no kind: it is taken as it is.
    """

    read: Callable[[Entry, ReadOptions], Iterator[ReadItem]]
    extensions: tuple[str, ...] = ()
    opens_like: Callable[[str], object] = lambda _: False  # given the file's `OPENING`


def opening_of(entry: Entry) -> str:
    """Enough to know its ASCII by, in UTF-16 too."""
    with entry.open() as file:
        return file.read(OPENING).replace(b"\0", b"").decode("ascii", "ignore")


def name_of(entry: Entry) -> str:
    """The name of the document that a whole file becomes."""
    return safe_name(split_extension(entry.path)[0], entry.where)


def extracted(where: str, name: str, text: str, remarks: list[Remark]) -> Incoming:
    """A document whose text was drawn out of a richer format. `remarks` say what that lost."""
    check_document(text, where)
    return Incoming(where, name, text, remarks=remarks, caution=caution_of(remarks))
