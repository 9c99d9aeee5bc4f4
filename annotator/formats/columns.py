"""Which column of a table holds the text, and which the name: found by name, or else by content."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from annotator.formats import limits
from annotator.formats.records import ColumnQuestion, FormatError

_TEXT_NAMES = frozenset({"text", "fulltext", "documenttext", "notetext", "posttext", "reporttext"})
_LIKELY_TEXT_NAMES = (
    "abstract", "body", "comment", "comments", "content", "data", "description", "document",
    "freetext", "message", "narrative", "note", "notes", "post", "report", "review", "sentence",
    "summary", "texte", "texto",
)  # fmt: skip
_ID_NAMES = ("docid", "documentid", "documentname", "id", "filename", "file")
_LIKELY_ID_NAMES = ("noteid", "postid", "reportid", "textid", "recordid", "name", "uid", "key")
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z_.-]{0,30}[0-9][\w.-]{0,40}")
_PERSON = regex.compile(
    r"\p{Lu}[\p{L}\p{M}'’.-]*,?( [\p{L}\p{M}'’.-]+){0,3}[ ,]\p{Lu}[\p{L}\p{M}'’.-]*"
)
_NUMBER = re.compile(r"[0-9]{1,20}")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")  # scripts with no blank between words
_PROSE_WORDS = 2.5  # a cell's mean, from which a column is running text
_CLEARLY_LONGER = 3


class ColumnChoice(NamedTuple):
    """What the person said. A name of "" asks for numbered documents."""

    text: str | None = None
    name: str | None = None


class Columns(NamedTuple):
    text: str
    name: str | None


@dataclass
class _Profile:
    filled: int = 0
    words: int = 0
    characters: int = 0
    identifiers: int = 0
    numbers: int = 0
    people: int = 0
    # Each short value's row, while no two different rows share one. Then None.
    rows_by_value: dict[int, int] | None = field(default_factory=dict)

    def add(self, value: str, row: int) -> None:
        self.filled += 1
        self.words += len(value.split()) if any(map(str.isalpha, value)) else 0
        self.words += len(_UNSPACED.findall(value)) // 2
        self.characters += len(value)
        self.identifiers += bool(_IDENTIFIER.fullmatch(value))
        self.numbers += bool(_NUMBER.fullmatch(value))
        if self.rows_by_value is not None and len(value) < 100:  # it may yet be the name
            self.people += bool(_PERSON.fullmatch(value))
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
    return plain(column) in {*_TEXT_NAMES, *_LIKELY_TEXT_NAMES, *_ID_NAMES, *_LIKELY_ID_NAMES}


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
    text = _given(choice.text, profiles, where) if choice.text else _text_column(profiles, where)
    if choice.name is not None:
        return Columns(text, _given(choice.name, profiles, where) if choice.name else None)
    return Columns(text, _name_column(profiles, text, where))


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
        raise ColumnQuestion(where, "text", candidates)  # perhaps the texts were left out
    longest = max(profiles[column].characters for column in candidates)
    rivals = [c for c in candidates if profiles[c].characters * _CLEARLY_LONGER > longest]
    named_rivals = [column for column in rivals if column in likely]
    if len(named_rivals) == 1:
        return named_rivals[0]
    if len(rivals) == 1 and not named and set(likely) <= set(rivals):
        return rivals[0]
    raise ColumnQuestion(where, "text", candidates)


def _name_column(profiles: Mapping[str, _Profile], text: str, where: str) -> str | None:
    rows = profiles[text].filled
    others = {column: p for column, p in profiles.items() if column != text and p.filled}
    unique = [c for c, p in others.items() if p.rows_by_value is not None and p.filled >= rows]
    # The audit log keeps a document's name for good, so a patient's must not become one unasked.
    unique = [column for column in unique if 2 * others[column].people < others[column].filled]
    for names, columns in ((_ID_NAMES, list(others)), (_LIKELY_ID_NAMES, unique)):
        for name in names:
            if found := [column for column in columns if plain(column) == name]:
                return found[0]
    first = next(iter(profiles))
    candidates = [
        column
        for column in unique
        if re.search(r"(?:[\W_][Ii][Dd]|[a-z]I[Dd])$", column)
        or others[column].identifiers == others[column].filled
        or (others[column].numbers == others[column].filled and column == first)
    ]
    if len(candidates) > 1:
        raise ColumnQuestion(where, "name", candidates)
    return candidates[0] if candidates else None
