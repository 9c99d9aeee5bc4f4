"""What a terminology's reader yields, in any order, and what it is given to read with."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from annotator.formats.plain_text import read_lines
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.terminologies.table_columns import Layout

LONGEST_CODE = 58  # with a terminology's name and a colon, it fits a brat name
_CODE = re.compile(rf"[^\s\x00-\x1f]{{1,{LONGEST_CODE}}}")
_REPORTED_EVERY = 2000  # lines
_EXAMPLES = 3  # of each kind of thing that is passed over


class Standing(IntEnum):
    INACTIVE = 0
    ACTIVE = 1
    GROUPING = 2  # a level of the hierarchy that nothing is coded to


class Association(StrEnum):
    """How a retired concept stands to one that may take its place, from the surest."""

    SAME_AS = "same as"
    REPLACED_BY = "replaced by"
    ALTERNATIVE = "alternative"
    POSSIBLY_EQUIVALENT = "possibly equivalent to"
    POSSIBLY_REPLACED = "possibly replaced by"
    PARTIALLY_EQUIVALENT = "partially equivalent to"
    SIMILAR = "similar to"
    CONSIDER = "consider"
    WAS_A = "was a"


class Concept(NamedTuple):
    """Of two with one code, the first counts."""

    code: str
    term: str  # the preferred one
    tag: str = ""  # a semantic tag, or a path
    standing: Standing = Standing.ACTIVE


class Synonym(NamedTuple):
    code: str
    term: str
    is_loose: bool = False  # it is broader than the concept, or only related to it


class Definition(NamedTuple):
    """Of two for one code, the first counts."""

    code: str
    text: str


class Parent(NamedTuple):
    """Where `parent` is no concept, its own parents take its place."""

    code: str
    parent: str


class Replacement(NamedTuple):
    """`code` need not be a concept's: it may be one that has been merged away."""

    code: str
    target: str
    association: Association = Association.REPLACED_BY


class Version(NamedTuple):
    name: str


Fact = Concept | Synonym | Definition | Parent | Replacement | Version


@dataclass(kw_only=True)
class Reading:
    language: str = ""
    sources: frozenset[str] = frozenset()  # of UMLS; none is all
    columns: Mapping[str, str] = field(default_factory=dict)  # of tables: headings, by role
    on_progress: Callable[[int], None] = lambda _: None
    done: int = 0  # characters, which are about bytes
    layouts: list[Layout] = field(default_factory=list)  # of the tables that have been met
    remarks: list[str] = field(default_factory=list)  # on what the reader has decided
    _passed_over: dict[str, list[str]] = field(default_factory=dict)

    def pass_over(self, kind: str, shown: str, where: str, line: int) -> None:
        """`kind` is a plural, such as "terms with no name"."""
        self._passed_over.setdefault(kind, []).append(f"{shown[:80]} ({where}, line {line})")

    @property
    def notes(self) -> list[str]:
        """What whoever loads the files should know."""
        notes = list(dict.fromkeys(filter(None, self.remarks)))
        for kind, found in self._passed_over.items():
            more = f", and {len(found) - _EXAMPLES:,} more" if len(found) > _EXAMPLES else ""
            notes.append(f"Passed over {kind}: {', '.join(found[:_EXAMPLES])}{more}.")
        return notes

    def lines(self, entry: Entry) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(read_lines(entry), start=1):
            self.done += len(line)
            if number % _REPORTED_EVERY == 0:
                self.on_progress(self.done)
            yield number, line

    def records(
        self, entry: Entry, separator: str, fields: int, closed: bool = False
    ) -> Iterator[tuple[int, list[str]]]:
        """Of a file that quotes nothing. `closed` lines have a separator after the last field."""
        for number, line in self.lines(entry):
            bare = line.rstrip("\r\n")
            cells = bare.split(separator)
            if len(cells) != fields + closed:
                if not bare.strip(" \t\x1a"):
                    continue
                cause = f"It has {max(len(cells) - closed, 1)} fields, not {fields}."
                raise FormatError(entry.where, f"{cause} Is the file cut off?", number)
            if not closed and bare == line:
                cause = "The file ends in the middle of this line. Copy or download it again."
                raise FormatError(entry.where, cause, number)
            yield number, cells


def can_be_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def checked_code(code: str, where: str, line: int | None) -> str:
    if not can_be_code(code):
        cause = f"“{code[:80]}” is no code: one has 1 to {LONGEST_CODE} characters, and no blank."
        raise FormatError(where, cause, line)
    return code
