"""Names for the rows of a table, such that loading it again adds only its new rows.

A row without an id is named for its place, as `notes/3`, but a place says nothing once the sheet
has been sorted or added to. And an earlier load may have named the rows by another column. So a
row is a stored document if that has its text, and a name that the row could have been given.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from django.db import transaction

from annotator.corpus.models import Project
from annotator.formats.identifiers import is_identifier
from annotator.formats.records import FormatError, Incoming
from annotator.formats.tables import name_in
from annotator.transfer.deleting import forget_names


class RowNames:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._given: set[str] = set()  # the names that this load has given or found again
        self._renamed: dict[str, str] = {}
        self._rows: dict[str, int] = {}  # by stored name, a digest of the row that was found in it
        self._unmatched: dict[tuple[str, str], Iterator[str]] = {}  # by folder and text hash
        self._read: dict[tuple[str, str], str] = {}  # of readings, by their own name and text hash

    @cached_property
    def _by_text(self) -> dict[str, dict[str, None]]:
        """The stored names, by the hash of their text and in the order of loading."""
        names: dict[str, dict[str, None]] = defaultdict(dict)
        for name, text_hash in self._project.documents.order_by("id").values_list(
            "name", "text_hash"
        ):
            names[text_hash][name] = None
        return dict(names)

    @cached_property
    def _stored(self) -> set[str]:
        return {name for names in self._by_text.values() for name in names}

    def has_text(self, text_hash: str) -> bool:
        return text_hash in self._by_text

    def of_reading(self, own_name: str, text_hash: str) -> str | None:
        """The name that this row was given when an earlier reading of it came."""
        return self._read.get((own_name, text_hash))

    def note_reading(self, own_name: str, text_hash: str, name: str) -> None:
        self._read[own_name, text_hash] = name

    def settle(self, row: Incoming, text_hash: str) -> str | None:
        """Give the row its name. Return the column that has named it before, if another did."""
        alike = self._by_text.get(text_hash, {})
        # A reading may be named for its place in another reader's file.
        is_own_name = row.name_column or (row.reader and row.name not in self._given)
        if is_own_name and row.name in alike:
            self._given.add(row.name)
            return None
        digest = hash(tuple(row.metadata.values()))
        for column, name in _other_names(row) if alike else ():
            if name in alike and self._rows.setdefault(name, digest) == digest:
                row.name = name
                return column
        if alike and (earlier := self._numbered_before(row, text_hash)):
            row.name = earlier
        elif not row.name_column and (row.name in self._stored or row.name in self._given):
            row.name = f"{row.name}-{text_hash[:8]}"
        self._given.add(row.name)
        return None

    @transaction.atomic
    def rename(self, old: str, wanted: str, text_hash: str) -> str:
        """Give a stored document the name that its row would get now, and return that."""
        if old not in self._renamed:
            is_taken = wanted in self._stored or wanted in self._given
            self._renamed[old] = f"{wanted}-{text_hash[:8]}" if is_taken else wanted
            self._given.add(self._renamed[old])
            self._project.lock()
            for document in self._project.documents.filter(name=old).only("name", "project"):
                forget_names(self._project, [document], "Document")
                document.name = self._renamed[old]
                document.save(update_fields=["name"])
        return self._renamed[old]

    def _numbered_before(self, row: Incoming, text_hash: str) -> str | None:
        folder = row.numbered.rpartition("/")[0]
        names = self._unmatched.setdefault((folder, text_hash), iter(self._by_text[text_hash]))
        numbered = re.compile(rf"{re.escape(folder)}/\d+(-[0-9a-f]{{8}})?")
        return next((x for x in names if numbered.fullmatch(x) and x not in self._given), None)


def _other_names(row: Incoming) -> Iterator[tuple[str, str]]:
    """Each with its column. Beside an id, a ward's number that is also a name is chance."""
    for column, cell in row.metadata.items():
        if not row.name_column or is_identifier(column):
            with suppress(FormatError):  # too long to have been a name
                yield column, name_in(cell, row.where)
