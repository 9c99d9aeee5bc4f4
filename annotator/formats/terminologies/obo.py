"""OBO 1.2 and 1.4."""

import re
from collections.abc import Iterator, Sequence

from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.terminologies.facts import (
    Concept,
    Definition,
    Fact,
    Parent,
    Reading,
    Replacement,
    Standing,
    Synonym,
    Version,
    checked_code,
)

_STANZA = re.compile(r"\[(\w+)\]\s*(!.*)?")
_TAGGED = re.compile(r"([^\s:]+)\s*:\s*(.*)")
_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"')
_BEFORE_COMMENT = re.compile(r"(?:\\.|[^!\\])*")
_QUALIFIERS = re.compile(r"\s\{[^{}=]+=[^{}]*\}$")
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_SYNONYMS = {"synonym", *(f"{x}_synonym" for x in ("exact", "narrow", "broad", "related"))}
_LOOSE = re.compile(r"\s*(broad|related)", re.IGNORECASE)

_Tag = tuple[int, str, str]  # its line, name and value


def recognise(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.path.lower().endswith(".obo")]


def read(entries: Sequence[Entry], reading: Reading) -> Iterator[Fact]:
    named: set[str] = set()  # a later stanza may add to one of these
    for entry in entries:
        for line, kind, tags in _stanzas(entry, reading):
            if kind == "Term":
                yield from _term(tags, entry.where, line, named)
            elif not kind:
                versions = [_plain(value) for _, name, value in tags if name == "data-version"]
                for version in versions:  # often a path: releases/2026-07-30/symp.obo
                    yield Version(next(iter(re.findall(r"\d{4}-\d\d-\d\d", version)), version))


def _stanzas(entry: Entry, reading: Reading) -> Iterator[tuple[int, str, list[_Tag]]]:
    """The header comes first, with no kind."""
    stanza: tuple[int, str, list[_Tag]] = 1, "", []
    for number, line in reading.lines(entry):
        line = line.strip()
        if opening := _STANZA.fullmatch(line):
            yield stanza
            stanza = number, opening[1], []
        elif line and not line.startswith("!"):
            if not (tagged := _TAGGED.fullmatch(line)):
                cause = "It is neither a [Stanza] nor a tag with its value. Is the file cut off?"
                raise FormatError(entry.where, cause, number)
            stanza[2].append((number, tagged[1], tagged[2]))
    yield stanza


def _term(tags: list[_Tag], where: str, line: int, named: set[str]) -> Iterator[Fact]:
    single = {
        name: _plain(value) for _, name, value in tags if name in ("id", "name", "is_obsolete")
    }
    if (obsolete := single.get("is_obsolete", "false").lower()) not in ("true", "false"):
        raise FormatError(where, "This [Term]'s is_obsolete is neither true nor false.", line)
    if "id" not in single or not (
        single.get("name") or obsolete == "true" or single["id"] in named
    ):
        raise FormatError(where, "This [Term] lacks its id or its name. Is the file cut off?", line)
    named.add(code := checked_code(single["id"], where, line))
    yield Concept(code, single.get("name") or code, "", Standing(obsolete == "false"))
    for number, name, value in tags:
        if name in _SYNONYMS or name == "def":
            if not (quoted := _QUOTED.match(value)):
                cause = f"Its {name} is not in quotation marks. Is the file cut off?"
                raise FormatError(where, cause, number)
            if name == "def":
                yield Definition(code, _unescaped(quoted[1]))
            else:
                scope = name.removesuffix("synonym") or value[quoted.end() :]
                yield Synonym(code, _unescaped(quoted[1]), bool(_LOOSE.match(scope)))
        elif name == "is_a":
            yield Parent(code, checked_code(_plain(value), where, number))
        elif name in ("replaced_by", "consider"):
            yield Replacement(code, checked_code(_plain(value), where, number))
        elif name == "alt_id":
            yield Replacement(checked_code(_plain(value), where, number), code)


def _plain(value: str) -> str:
    before = _BEFORE_COMMENT.match(value)
    return _unescaped(_QUALIFIERS.sub("", before[0].rstrip() if before else value)).strip()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
