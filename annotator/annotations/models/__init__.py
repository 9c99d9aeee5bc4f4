"""The records of people's work."""

from annotator.annotations.models.leases import Hold, Lease
from annotator.annotations.models.sets import (
    AnnotationSet,
    Decision,
    DetailEdit,
    DetailKind,
    EditLog,
    Mention,
    Verdict,
    has_gap,
    phrase_in,
)

__all__ = [
    "AnnotationSet",
    "Decision",
    "DetailEdit",
    "DetailKind",
    "EditLog",
    "Hold",
    "Lease",
    "Mention",
    "Verdict",
    "has_gap",
    "phrase_in",
]
