"""What a table is asked to count."""

from collections.abc import Collection
from dataclasses import dataclass

from annotator.corpus.models import Meaning

OF_MENTIONS = ("concept", "words", "label", "attribute")
KINDS = (*OF_MENTIONS, "field", "metadata")
# Findings that are said to be so are not counted, unless they are asked for.
LEFT_OUT = (Meaning.NEGATED.value, Meaning.HYPOTHETICAL.value, Meaning.SOMEONE_ELSES.value)


@dataclass(frozen=True, kw_only=True)
class Axis:
    """What tells the rows apart, or the columns."""

    kind: str
    name: str = ""  # of the terminology, attribute, field or column of metadata
    level: str = ""  # one of MedDRA's, or a number of steps below `top`. Blank is as coded.
    top: str = ""  # a code. Blank is the top of the hierarchy.
    # With one of these, the axis is about the mentions at a link's other end.
    relation: str = ""
    role: str = ""
    linked_label: int | None = None  # only those with this label

    @property
    def is_linked(self) -> bool:
        return bool(self.relation or self.role)


@dataclass(frozen=True, kw_only=True)
class Question:
    rows: Axis
    columns: Axis | None = None
    label: int | None = None
    left_out: Collection[str] = LEFT_OUT  # meanings of attributes' values
    with_suggestions: bool = False
