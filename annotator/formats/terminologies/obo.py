"""OBO 1.2 and 1.4. What is unusable is passed over, unless it shows that the file is cut off."""

import re
from collections.abc import Iterator, Sequence

from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.terminologies.facts import (
    LONGEST_CODE,
    Association,
    Concept,
    Definition,
    Fact,
    Parent,
    Reading,
    Replacement,
    Standing,
    Synonym,
    Version,
    can_be_code,
)

_STANZA = re.compile(r"\[(\w+)\]\s*(!.*)?")
_TAGGED = re.compile(r"([^\s:]+)\s*:\s*(.*)")
_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"')
_BEFORE_COMMENT = re.compile(r"(?:\\.|[^!\\])*")
_QUALIFIERS = re.compile(r"\s\{[^{}=]+=[^{}]*\}$")
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_SYNONYMS = {"synonym", *(f"{x}_synonym" for x in ("exact", "narrow", "broad", "related"))}
_LOOSE = re.compile(r"\s*(broad|related)", re.IGNORECASE)
_ASSOCIATIONS = {"replaced_by": Association.REPLACED_BY, "consider": Association.CONSIDER}
_LINKS = {"is_a", "relationship", "intersection_of", "union_of", "disjoint_from", *_ASSOCIATIONS}
_UNFIT = f"with a blank or over {LONGEST_CODE} characters"

_Tag = tuple[int, str, str]  # its line, name and value


def recognise(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.path.lower().endswith(".obo")]


def read(entries: Sequence[Entry], reading: Reading) -> Iterator[Fact]:
    named: set[str] = set()  # a later stanza may add to one of these
    nameless: dict[str, tuple[str, int]] = {}  # or name one of these
    linked: set[str] = set()
    for entry in entries:
        for line, kind, tags, is_last in _stanzas(entry, reading):
            if kind == "Term":
                if is_last:
                    _check_ending(tags, entry.where, line, named | linked)
                links = (_plain(value) for _, name, value in tags if name in _LINKS)
                linked.update(link.rpartition(" ")[2] for link in links)
                yield from _term(tags, entry.where, line, reading, named, nameless)
            elif not kind:
                versions = [_plain(value) for _, name, value in tags if name == "data-version"]
                for version in versions:  # often a path: releases/2026-07-30/symp.obo
                    yield Version(next(iter(re.findall(r"\d{4}-\d\d-\d\d", version)), version))
    for code, place in nameless.items():
        if code not in named:
            reading.pass_over("terms with no name", code, *place)


def _stanzas(entry: Entry, reading: Reading) -> Iterator[tuple[int, str, list[_Tag], bool]]:
    """Each has its line, its kind, its tags and whether it is the last. The header has no kind."""
    stanza: tuple[int, str, list[_Tag]] = 1, "", []
    for number, line in reading.lines(entry):
        line = line.strip()
        if opening := _STANZA.fullmatch(line):
            yield *stanza, False
            stanza = number, opening[1], []
        elif line and not line.startswith("!"):
            if not (tagged := _TAGGED.fullmatch(line)):
                cause = "It is neither a [Stanza] nor a tag with its value. Is the file cut off?"
                raise FormatError(entry.where, cause, number)
            stanza[2].append((number, tagged[1], tagged[2]))
    yield *stanza, True


def _check_ending(tags: list[_Tag], where: str, line: int, known: set[str]) -> None:
    """A last term with only an id is whole if the file has already spoken of it."""
    if not tags or ([x[1] for x in tags] == ["id"] and _plain(tags[0][2]) not in known):
        raise FormatError(where, "This [Term] lacks its id or its name. Is the file cut off?", line)
    number, name, value = tags[-1]
    if not value and name in ("name", *_LINKS):
        raise FormatError(where, f"Its {name} is empty. Is the file cut off?", number)
    if name in ("def", *_SYNONYMS) and not _QUOTED.match(value):
        cause = f"Its {name} is not in quotation marks. Is the file cut off?"
        raise FormatError(where, cause, number)


def _term(
    tags: list[_Tag],
    where: str,
    line: int,
    reading: Reading,
    named: set[str],
    nameless: dict[str, tuple[str, int]],
) -> Iterator[Fact]:
    single = {
        name: _plain(value) for _, name, value in tags if name in ("id", "name", "is_obsolete")
    }
    if (obsolete := single.get("is_obsolete", "false").lower()) not in ("true", "false"):
        raise FormatError(where, "This [Term]'s is_obsolete is neither true nor false.", line)
    if not (code := single.get("id", "")):
        reading.pass_over("terms with no id", single.get("name", "[Term]"), where, line)
        return
    if not can_be_code(code):
        reading.pass_over(f"terms that have an id {_UNFIT}", code, where, line)
    elif single.get("name") or obsolete == "true":
        named.add(code)
        yield Concept(code, single.get("name") or code, "", Standing(obsolete == "false"))
    else:
        nameless.setdefault(code, (where, line))
    for number, name, value in tags:
        if name in _SYNONYMS or name == "def":
            if not (quoted := _QUOTED.match(value)):
                reading.pass_over("texts that are not in quotation marks", value, where, number)
            elif name == "def":
                yield Definition(code, _unescaped(quoted[1]))
            else:
                scope = name.removesuffix("synonym") or value[quoted.end() :]
                yield Synonym(code, _unescaped(quoted[1]), bool(_LOOSE.match(scope)))
        elif name == "is_a":
            yield Parent(code, _plain(value))
        elif name in _ASSOCIATIONS or name == "alt_id":
            if not can_be_code(other := _plain(value)):
                reading.pass_over(f"references {_UNFIT}", other, where, number)
            elif name == "alt_id":
                yield Replacement(other, code, Association.SAME_AS)
            else:
                yield Replacement(code, other, _ASSOCIATIONS[name])


def _plain(value: str) -> str:
    before = _BEFORE_COMMENT.match(value)
    return _unescaped(_QUALIFIERS.sub("", before[0].rstrip() if before else value)).strip()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
