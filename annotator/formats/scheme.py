"""A project's scheme as plain values, which is how files are read into it and written from it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

ORIGINS = USUAL, DECLARED, USED = "usual", "declared", "used"
MEANINGS = ("negated", "uncertain", "hypothetical", "historical", "someone_elses")


@dataclass(frozen=True, kw_only=True)
class Spec:
    name: str
    spelling: str = ""  # in brat's files, if that is not the name
    former_names: Sequence[str] = ()

    @property
    def spelled(self) -> str:
        return self.spelling or self.name

    @property
    def words(self) -> list[str]:
        """All that stand for it."""
        return [*self.former_names, self.spelled, self.name]


@dataclass(frozen=True, kw_only=True)
class RoleSpec(Spec):
    takes: Sequence[str] = ()  # labels' names, or <ENTITY>, <EVENT> and <ANY>
    is_required: bool = False
    is_repeated: bool = False
    is_learned: bool = False  # from annotations


@dataclass(frozen=True, kw_only=True)
class LabelSpec(Spec):
    short_name: str = ""
    colour: str = ""
    key: str = ""
    is_event: bool = False
    is_identifying: bool = False
    patterns: Sequence[str] = ()
    roles: Sequence[RoleSpec] = ()


@dataclass(frozen=True, kw_only=True)
class ValueSpec(Spec):
    """A flag has one, with no name."""

    key: str | None = None  # None leaves it to the project
    meaning: str | None = None


@dataclass(frozen=True, kw_only=True)
class AttributeSpec(Spec):
    origin: str = DECLARED
    applies_to: Sequence[str] = ()
    values: Sequence[ValueSpec] = ()
    default: str | None = None
    is_required: bool = False


@dataclass(frozen=True, kw_only=True)
class RelationSpec(Spec):
    origin: str = DECLARED
    sources: Sequence[str] = ()
    targets: Sequence[str] = ()
    target_fields: Sequence[str] = ()
    is_equivalence: bool = False
    is_required: bool = False


@dataclass(frozen=True, kw_only=True)
class FieldSpec(Spec):
    values: Sequence[ValueSpec] = ()
    is_required: bool = False
    column: str = ""


@dataclass(frozen=True, kw_only=True)
class Scheme:
    labels: Sequence[LabelSpec] = ()
    attributes: Sequence[AttributeSpec] = ()
    relations: Sequence[RelationSpec] = ()
    fields: Sequence[FieldSpec] = ()
    conf_files: Mapping[str, str] = field(default_factory=dict)  # as they were loaded


_Spec = TypeVar("_Spec", bound=Spec)


def by_word(specs: Iterable[_Spec]) -> dict[str, _Spec]:
    """Index them by every word. Today's spellings and names go before former ones."""
    listed = list(specs)
    former = {word: x for x in listed for word in x.former_names}
    return former | {x.name: x for x in listed} | {x.spelled: x for x in listed}
