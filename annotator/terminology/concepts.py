"""What any terminology answers, whether it is a file here or a server elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class Concept:
    code: str
    term: str  # the preferred one
    tag: str = ""  # a semantic tag, or MedDRA's path
    active: bool = True
    matched: str = ""  # the synonym by which a search found it, if not by `term`
    heading: bool = False  # a level of the hierarchy that nothing is coded to


@dataclass(frozen=True)
class Replacement(Concept):
    association: str = ""  # such as "possibly equivalent to". An older release's file lacks it.


@dataclass(frozen=True)
class Described(Concept):
    definition: str = ""
    path: list[Concept] = field(default_factory=list)  # one way down from the top to a parent
    synonyms: list[str] = field(default_factory=list)
    parents: list[Concept] = field(default_factory=list)
    children: list[Concept] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)


class Node(NamedTuple):
    """A concept's place in the hierarchy."""

    term: str
    parents: Sequence[str]
    is_active: bool = True
    is_heading: bool = False
    tag: str = ""


class Source(Protocol):
    def search(
        self, query: str, *, limit: int, offset: int = 0, inactive: bool = False, branch: str = ""
    ) -> list[Concept]:
        """The best first. `branch` is the code of a concept that they must be, or lie below."""

    def check_branch(self, code: str) -> None:
        """Raise UserError unless a label can be bound to this concept and those below it."""

    def describe(self, code: str) -> Described | None: ...
