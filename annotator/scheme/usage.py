"""Counting what a change of the scheme would touch, in everyone's work."""

from typing import NamedTuple

from annotator.scheme.rewriting import Rows


class Usage(NamedTuple):
    annotations: int
    documents: int
    conflicts: int = 0  # mentions or documents to which a merge would give two values
    reopened: int = 0  # accepted documents that a deletion would leave with no mention


def usage_of(rows: Rows) -> Usage:
    of_each = (x.values_list("annotation_set__document", flat=True).distinct() for x in rows)
    return Usage(sum(x.count() for x in rows), len({pk for some in of_each for pk in some}))
