"""What a project allows its attributes and links to be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ml.mentions import Detail, TypeKey

FIELD = "\tfield "  # with a field's name, it stands among labels. No label has a tab.


class Answer(NamedTuple):
    """What a detail says, whichever mentions it is about. A link's value is blank."""

    kind: str
    name: str
    value: str = ""

    @property
    def type(self) -> TypeKey:
        return self.kind, self.name


def answer_of(detail: Detail) -> Answer:
    return Answer(detail.kind, detail.name, detail.value if detail.kind == "attribute" else "")


def target_label(detail: Detail) -> str:
    """That of the mention or the field that a link points at. An attribute's is blank."""
    if detail.kind == "attribute":
        return ""
    return detail.target.label if detail.target else FIELD + detail.value


@dataclass(frozen=True, kw_only=True)
class DetailType:
    kind: str
    name: str
    sources: Sequence[str]  # labels
    targets: Sequence[str] = ()  # labels, and fields
    meanings: Mapping[str, str] = field(default_factory=dict)  # of each of an attribute's values
    default: str | None = None
    links_nearest: bool = False  # the rule of the nearest target suggests it
    is_single: bool = False  # a mention has at most one such link

    @property
    def key(self) -> TypeKey:
        return self.kind, self.name

    @property
    def has_rule(self) -> bool:
        return self.links_nearest or any(self.meanings.values())


@dataclass(frozen=True)
class Scheme:
    types: Sequence[DetailType]  # a role has one for each event that it belongs to
    # By the names that an older model may know, today's.
    renamed_labels: Mapping[str, str] = field(default_factory=dict)
    renamed: Sequence[tuple[Answer, Answer]] = ()

    @classmethod
    def from_json(cls, plain: Mapping[str, Any]) -> "Scheme":
        """The reverse of `dataclasses.asdict`."""
        renamed = [(Answer(*old), Answer(*new)) for old, new in plain["renamed"]]
        return cls([DetailType(**x) for x in plain["types"]], plain["renamed_labels"], renamed)

    def today(self, answer: Answer) -> Answer:
        return self._renamed.get(answer, answer)

    def type_for(self, key: TypeKey, source: str) -> DetailType | None:
        return self._by_source.get((key, source))

    def allows(self, detail: Detail) -> bool:
        if not (type_ := self.type_for(detail.type, detail.mention.label)):
            return False
        if detail.kind == "attribute":
            return detail.value in type_.meanings
        return target_label(detail) in type_.targets

    @cached_property
    def _renamed(self) -> dict[Answer, Answer]:
        return dict(self.renamed)

    @cached_property
    def _by_source(self) -> dict[tuple[TypeKey, str], DetailType]:
        return {(x.key, label): x for x in self.types for label in x.sources}
