"""What readers yield and writers take."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.errors import UserError
from ml.mentions import Fragments

STATUSES = ("open", "accepted", "skipped")
SPLITS = ("train", "holdout")
NO_CONCEPT_TERM = "No suitable concept"
NAMES = "names"  # the group of the question about the encoding of files' names
FILE = "file:"  # with where a file is, the group of a question about it alone


class FormatError(UserError):
    """A file can't be read. The message starts with the file, and the line if there is one."""

    def __init__(self, where: str, cause: str, line: int | None = None) -> None:
        self.where = where if line is None else f"{where}, line {line}"
        self.cause = cause
        super().__init__(f"{self.where}: {cause}")

    def about(self, where: str) -> "FormatError":
        """The same fault, of another file."""
        return FormatError(where, self.cause)


class ColumnQuestion(FormatError):  # noqa: N818 (it is shown as a question)
    """More than one column could be a table's text."""

    def __init__(self, table: str, candidates: Sequence[str]) -> None:
        self.candidates = list(candidates)
        listed = ", ".join(f'"{candidate}"' for candidate in candidates)
        super().__init__(
            table,
            f"It is not clear which column holds the text: {listed}. "
            "Choose one (on the command line, with --text-column).",
        )


class EncodingQuestion(FormatError):  # noqa: N818 (it is shown as a question)
    """More than one encoding could be a file's. Those of one `group` are asked about together."""

    def __init__(
        self, where: str, group: str, scores: Mapping[str, float], words: Sequence[bytes]
    ) -> None:
        self.group, self.scores, self.words = group, scores, words
        what, option = ("its name", "name-encoding") if group == NAMES else ("it", "encoding")
        super().__init__(
            where,
            f"It is not clear which encoding {what} is in. "
            f"Choose one (on the command line, with --{option}).",
        )

    def about(self, where: str) -> "EncodingQuestion":
        return EncodingQuestion(where, self.group, self.scores, self.words)


class FileMention(NamedTuple):
    id: str  # brat's: T1
    label: str
    fragments: Fragments
    flag: str = ""  # why a person should look at it


class Detail(NamedTuple):
    """Something said about a mention. The first four fields say which detail it is."""

    kind: str  # attribute, note, relation, question or code
    mention: str  # an id
    name: str  # a code's is TERMINOLOGY:CODE, and its value is the term
    other: str  # the id of a relation's second mention
    value: str | None  # None in an edit that removes it
    release: str = ""  # of a code's terminology, if known


class Remark(NamedTuple):
    """Something that a load's report says."""

    outcome: str  # loaded, repaired, flagged or skipped
    where: str
    message: str


@dataclass
class Annotations:
    ann: str  # as brat opens it; the file itself unless that needed mending
    mentions: list[FileMention]
    event_labels: set[str]
    next_number: int  # of the first id Tn that is free for a new mention
    as_loaded: str = ""  # the file itself, where it differs from `ann`
    details: list[Detail] = field(default_factory=list)  # its codes and questions


@dataclass
class Incoming:
    """A document that has been read and checked, and is not stored yet."""

    where: str
    name: str
    text: str
    annotations: Annotations | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    status: str | None = None  # only Suture's own exports say, or unfinished work
    split: str | None = None
    remarks: list[Remark] = field(default_factory=list)
    encoding: str = "utf-8"  # of its file
    table: str = ""  # of a row or record
    numbered: str = ""  # the name that its place in that table gives it
    name_column: str = ""  # or the column that its name is from
    chosen_columns: Collection[str] = ()  # the identifiers that a manager let into its export


class Configuration(NamedTuple):
    """One of brat's .conf files."""

    where: str
    file_name: str
    text: str


class Outgoing(NamedTuple):
    name: str
    text: str
    ann: str  # the .ann that the document came with, or ""
    mentions: Sequence[FileMention]
    metadata: Mapping[str, str]
    status: str
    split: str
    details: Sequence[Detail] = ()  # the edits of what `ann` says


class LabelStyle(NamedTuple):
    name: str
    colour: str
    key: str
    is_event: bool


ReadItem = Incoming | Configuration | Remark | FormatError
