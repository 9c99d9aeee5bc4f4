"""Which column of a table holds the text, and which the name.

The text is found by its heading, or else by content. Only a heading that means a document's id
gives names: a column of distinct numbers or words may as well be patients'.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.formats import limits
from annotator.formats.identifiers import is_identifier, is_unheaded
from annotator.formats.records import ColumnQuestion, FormatError, LeftOut

_TEXT_NAMES = frozenset({"text", "fulltext", "documenttext", "notetext", "posttext", "reporttext"})
_LIKELY_TEXT_NAMES = (
    "abstract", "body", "comment", "comments", "content", "data", "description", "document",
    "freetext", "message", "narrative", "note", "notes", "post", "report", "review", "sentence",
    "summary", "texte", "texto",
)  # fmt: skip
_ID_NAMES = ("docid", "documentid", "documentname", "id", "filename", "file")
# These may as well be the id of what a row is a part of or a reply to, and then they repeat.
_LIKELY_ID_NAMES = (
    "noteid", "postid", "reportid", "textid", "docname", "docno", "articleid", "commentid",
    "letterid", "messageid", "reviewid", "sentenceid", "pmid", "pmcid",
)  # fmt: skip
_OTHER_NAMES = ("recordid", "name", "uid", "key")  # by which a header is known, too
_KNOWN = {*_TEXT_NAMES, *_LIKELY_TEXT_NAMES, *_ID_NAMES, *_LIKELY_ID_NAMES, *_OTHER_NAMES}
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")  # scripts with no blank between words
_PROSE_WORDS = 2.5  # a cell's mean, from which a column is running text
_CLEARLY_LONGER = 3


class ColumnChoice(NamedTuple):
    """What the person said. A name of "" asks for numbered documents."""

    text: str | None = None
    name: str | None = None
    is_left_out: bool = False  # the whole table
    # Is told each table with its columns, so that a preview can offer them.
    tell: Callable[[str, list[str]], None] = lambda _, __: None


class Columns(NamedTuple):
    text: str
    name: str | None


@dataclass
class _Profile:
    filled: int = 0
    words: int = 0
    characters: int = 0
    # Each short value's row, while no two different rows share one. Then None.
    rows_by_value: dict[int, int] | None = field(default_factory=dict)

    def add(self, value: str, row: int) -> None:
        self.filled += 1
        self.words += len(value.split()) if any(map(str.isalpha, value)) else 0
        self.words += len(_UNSPACED.findall(value)) // 2
        self.characters += len(value)
        if self.rows_by_value is not None and (
            len(value) > limits.NAME_CHARACTERS
            or self.rows_by_value.setdefault(hash(value), row) != row
        ):
            self.rows_by_value = None

    @property
    def is_prose(self) -> bool:
        return self.words >= _PROSE_WORDS * max(self.filled, 1)


def plain(column: str) -> str:
    return re.sub(r"[\W_]", "", column.casefold())


def is_known_column(column: str) -> bool:
    return plain(column) in _KNOWN


def heads_mentions(cells: Iterable[str]) -> bool:
    """Whether it is the header of an exported table of mentions, whose rows are no documents."""
    return {"document", "label", "fragments"} <= set(map(plain, cells))


def choose_columns(
    rows: Iterable[Mapping[str, str]], choice: ColumnChoice, where: str
) -> Columns | None:
    """None for a table without rows."""
    profiles: dict[str, _Profile] = {}
    for row in rows:
        digest = hash(tuple(row.values()))
        for column, value in row.items():
            profile = profiles.get(column) or profiles.setdefault(column, _Profile())
            if value := value.strip():
                profile.add(value, digest)
        if len(profiles) > limits.COLUMNS:
            raise FormatError(where, f"It is over the limit of {limits.COLUMNS:,} columns.")
    if not profiles:
        return None
    choice.tell(where, list(profiles))
    if choice.is_left_out:
        raise LeftOut(where, "It is left out, as chosen.")
    text = _given(choice.text, profiles, where) if choice.text else _text_column(profiles, where)
    if choice.name is not None:
        return Columns(text, _given(choice.name, profiles, where) if choice.name else None)
    return Columns(text, _name_column(profiles, text))


def _given(wanted: str, columns: Mapping[str, _Profile], where: str) -> str:
    alike = [column for column in columns if plain(column) == plain(wanted)]
    if wanted in columns or len(alike) == 1:
        return wanted if wanted in columns else alike[0]
    listed = ", ".join(f'"{column}"' for column in columns)
    raise FormatError(where, f'It has no column "{wanted}". Its columns are {listed}.')


def _text_column(profiles: Mapping[str, _Profile], where: str) -> str:
    worded = [column for column, profile in profiles.items() if profile.words]
    prose = [column for column in worded if profiles[column].is_prose]
    named = [column for column in profiles if plain(column) in _TEXT_NAMES]
    likely = [column for column in prose or worded if plain(column) in _LIKELY_TEXT_NAMES]
    if len(named) == 1:
        return named[0]
    candidates = named or prose or likely or worded
    if not candidates:
        raise FormatError(where, "None of its columns holds text.")
    if not (named or prose or likely) and len(profiles) > 1:
        raise ColumnQuestion(where, candidates)  # perhaps the texts were left out
    longest = max(profiles[column].characters for column in candidates)
    rivals = [c for c in candidates if profiles[c].characters * _CLEARLY_LONGER > longest]
    named_rivals = [column for column in rivals if column in likely]
    if len(named_rivals) == 1:
        return named_rivals[0]
    if len(rivals) == 1 and len(prose) < 2 and not named and set(likely) <= set(rivals):
        if len(worded) == 1 or is_unheaded(rivals[0]) or not is_identifier(rivals[0]):
            return rivals[0]
        candidates = worded  # an address may be longer than the note beside it
    raise ColumnQuestion(where, candidates)


def _name_column(profiles: Mapping[str, _Profile], text: str) -> str | None:
    rows = profiles[text].filled
    others = {column: p for column, p in profiles.items() if column != text and p.filled}
    unique = [c for c, p in others.items() if p.rows_by_value is not None and p.filled >= rows]
    for names, columns in ((_ID_NAMES, list(others)), (_LIKELY_ID_NAMES, unique)):
        for name in names:
            if found := [column for column in columns if plain(column) == name]:
                return found[0]
    return None
