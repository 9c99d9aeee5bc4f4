"""Finding concepts in a release's file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from annotator.errors import UserError
from annotator.formats.terminologies.facts import Association, Standing
from annotator.terminology.building import FORMAT
from annotator.terminology.concepts import Concept, Described, Node, Replacement
from annotator.terminology.searching import COLUMNS, Finder, concept_of, each_once, forms_of
from ml.terms.lexicon import Term
from ml.terms.stems import FILLERS
from ml.terms.words import words_of

_MOST_WORDS = 12  # of a query
_CHILDREN = 200
_RAREST, _EACH = 4, 6  # words of a phrase that are looked for, and terms taken for each query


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


def _term_columns(database: sqlite3.Connection) -> str:
    return f"term.id, code, term.text, {'is_loose' if _format_of(database) > 1 else 0}"


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


@lru_cache(maxsize=64)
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


@dataclass(frozen=True)
class Release:
    _file: Path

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
        """By code, by the beginnings of words, and by their stems with no "my" or "in the".

        If those find nothing, slips are mended. The order is the same whichever page is asked for.
        """
        standings = Standing.ACTIVE, Standing.INACTIVE if inactive else Standing.ACTIVE
        typed, most = words_of(query)[:_MOST_WORDS], offset + limit
        words = [word for word in typed if word not in FILLERS] or typed
        with _opened(self._file) as database:
            finder = Finder(database, self._within(branch), standings)
            found = finder.by_code(query.partition("|")[0].strip(), most)  # 1234 |Term|
            stems = [forms_of(word) for word in words]
            for options in [[word] for word in typed], stems:
                if len(found) < most:
                    found = each_once(found + finder.in_blocks(options, most))
            if not found:
                mended = [[*a, *finder.mended(b)[1:]] for a, b in zip(stems, words, strict=True)]
                found = finder.in_blocks(mended, most)
            if not found:
                found = finder.in_blocks([finder.mended_beginnings(x) for x in words], most)
        return found[offset:most]

    def resembling(self, phrase: str, *, branch: str = "") -> list[Concept]:
        """Concepts with all of its words, with all but one, and with each of the rarest alone."""
        with _opened(self._file) as database:
            finder = Finder(database, self._within(branch))
            words = [finder.mended(word, only_if_unknown=True) for word in words_of(phrase)]
            words = sorted(words[:_MOST_WORDS], key=finder.uses)
            rarest = [options for options in words if finder.uses(options)][:_RAREST]
            queries = [words, *([x] for x in rarest[:2])]
            queries += [[x for x in rarest if x is not left] for left in rarest if len(rarest) > 2]
            queries += [rarest[:2]]
            return each_once([x for query in queries for x in finder.by_words(query, _EACH)])

    def terms(self, branch: str = "") -> Iterator[Term]:
        """Those of the active concepts, and a concept's together."""
        within = self._within(branch)
        with _opened(self._file) as database:
            rows = database.execute(
                f"SELECT concept.id, {_term_columns(database)} FROM concept CROSS JOIN term "
                "ON term.concept = concept.id WHERE standing = ? ORDER BY concept.id",
                [Standing.ACTIVE],
            )
            yield from (Term(*row[1:]) for row in rows if within is None or row[0] in within)

    def terms_by_id(self, ids: Iterable[int]) -> dict[int, Term]:
        with _opened(self._file) as database:
            rows = database.execute(
                f"SELECT {_term_columns(database)} FROM json_each(?) CROSS JOIN term ON term.id = "
                "value CROSS JOIN concept ON concept.id = term.concept",
                [json.dumps(list(ids))],
            )
            return {row[0]: Term(*row) for row in rows}

    def ids_of(self, concepts: Iterable[Concept]) -> set[int]:
        """Of the terms by which a search has found these."""
        statement = (
            "SELECT term.id FROM concept JOIN term ON term.concept = concept.id "
            "WHERE code = ? AND text = ?"
        )
        with _opened(self._file) as database:
            asked = ([x.code, x.matched or x.term] for x in concepts)
            return {id_ for pair in asked for (id_,) in database.execute(statement, pair)}

    def respelled(self, phrase: str) -> str:
        """With each word that no term has replaced by the commonest that is one slip from it."""
        with _opened(self._file) as database:
            finder = Finder(database, None)
            options = (finder.mended(word, only_if_unknown=True) for word in words_of(phrase))
            return " ".join(x[:2][-1] for x in options)

    def size_of(self, branch: str) -> int | None:
        """Its concepts, or None for the whole release."""
        return len(self._within(branch) or ()) or None

    def active(self, codes: Iterable[str], *, branch: str = "") -> dict[str, Concept]:
        statement = (
            f"SELECT id, term, {COLUMNS} FROM concept "
            "WHERE code IN (SELECT value FROM json_each(?)) AND standing = ?"
        )
        with _opened(self._file) as database:
            rows = database.execute(statement, [json.dumps(list(codes)), Standing.ACTIVE])
            return {x.code: x for x in Finder(database, self._within(branch)).concepts(rows)}

    def ancestry(self, codes: Iterable[str]) -> dict[str, Node]:
        """These concepts, as far as the release has them, and all that lie above them."""
        statement = """
            WITH RECURSIVE above (id) AS (
                SELECT concept.id FROM json_each(?) CROSS JOIN concept ON code = value
                UNION SELECT parent FROM above CROSS JOIN edge ON child = above.id
            ) SELECT code, term, standing, tag, (
                SELECT json_group_array(up.code) FROM edge CROSS JOIN concept up ON up.id = parent
                WHERE child = above.id
            ) FROM above CROSS JOIN concept ON concept.id = above.id"""
        with _opened(self._file) as database:
            rows = database.execute(statement, [json.dumps(list(codes))])
            return {
                code: Node(
                    term, json.loads(parents), bool(standing), standing == Standing.GROUPING, tag
                )
                for code, term, standing, tag, parents in rows
            }

    def check_branch(self, code: str) -> None:
        self._within(code)

    def headings(self, query: str) -> list[Concept]:
        """The levels that nothing is coded to, by code or by the beginnings of words."""
        statement = f"SELECT {COLUMNS} FROM concept WHERE standing = ? ORDER BY length(term)"
        with _opened(self._file) as database:
            every = [concept_of(*row) for row in database.execute(statement, [Standing.GROUPING])]
        asked = words_of(query)
        worded = ((x, " " + " ".join([x.code, *words_of(x.term)])) for x in every if asked)
        return [x for x, words in worded if all(f" {word}" in words for word in asked)]

    def top_branches(self) -> list[Concept]:
        """The concepts that have children and no parent. If that is one, its children follow.

        Those with the most children come first.
        """

        def listed(condition: str, *values: str) -> list[Concept]:
            rows = database.execute(
                f"SELECT {COLUMNS} FROM concept WHERE {condition} AND standing != ? "
                "ORDER BY (SELECT count(*) FROM edge WHERE parent = id) DESC, term LIMIT ?",
                [*values, Standing.INACTIVE, _CHILDREN],
            )
            return [concept_of(*row) for row in rows]

        with _opened(self._file) as database:
            tops = listed("id IN (SELECT parent FROM edge EXCEPT SELECT child FROM edge)")
            if len(tops) == 1:
                below = "SELECT child FROM edge JOIN concept ON id = parent WHERE code = ?"
                tops += listed(f"id IN ({below})", tops[0].code)
        return tops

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
            statement = f"SELECT {COLUMNS} FROM concept WHERE {condition} ORDER BY term LIMIT ?"
            return [concept_of(*row) for row in database.execute(statement, [value, _CHILDREN])]

        with _opened(self._file) as database:
            replacements = _replacements(database, code)
            row = database.execute(f"SELECT id, {COLUMNS} FROM concept WHERE code = ?", [code])
            if (found := row.fetchone()) is None:  # but it may have been merged into another
                return (
                    Described(code, code, active=False, replacements=replacements)
                    if replacements
                    else None
                )
            id_, concept = found[0], concept_of(*found[1:])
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
        f"SELECT {COLUMNS}, replacement.* FROM replacement JOIN concept ON concept.code = target "
        "WHERE replacement.code = ? ORDER BY term LIMIT ?",
        [code, _CHILDREN],
    )
    found = [Replacement(**vars(concept_of(*x[:4])), association="".join(x[6:])) for x in rows]
    return sorted(found, key=lambda x: ["", *Association].index(x.association))


def _definition(database: sqlite3.Connection, code: str) -> str:
    if _format_of(database) < 2:
        return ""
    row = database.execute("SELECT text FROM definition WHERE code = ?", [code]).fetchone()
    return row[0] if row else ""


def _path(database: sqlite3.Connection, id_: int) -> list[Concept]:
    """From the top, and of several parents through the one that the release lists first."""
    statement = (
        f"SELECT id, {COLUMNS} FROM edge JOIN concept ON id = parent WHERE child = ? ORDER BY id"
    )
    above: dict[int, Concept] = {}
    while (row := database.execute(statement, [id_]).fetchone()) and row[0] not in above:
        id_ = row[0]
        above[id_] = concept_of(*row[1:])
    return list(above.values())[::-1]
