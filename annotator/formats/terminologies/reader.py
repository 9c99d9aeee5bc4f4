"""Which kind of terminology some files are."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotator.errors import UserError
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.terminologies import meddra, obo, rf2, tables, umls
from annotator.formats.terminologies.facts import Fact, Reading

# A release may bring spreadsheets of notes, so tables come last.
_READERS = {"SNOMED CT": rf2, "MedDRA": meddra, "UMLS": umls, "OBO": obo, "table": tables}


class Found(NamedTuple):
    kind: str
    size: int  # bytes
    facts: Iterator[Fact]


def read_terminology(found: Iterable[Entry | FormatError], reading: Reading) -> Found:
    entries = []
    for entry in found:
        if isinstance(entry, FormatError):
            raise entry
        entries.append(entry)
    for kind, reader in _READERS.items():
        if own := reader.recognise(entries):
            return Found(kind, sum(entry.size for entry in own), reader.read(own, reading))
    raise UserError(
        f"{entries[0].where + ': ' if len(entries) == 1 else ''}No terminology was found. Suture "
        "reads a SNOMED CT RF2 snapshot, MedDRA's .asc files, MRCONSO.RRF, .obo, and a .csv or "
        ".xlsx of codes and terms, also in a folder or a zip."
    )
