"""Translating the names in annotations, between those that people see and brat's spellings."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from string import digits

from annotator.formats.records import Annotations, Detail, FileMention
from annotator.formats.scheme import Scheme, Spec
from annotator.formats.spelling import conf_word, spelling_for

# What kind of part, the word for the attribute or label that it belongs to, and its own word.
Word = tuple[str, str, str]
_OWNERS = {"value": "attribute", "role": "label"}


class Renaming:
    """It is false if it changes nothing, so that callers can skip it."""

    def __init__(self, names: Mapping[Word, str] | None = None) -> None:
        self._names = dict(names or {})

    def __bool__(self) -> bool:
        return bool(self._names)

    def __call__(self, kind: str, word: str, owner: str = "") -> str:
        if (found := self._names.get((kind, owner, word))) is not None:
            return found
        if kind == "role" and (found := self._names.get((kind, owner, word.rstrip(digits)))):
            return found + word[len(word.rstrip(digits)) :]  # Theme2 is a Theme
        return word

    def mentions(self, mentions: Sequence[FileMention]) -> Sequence[FileMention]:
        labels = self.of_labels(x.label for x in mentions)
        if not labels:
            return mentions
        return [x._replace(label=labels[x.label]) if x.label in labels else x for x in mentions]

    def of_labels(self, labels: Iterable[str]) -> dict[str, str]:
        """Those that change, with their new words."""
        return {x: new for x in dict.fromkeys(labels) if (new := self("label", x)) != x}

    def details(self, details: Sequence[Detail], mentions: Iterable[FileMention]) -> list[Detail]:
        """`mentions` are not renamed yet. Fields and their links are no part of brat's files."""
        labels = {x.id: x.label for x in mentions} if details else {}
        return [self._detail(x, labels) for x in details]

    def apply(self, read: Annotations) -> None:
        """Give what was read from an .ann the names that its spellings stand for."""
        if self:
            read.details = self.details(read.details, read.mentions)
            read.mentions = list(self.mentions(read.mentions))
            read.event_labels = {self("label", x) for x in read.event_labels}
            read.typed_names = self._names.values()

    def _detail(self, x: Detail, labels: Mapping[str, str]) -> Detail:
        name, value = x.name, x.value
        if x.kind == "attribute":
            name, value = self("attribute", name), value and self("value", value, name)
        elif x.kind in ("relation", "equivalence"):
            name = self("relation", name)
        elif x.kind == "argument":
            name = self("role", name, labels.get(x.mention, ""))
        return x if name == x.name and value == x.value else x._replace(name=name, value=value)


class Speller(Renaming):
    """Spells the typed names of a file that has no .ann, and remembers the way back."""

    def __init__(self, known: Renaming | None = None) -> None:
        """It starts with the spellings that `known` reads."""
        super().__init__()
        self.back = Renaming(known._names if known else None)
        self._taken = {word for _, _, word in self.back._names}
        for (kind, owner, word), name in self.back._names.items():
            self._names.setdefault((kind, self.back(_OWNERS.get(kind, ""), owner), name), word)

    def keep(self, kind: str, word: str) -> None:
        """This one is spelled as it is, whatever brat thinks of it."""
        if word not in self._taken and (kind, "", word) not in self._names:
            self._names[kind, "", word] = word
            self._taken.add(word)

    def __call__(self, kind: str, word: str, owner: str = "") -> str:
        if (spelling := self._names.get((kind, owner, word))) is None:
            spelled_owner = owner and self(_OWNERS[kind], owner)
            spelling = spelling_for(word, self._taken) or word
            if self.back(kind, spelling, spelled_owner) != spelling:  # it stands for another
                spelling = spelling_for(f"{word} ", self._taken)
            if spelling != word:
                self.back._names[kind, spelled_owner, spelling] = word
            self._names[kind, owner, word] = spelling
            self._taken.add(spelling)
        return spelling


def to_brat(scheme: Scheme) -> Renaming:
    """From any word that stands for a part, to its spelling of today."""
    return _renaming(scheme, lambda x: x.words, lambda x: x.spelled)


def from_brat(scheme: Scheme) -> Renaming:
    """From the words that an export of this scheme has, to the names."""
    return _renaming(scheme, lambda x: [x.spelled, conf_word(x.spelled)], lambda x: x.name)


def numbered_roles(roles: Sequence[str]) -> list[str]:
    """brat tells the arguments of one role apart by numbers: Theme, Theme2, Theme3."""
    taken, seen, numbered = set(roles), set[str](), []
    for role in roles:
        if role in seen:
            stem, number = re.sub(r"(?<=.)[0-9]+$", "", role), 2
            while (role := f"{stem}{number}") in taken:
                number += 1
            taken.add(role)
        seen.add(role)
        numbered.append(role)
    return numbered


def _renaming(
    scheme: Scheme, words: Callable[[Spec], Sequence[str]], new: Callable[[Spec], str]
) -> Renaming:
    def parts() -> Iterator[tuple[str, str, Spec]]:
        for label in scheme.labels:
            yield "label", "", label
            yield from (("role", word, x) for word in words(label) for x in label.roles)
        for attribute in scheme.attributes:
            yield "attribute", "", attribute
            yield from (("value", word, x) for word in words(attribute) for x in attribute.values)
        yield from (("relation", "", x) for x in scheme.relations)

    names = {(kind, owner, word): new(x) for kind, owner, x in parts() for word in words(x)}
    names |= {(kind, owner, x.spelled): new(x) for kind, owner, x in parts()}
    return Renaming({key: name for key, name in names.items() if name != key[2]})
