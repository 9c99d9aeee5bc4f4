"""The records of people's work."""

from annotator.annotations.models.bulk import BulkChange, BulkItem, BulkKind, BulkOutcome
from annotator.annotations.models.details import (
    Attribute,
    Coding,
    DetailKind,
    DetailRow,
    Equivalence,
    Event,
    EventArgument,
    FieldLink,
    FieldValue,
    Note,
    Question,
    Relation,
    in_role,
)
from annotator.annotations.models.leases import Hold, Lease
from annotator.annotations.models.sets import (
    AnnotationSet,
    Decision,
    EditLog,
    Mention,
    SetKind,
    Verdict,
    has_gap,
    phrase_in,
)

__all__ = [
    "AnnotationSet",
    "Attribute",
    "BulkChange",
    "BulkItem",
    "BulkKind",
    "BulkOutcome",
    "Coding",
    "Decision",
    "DetailKind",
    "DetailRow",
    "EditLog",
    "Equivalence",
    "Event",
    "EventArgument",
    "FieldLink",
    "FieldValue",
    "Hold",
    "Lease",
    "Mention",
    "Note",
    "Question",
    "Relation",
    "SetKind",
    "Verdict",
    "has_gap",
    "in_role",
    "phrase_in",
]
