"""Counting what a change of the scheme would touch, in everyone's work."""

from collections.abc import Collection
from typing import NamedTuple

from annotator.scheme.rewriting import Rows


class Usage(NamedTuple):
    annotations: int
    documents: int
    conflicts: int = 0  # mentions or documents to which a merge would give two values
    reopened: int = 0  # accepted documents that a deletion would leave with no mention
    details: int = 0  # that would go with a deleted label's mentions


def usage_of(rows: Rows, filled: Collection[int] = ()) -> Usage:
    """`filled` are the ids of documents that have a value from metadata, and no row for it."""
    of_each = (x.values_list("annotation_set__document", flat=True).distinct() for x in rows)
    documents = {pk for some in (*of_each, filled) for pk in some}
    return Usage(sum(x.count() for x in rows) + len(filled), len(documents))
