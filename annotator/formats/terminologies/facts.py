"""What a terminology's reader yields, in any order, and what it is given to read with."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from annotator.formats.plain_text import read_lines
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry

LONGEST_CODE = 58  # with a terminology's name and a colon, it fits a brat name
_CODE = re.compile(rf"[^\s\x00-\x1f]{{1,{LONGEST_CODE}}}")
_REPORTED_EVERY = 2000  # lines


class Standing(IntEnum):
    INACTIVE = 0
    ACTIVE = 1
    GROUPING = 2  # a level of the hierarchy that nothing is coded to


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
    code: str
    parent: str


class Replacement(NamedTuple):
    """`code` need not be a concept's: it may be one that has been merged away."""

    code: str
    target: str


class Version(NamedTuple):
    name: str


Fact = Concept | Synonym | Definition | Parent | Replacement | Version


@dataclass(kw_only=True)
class Reading:
    language: str = ""
    sources: frozenset[str] = frozenset()  # of UMLS; none is all
    on_progress: Callable[[int], None] = lambda _: None
    done: int = 0  # characters, which are about bytes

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


def checked_code(code: str, where: str, line: int | None) -> str:
    if not _CODE.fullmatch(code):
        cause = f"“{code[:80]}” is no code: one has 1 to {LONGEST_CODE} characters, and no blank."
        raise FormatError(where, cause, line)
    return code
