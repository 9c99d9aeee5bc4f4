"""What readers yield and writers take."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.errors import UserError
from annotator.formats.limits import LABEL_CHARACTERS
from annotator.formats.scheme import Scheme
from ml.mentions import Fragments

STATUSES = ("open", "accepted", "skipped")
SPLITS = ("train", "holdout")
COLOUR = r"#[0-9A-Fa-f]{6}|#[0-9A-Fa-f]{3}|[A-Za-z]{3,20}"
NO_CONCEPT_TERM = "No suitable concept"
IF_SUGGESTED = "Load it as suggestions instead (on the command line, with --as-suggestions)."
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


class LeftOut(FormatError):  # noqa: N818 (it is no fault)
    """A person chose not to load this table."""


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


DetailKey = tuple[str, str, str, str, str, str, int]


class Detail(NamedTuple):
    """Something said about a mention.

        kind         name              other            value
        attribute    its type                           its value, or "" for a flag
        relation     its type          the target
        code         TERMINOLOGY:CODE                   the term
        note         AnnotatorNotes                     the text
        question                                        the text
        event
        argument     its role          the target
        equivalence  its type
        field        its type                           its value. It has no mention.
        field_link   its relation type                  the name of the field that is its target
        reference    brat's type and target             the text of a normalisation that is no code

    What is said about a mention is also said about the first event that it triggers. So `event`
    and `other_event` name only a further one, except in an event itself and in its arguments.
    """

    kind: str
    mention: str  # an id
    name: str
    other: str
    value: str | None  # None once it has been removed
    release: str = ""  # of a code's terminology, if known
    event: str = ""  # an id, such as E2
    other_event: str = ""
    group: int = 0  # the members of one equivalence share it

    @property
    def key(self) -> DetailKey:
        """Which detail it is, whatever its value."""
        return self[0], self[1], self[2], self[3], self[6], self[7], self[8]


def holding(details: Sequence[Detail], mentions: Container[str]) -> dict[int, Detail]:
    """By position, the details that are not removed, and whose mentions and events are there."""
    events = {""} | {
        x.event
        for x in details
        if x.kind == "event" and x.value is not None and x.mention in mentions
    }
    return {
        position: x
        for position, x in enumerate(details)
        if x.value is not None
        and (x.mention in mentions or x.kind == "field")
        and (not x.other or x.other in mentions)
        and x.event in events
        and x.other_event in events
    }


def is_code(name: str) -> bool:
    system, _, code = name.partition(":")
    return bool(system and code) and name.split() == [name] and len(system) <= LABEL_CHARACTERS


class Remark(NamedTuple):
    """Something that a load's report says."""

    outcome: str  # loaded, repaired, flagged or skipped
    where: str
    message: str


class Confidences(NamedTuple):
    mentions: Mapping[str, float]  # by id
    details: Mapping[tuple[str, ...], float]  # by kind, mention, name and other


@dataclass
class Annotations:
    ann: str  # as brat opens it; the file itself unless that needed mending
    mentions: list[FileMention]
    event_labels: set[str]
    next_number: int  # of the first id Tn that is free for a new mention
    as_loaded: str = ""  # the file itself, where it differs from `ann`
    details: list[Detail] = field(default_factory=list)  # all that it says about its mentions
    typed_names: Collection[str] = ()  # those of its labels and types that `ann` spells otherwise
    confidences: Confidences | None = None  # if a system made them, and says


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
    caution: str = ""  # what its text has lost, which those who annotate it should know
    encoding: str = "utf-8"  # of its file
    table: str = ""  # of a row or record
    numbered: str = ""  # the name that its place in that table gives it
    name_column: str = ""  # or the column that its name is from
    text_column: str = ""
    reader: str = ""  # whose work it brings, as another tool names them. Others' may follow.
    chosen_columns: Collection[str] = ()  # the identifiers that a manager let into its export


class Configuration(NamedTuple):
    """One of brat's .conf files, or Suture's own file of the scheme."""

    where: str
    file_name: str
    text: str
    described: Scheme | None = None  # by Suture's own file: this one, or the one beside it


class Outgoing(NamedTuple):
    name: str
    text: str
    ann: str  # the .ann that the document came with, or "". It only lends its spelling.
    mentions: Sequence[FileMention]
    metadata: Mapping[str, str]
    status: str
    split: str
    details: Sequence[Detail] = ()  # in the order of their making, the removed ones too
    filled: Mapping[str, str] = {}  # the fields that its metadata gives a value
    confidences: Confidences | None = None  # if its mentions and details are suggestions


class File(NamedTuple):
    path: str
    content: Iterable[bytes]


class Attribute(NamedTuple):
    name: str
    applies_to: list[str]  # labels, or brat's <ENTITY>, <EVENT> and <ANY>
    values: list[str]  # none for one that is only on or off


# For a project whose annotation.conf declares none.
USUAL_ATTRIBUTES = [
    Attribute("Negated", ["<ANY>"], []),
    Attribute("Severity", ["<ANY>"], ["mild", "moderate", "severe"]),
]


class LabelStyle(NamedTuple):
    name: str
    colour: str
    key: str


ReadItem = Incoming | Configuration | Remark | FormatError
