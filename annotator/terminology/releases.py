"""Finding concepts in a release's file."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from annotator.errors import UserError
from annotator.formats.terminologies.facts import Association, Standing
from annotator.terminology.building import FORMAT
from annotator.terminology.concepts import Concept, Described, Replacement
from annotator.terminology.words import key_of, one_slip_from, words_of

_COMPARED = 300  # of the shortest terms that match, to be ranked
_MOST_WORDS = 12  # of a query
_MENDED = range(4, 31)  # lengths of a word that may have a slip in it
_MENDINGS = 4
_CHILDREN = 200
_RAREST, _EACH = 4, 6  # words of a phrase that are looked for, and terms taken for each query
_AMONG = "text IN (SELECT value FROM json_each(?))"
_COLUMNS = "concept.code, concept.term, concept.tag, concept.standing"
_MATCHES = f"""
SELECT term.concept, term.text, {_COLUMNS} FROM search
CROSS JOIN term ON term.id = search.rowid CROSS JOIN concept ON concept.id = term.concept
WHERE search MATCH ? AND standing IN (?, ?) ORDER BY search.rowid
"""


@contextmanager
def _opened(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            if _format_of(database) > FORMAT:
                raise UserError("This terminology was loaded by a newer Suture. Upgrade Suture.")
            yield database
    except sqlite3.DatabaseError as error:
        raise UserError(
            f"The terminology's file can't be read ({error}). Load it again."
        ) from error


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


@lru_cache(maxsize=8)
def _below(file: Path, code: str) -> frozenset[int]:
    with _opened(file) as database:
        rows = database.execute(
            "WITH RECURSIVE below (id) AS (SELECT id FROM concept WHERE code = ? "
            "UNION SELECT child FROM edge JOIN below ON parent = below.id) SELECT id FROM below",
            [code],
        )
        found = frozenset(id_ for (id_,) in rows)
        in_use = "SELECT 1 FROM json_each(?) JOIN concept ON concept.id = value WHERE standing != ?"
        if database.execute(in_use, [json.dumps(list(found)), Standing.INACTIVE]).fetchone():
            return found
    advice = "A manager chooses a label's branch in Settings."
    if (concept := Release(file).describe(code)) is None:
        raise UserError(f"This terminology has no concept {code} to be a branch. {advice}")
    heirs = " or ".join(f"“{x.term}” ({x.code})" for x in concept.replacements)
    fate = f"retired, and replaced by {heirs}" if heirs else "retired"
    raise UserError(f"The branch “{concept.term}” ({code}) has been {fate}. {advice}")


def _concept(code: str, term: str, tag: str, standing: int, matched: str = "") -> Concept:
    return Concept(
        code, term, tag, standing != Standing.INACTIVE, matched, standing == Standing.GROUPING
    )


class Release:
    def __init__(self, file: Path) -> None:
        self._file = file

    def check(self) -> None:
        """Raise UserError unless the file is there and whole."""
        if not self._file.is_file():
            raise UserError(f"{self._file} is missing.")
        with _opened(self._file) as database:
            database.execute("SELECT 1 FROM concept LIMIT 1")
            if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise UserError(f"{self._file} is damaged.")

    def search(
        self, query: str, *, limit: int, offset: int = 0, inactive: bool = False, branch: str = ""
    ) -> list[Concept]:
        """By code; then by the beginnings of words; and, if those find nothing, despite slips."""
        standings = Standing.ACTIVE, Standing.INACTIVE if inactive else Standing.ACTIVE
        words, most = words_of(query)[:_MOST_WORDS], max(_COMPARED, 4 * (offset + limit))
        with _opened(self._file) as database:
            finder = _Finder(database, self._within(branch), standings)
            found = finder.by_code(query.partition("|")[0].strip(), limit + offset)  # 1234 |Term|
            by_words = finder.by_words([[word] for word in words], most)
            if not by_words and not found:
                by_words = finder.by_words([finder.mended(word) for word in words], most)
        return _once(found + by_words)[offset : offset + limit]

    def resembling(self, phrase: str, *, branch: str = "") -> list[Concept]:
        """Concepts with all of its words, with all but one, and with each of the rarest alone."""
        with _opened(self._file) as database:
            finder = _Finder(database, self._within(branch))
            words = [finder.mended(word, only_if_unknown=True) for word in words_of(phrase)]
            words = sorted(words[:_MOST_WORDS], key=finder.uses)
            rarest = [options for options in words if finder.uses(options)][:_RAREST]
            queries = [words, *([x] for x in rarest[:2])]
            queries += [[x for x in rarest if x is not left] for left in rarest if len(rarest) > 2]
            queries += [rarest[:2]]
            return _once(
                [x for query in queries for x in finder.by_words(query, _EACH, whole=True)]
            )

    def named(self, phrases: Iterable[str], *, branch: str = "") -> dict[str, list[Concept]]:
        """For those that are terms of active concepts, whatever their case and accents."""
        by_words = defaultdict(list)
        for phrase in phrases:
            by_words[tuple(words_of(phrase))].append(phrase)
        statement = (
            f"SELECT term.concept, term.text, {_COLUMNS} FROM json_each(?) CROSS JOIN spelling ON "
            "spelling.key = value CROSS JOIN term ON term.id = spelling.term "
            "CROSS JOIN concept ON concept.id = term.concept WHERE standing = ?"
        )
        found = defaultdict(list)
        with _opened(self._file) as database:
            keys = json.dumps(list({key_of(words) for words in by_words if words}))
            rows = database.execute(statement, [keys, Standing.ACTIVE])
            for concept in _Finder(database, self._within(branch)).concepts(rows):
                for phrase in by_words.get(tuple(words_of(concept.matched or concept.term)), ()):
                    found[phrase].append(concept)
        return {phrase: _once(concepts) for phrase, concepts in found.items()}

    def active(self, codes: Iterable[str], *, branch: str = "") -> dict[str, Concept]:
        statement = (
            f"SELECT id, term, {_COLUMNS} FROM concept "
            "WHERE code IN (SELECT value FROM json_each(?)) AND standing = ?"
        )
        with _opened(self._file) as database:
            rows = database.execute(statement, [json.dumps(list(codes)), Standing.ACTIVE])
            return {x.code: x for x in _Finder(database, self._within(branch)).concepts(rows)}

    def check_branch(self, code: str) -> None:
        self._within(code)

    def headings(self, query: str) -> list[Concept]:
        """The levels that nothing is coded to, by code or by the beginnings of words."""
        statement = f"SELECT {_COLUMNS} FROM concept WHERE standing = ? ORDER BY length(term)"
        with _opened(self._file) as database:
            every = [_concept(*row) for row in database.execute(statement, [Standing.GROUPING])]
        asked = words_of(query)
        worded = ((x, " " + " ".join([x.code, *words_of(x.term)])) for x in every if asked)
        return [x for x, words in worded if all(f" {word}" in words for word in asked)]

    def prefix_like(self, name: str) -> str:
        """The name, in the case in which codes have it before their colon. Or "" if none does."""
        statement = "SELECT 1 FROM concept WHERE code > ? AND code < ?"
        with _opened(self._file) as database:
            for prefix in (name, name.upper(), name.lower(), name.capitalize()):
                if database.execute(statement, [f"{prefix}:", f"{prefix};"]).fetchone():
                    return prefix
        return ""

    def _within(self, branch: str) -> frozenset[int] | None:
        return _below(self._file, branch) if branch else None

    def describe(self, code: str) -> Described | None:
        def related(condition: str, value: object) -> list[Concept]:
            statement = f"SELECT {_COLUMNS} FROM concept WHERE {condition} ORDER BY term LIMIT ?"
            return [_concept(*row) for row in database.execute(statement, [value, _CHILDREN])]

        with _opened(self._file) as database:
            replacements = _replacements(database, code)
            row = database.execute(f"SELECT id, {_COLUMNS} FROM concept WHERE code = ?", [code])
            if (found := row.fetchone()) is None:  # but it may have been merged into another
                return (
                    Described(code, code, active=False, replacements=replacements)
                    if replacements
                    else None
                )
            id_, concept = found[0], _concept(*found[1:])
            terms = database.execute("SELECT text FROM term WHERE concept = ? ORDER BY id", [id_])
            return Described(
                **vars(concept),
                definition=_definition(database, code),
                path=_path(database, id_),
                synonyms=[text for (text,) in terms if text != concept.term],
                parents=related("id IN (SELECT parent FROM edge WHERE child = ?)", id_),
                children=related("id IN (SELECT child FROM edge WHERE parent = ?)", id_),
                replacements=replacements,
            )


def _replacements(database: sqlite3.Connection, code: str) -> list[Replacement]:
    """The surest first. A file of the first format has no column of associations."""
    rows = database.execute(
        f"SELECT {_COLUMNS}, replacement.* FROM replacement JOIN concept ON concept.code = target "
        "WHERE replacement.code = ? ORDER BY term LIMIT ?",
        [code, _CHILDREN],
    )
    found = [Replacement(**vars(_concept(*x[:4])), association="".join(x[6:])) for x in rows]
    return sorted(found, key=lambda x: ["", *Association].index(x.association))


def _definition(database: sqlite3.Connection, code: str) -> str:
    if _format_of(database) < 2:
        return ""
    row = database.execute("SELECT text FROM definition WHERE code = ?", [code]).fetchone()
    return row[0] if row else ""


def _path(database: sqlite3.Connection, id_: int) -> list[Concept]:
    """From the top, and of several parents through the one that the release lists first."""
    statement = (
        f"SELECT id, {_COLUMNS} FROM edge JOIN concept ON id = parent WHERE child = ? ORDER BY id"
    )
    above: dict[int, Concept] = {}
    while (row := database.execute(statement, [id_]).fetchone()) and row[0] not in above:
        id_ = row[0]
        above[id_] = _concept(*row[1:])
    return list(above.values())[::-1]


class _Finder:
    """Each word of a query comes as a list: itself, and then its mendings."""

    def __init__(
        self,
        database: sqlite3.Connection,
        within: frozenset[int] | None,
        standings: tuple[Standing, Standing] = (Standing.ACTIVE, Standing.ACTIVE),
    ) -> None:
        self._database, self._within, self._standings = database, within, standings

    def concepts(self, rows: Iterable[Any]) -> Iterator[Concept]:
        for id_, text, code, term, tag, standing in rows:
            if standing in self._standings and (self._within is None or id_ in self._within):
                yield _concept(code, term, tag, standing, text * (text != term))

    def by_code(self, typed: str, most: int) -> list[Concept]:
        """The one with this code, in either case. If it has a digit, those that begin so too."""
        end = "\U0010ffff" if len(typed) >= 3 and any(map(str.isdigit, typed)) else ""
        statement = (
            f"SELECT id, term, {_COLUMNS} FROM concept WHERE code BETWEEN ? AND ? ORDER BY code"
        )
        return [
            concept
            for start in dict.fromkeys((typed, typed.upper()))
            for concept in islice(
                self.concepts(self._database.execute(statement, [start, start + end])), most
            )
        ]

    def by_words(self, words: list[list[str]], most: int, whole: bool = False) -> list[Concept]:
        """Each has to begin one of a term's words, or with `whole` to be one."""
        if not words:
            return []
        star = "" if whole else "*"
        either = (
            " OR ".join([f'"{own}"{star}', *(f'"{x}"' for x in rest)]) for own, *rest in words
        )
        query = " AND ".join(f"({options})" for options in either)
        found = islice(
            self.concepts(self._database.execute(_MATCHES, [query, *self._standings])), most
        )
        return sorted(found, key=lambda concept: _rank(words, concept))

    def mended(self, word: str, only_if_unknown: bool = False) -> list[str]:
        if (
            len(word) not in _MENDED
            or not word.isalpha()
            or (only_if_unknown and self.uses([word]))
        ):
            return [word]
        [[alphabet]] = self._database.execute("SELECT letters FROM alphabet")
        rows = self._database.execute(
            f"SELECT text FROM word WHERE {_AMONG} ORDER BY uses DESC LIMIT ?",
            [json.dumps(list(set(one_slip_from(word, alphabet)) - {word})), _MENDINGS],
        )
        return [word, *(text for (text,) in rows)]

    def uses(self, options: list[str]) -> int:
        statement = f"SELECT total(uses) FROM word WHERE {_AMONG}"
        return int(self._database.execute(statement, [json.dumps(options)]).fetchone()[0])


def _once(concepts: list[Concept]) -> list[Concept]:
    first: dict[str, Concept] = {}
    for concept in concepts:
        first.setdefault(concept.code, concept)
    return list(first.values())


def _rank(asked: list[list[str]], concept: Concept) -> tuple[int, int, bool]:
    """Fewest words that were not asked for, then most whole words, then a preferred term."""
    words = words_of(concept.matched or concept.term)
    whole = sum(not set(options).isdisjoint(words) for options in asked)
    return max(len(words) - len(asked), 0), -whole, bool(concept.matched)
