"""Naming the parts of a scheme: labels, types, values and roles.

A part is found by its name, by its spelling for brat, and by its former names. Among the parts of
one kind each of those words stands for one alone, so a new name is taken away from whichever part
has it as a spelling or a former name.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from annotator.corpus.models import AttributeType, EventType, FieldType, Named
from annotator.errors import ConflictError, UserError
from annotator.formats import limits
from annotator.formats.spelling import spelling_for

WILDCARDS = ("<ANY>", "<ENTITY>", "<EVENT>")
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))  # Persian, Hindi and emoji need them


@dataclass(eq=False)
class Entry:
    """A value or a role. Its type stores it as JSON, with the `rest` of what is known of it."""

    name: str = ""
    spelling: str = ""
    former_names: list[str] = field(default_factory=list)
    rest: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, name: str, stored: Any) -> "Entry":
        rest = {key: x for key, x in stored.items() if key != "name"}
        return cls(name, rest.pop("spelling", ""), list(rest.pop("former_names", ())), rest)

    def stored(self) -> dict[str, Any]:
        names = {"spelling": self.spelling, "former_names": self.former_names}
        return self.rest | {key: x for key, x in names.items() if x}


Part = TypeVar("Part", bound=Named | Entry)


def values_of(type_: AttributeType | FieldType) -> list[Entry]:
    return [Entry.read(value, type_.options.get(value, {})) for value in type_.values]


def set_values(type_: AttributeType | FieldType, values: Sequence[Entry]) -> None:
    type_.values = [x.name for x in values]
    type_.options = {x.name: stored for x in values if (stored := x.stored())}


def roles_of(type_: EventType) -> list[Entry]:
    return [Entry.read(role["name"], role) for role in type_.roles]


def set_roles(type_: EventType, roles: Sequence[Entry]) -> None:
    type_.roles = [{"name": x.name} | x.stored() for x in roles]


def typed_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    visible = name.translate(_JOINERS)
    if not visible.strip() or len(name) > limits.LABEL_CHARACTERS or not visible.isprintable():
        raise UserError(f"A name has 1 to {limits.LABEL_CHARACTERS} printable characters.")
    if name in WILDCARDS:
        raise UserError(f"{name} stands for many labels, so it can't be a name.")
    return name


def underscored(name: str) -> str:
    """Programs and files may write a name's blanks as underscores."""
    return name.replace(" ", "_")


def names_of(part: Named | Entry) -> list[str]:
    return [part.name, *filter(None, [part.spelling]), *part.former_names]


def find(parts: Sequence[Part], name: str) -> Part | None:
    """Return the part that this word stands for. A present name goes before the others."""
    present = next((x for x in parts if x.name == name), None)
    return present or next((x for x in parts if name in names_of(x)), None)


def namesake(parts: Iterable[Part], name: str) -> Part | None:
    """Return the part that has this name, whether with blanks or with underscores."""
    return next((x for x in parts if underscored(x.name) == underscored(name)), None)


def give_name(part: Part, name: str, others: Sequence[Part]) -> list[Part]:
    """Name a new part. Return those of the `others` that had to give the word up, unsaved."""
    if twin := namesake(others, name):
        raise ConflictError(f"There is already one named “{twin.name}”.")
    losers = [x for x in others if name in names_of(x)]
    for other in losers:
        other.former_names = [x for x in other.former_names if x != name]
        if other.spelling == name:
            other.spelling = spelling_for(other.name, {name, *words_for(others)})
    spell(part, name, words_for(others))
    return losers


def spell(part: Named | Entry, name: str, taken: set[str]) -> None:
    """Give it a name that is free. `taken` has every word for the other parts of its kind."""
    part.name, part.spelling = name, spelling_for(name, taken) if name else ""
    is_known = underscored(name) in {*taken, part.spelling}
    former = [*part.former_names, *([] if is_known else [underscored(name)])]
    part.former_names = [x for x in dict.fromkeys(former) if x != name]


def rename(part: Part, name: str, others: Sequence[Part]) -> list[Part]:
    """As `give_name`. The words that stood for it still do."""
    if twin := namesake(others, name):
        raise ConflictError(f"There is already one named “{twin.name}”. Merge the two instead.")
    part.former_names = [*part.former_names, *filter(None, [part.spelling]), part.name]
    return give_name(part, name, others)


def inherit_names(heir: Part, gone: Part) -> None:
    heir.former_names = list(dict.fromkeys([*heir.former_names, *names_of(gone)]))


def without(parts: Iterable[Part], part: Part) -> list[Part]:
    return [x for x in parts if x != part]


def words_for(parts: Iterable[Named | Entry]) -> set[str]:
    return {word for part in parts for word in names_of(part)}
