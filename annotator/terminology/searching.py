"""Searching an open release by code, and by words despite slips."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from annotator.formats.terminologies.facts import Standing
from annotator.terminology.concepts import Concept
from annotator.terminology.words import one_slip_from
from ml.terms.stems import FILLERS, shared_start, stem_of
from ml.terms.words import words_of

_COMPARED = 300  # of the shortest terms that match, to be ranked
_MENDED = range(4, 31)  # lengths of a word that may have a slip in it
_MENDINGS = 4
_PREFIXES = 30  # of codes, that are tried
_AMONG = "text IN (SELECT value FROM json_each(?))"
COLUMNS = "concept.code, concept.term, concept.tag, concept.standing"
_MATCHES = f"""
SELECT term.concept, term.text, {COLUMNS} FROM search
CROSS JOIN term ON term.id = search.rowid CROSS JOIN concept ON concept.id = term.concept
WHERE search MATCH ? AND standing IN (?, ?) ORDER BY search.rowid
"""


def concept_of(code: str, term: str, tag: str, standing: int, matched: str = "") -> Concept:
    return Concept(
        code, term, tag, standing != Standing.INACTIVE, matched, standing == Standing.GROUPING
    )


class Finder:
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
                yield concept_of(code, term, tag, standing, text * (text != term))

    def by_code(self, typed: str, most: int) -> list[Concept]:
        """The one with this code, in either case. If it has a digit, those that begin so too."""
        has_digit = any(map(str.isdigit, typed))
        end = "\U0010ffff" if len(typed) >= 3 and has_digit else ""
        statement = (
            f"SELECT id, term, {COLUMNS} FROM concept WHERE code BETWEEN ? AND ? ORDER BY code"
        )
        starts = [typed, typed.upper()]
        if has_digit:  # it may have been given a prefix, or lost its own
            bare = re.split(r"[:_]\s*", typed)[-1]
            starts += [
                bare,
                bare.upper(),
                *(f"{prefix}:{bare}" for prefix in self._prefixes(typed)),
            ]
        found = [
            concept
            for start in dict.fromkeys(filter(None, starts))
            for concept in islice(
                self.concepts(self._database.execute(statement, [start, start + end])), most
            )
        ]
        return each_once(found)

    def _prefixes(self, typed: str) -> list[str]:
        """Those of the release's codes, as HP is. If one was typed, it alone."""
        statement = "SELECT code FROM concept WHERE code > ? ORDER BY code LIMIT 1"
        found, last = list[str](), "A"
        while len(found) < _PREFIXES and (
            row := self._database.execute(statement, [last]).fetchone()
        ):
            prefix, colon, _ = row[0].partition(":")
            if not colon:
                break
            found.append(prefix)
            last = f"{prefix};"
        named = re.split(r"[:_]", typed.casefold())[:-1]
        return [x for x in found if x.casefold() in named] or found

    def by_words(self, words: list[list[str]], most: int) -> list[Concept]:
        """Each has to be one of a term's words."""
        return sorted(islice(self._matches(words, ""), most), key=partial(_rank, words))

    def in_blocks(self, words: list[list[str]], most: int) -> list[Concept]:
        """Each has to begin one of a term's words. Terms are ranked among those of like length."""
        matches, found = self._matches(words, "*"), list[Concept]()
        while len(found) < most and (block := list(islice(matches, _COMPARED))):
            found = each_once(found + sorted(block, key=partial(_rank, words)))
        return found

    def _matches(self, words: list[list[str]], star: str) -> Iterator[Concept]:
        either = (" OR ".join(f'"{word}"{star}' for word in options) for options in words)
        query = " AND ".join(f"({options})" for options in either)
        return self.concepts(
            self._database.execute(_MATCHES, [query, *self._standings]) if words else ()
        )

    def mended_beginnings(self, word: str) -> list[str]:
        """For a word with a slip that is not typed to its end: "hedach"."""
        if len(word) not in _MENDED or not word.isalpha():
            return [word]
        [[alphabet]] = self._database.execute("SELECT letters FROM alphabet")
        beginnings = {x for x in one_slip_from(word, alphabet) if len(x) > _MENDED.start}
        rows = self._database.execute(
            "SELECT value FROM json_each(?) JOIN word ON text BETWEEN value AND value || 'zzzz' "
            "GROUP BY value ORDER BY length(value) DESC, sum(uses) DESC LIMIT ?",
            [json.dumps(list(beginnings)), _MENDINGS],
        )
        return [word, *(text for (text,) in rows)]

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


def forms_of(word: str) -> list[str]:
    """The word, the beginning that its other forms share with it, and its stem."""
    stem = stem_of(word)
    shared = word[: shared_start(word, stem)]
    return list(
        dict.fromkeys(
            [
                word,
                *(
                    x
                    for x in (shared, stem)
                    if len(x) >= _MENDED.start - 1 and len(x) + 1 >= len(stem)
                ),
            ]
        )
    )


def each_once(concepts: list[Concept]) -> list[Concept]:
    first: dict[str, Concept] = {}
    for concept in concepts:
        first.setdefault(concept.code, concept)
    return list(first.values())


def _rank(asked: list[list[str]], concept: Concept) -> tuple[int, int, bool]:
    """Fewest words that were not asked for, then most whole words, then a preferred term."""
    words = [x for x in words_of(concept.matched or concept.term) if x not in FILLERS]
    stems = set(map(stem_of, words))
    whole = sum((not set(x).isdisjoint(words)) + (stem_of(x[0]) in stems) for x in asked)
    return max(len(words) - len(asked), 0), -whole, bool(concept.matched)
