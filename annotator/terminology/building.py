"""A release as a SQLite file of its own, which is written once and then only read.

So loading one never holds up the main database, searching is alike on SQLite and PostgreSQL, and
the release in use stays until its successor is whole.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from annotator.errors import UserError
from annotator.formats.terminologies import facts
from annotator.terminology.words import one_line
from ml.terms.words import words_of

FORMAT = 2  # the first has no definitions, and does not say which terms are loose
_BATCH = 5000
_LETTERS = 60
_LONGEST_TERM = 4096  # characters, which is SNOMED CT's own limit

_BEFORE = f"""
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -131072;
PRAGMA user_version = {FORMAT};
CREATE TABLE concept (
    id INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE, term TEXT NOT NULL, tag TEXT NOT NULL,
    standing INTEGER NOT NULL
);
-- Numbered from the shortest, so that a search meets the likeliest first and may stop early.
CREATE TABLE term (
    id INTEGER PRIMARY KEY, concept INTEGER NOT NULL, text TEXT NOT NULL, is_loose INTEGER NOT NULL
);
CREATE TABLE definition (code TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE edge (child INTEGER, parent INTEGER, PRIMARY KEY (child, parent)) WITHOUT ROWID;
CREATE TABLE replacement (
    code TEXT, target TEXT, association TEXT NOT NULL, PRIMARY KEY (code, target)
) WITHOUT ROWID;
CREATE TABLE word (text TEXT PRIMARY KEY, uses INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE alphabet (letters TEXT NOT NULL);
CREATE VIRTUAL TABLE search USING fts5 (
    words, content = '', detail = none, columnsize = 0, tokenize = ascii, prefix = '1 2 3 4'
);
CREATE TEMP TABLE synonym (code TEXT, term TEXT, is_loose INTEGER);
CREATE TEMP TABLE parent (code TEXT, parent TEXT);
"""
_INSERTS: dict[type, str] = {
    facts.Concept: "INSERT OR IGNORE INTO concept (code, term, tag, standing) VALUES (?, ?, ?, ?)",
    facts.Synonym: "INSERT INTO synonym VALUES (?, ?, ?)",
    facts.Definition: "INSERT OR IGNORE INTO definition VALUES (?, ?)",
    facts.Parent: "INSERT INTO parent VALUES (?, ?)",
    facts.Replacement: "INSERT OR IGNORE INTO replacement VALUES (?, ?, ?)",
}
_AFTER = f"""
INSERT INTO term (concept, text, is_loose) SELECT id, term, min(is_loose) FROM (
    SELECT id, term, 0 AS is_loose FROM concept
    UNION ALL SELECT id, synonym.term, is_loose FROM synonym JOIN concept USING (code)
) WHERE length(term) BETWEEN 1 AND {_LONGEST_TERM} GROUP BY length(term), id, term
ORDER BY length(term), id, term;
CREATE INDEX terms_of ON term (concept);
-- The hierarchy leads through what was passed over.
CREATE TEMP TABLE gap AS SELECT * FROM parent WHERE code NOT IN (SELECT code FROM concept);
CREATE INDEX temp.gaps_of ON gap (code);
INSERT INTO parent WITH RECURSIVE through (code, parent) AS (
    SELECT parent.code, gap.parent FROM parent JOIN gap ON gap.code = parent.parent
    UNION SELECT through.code, gap.parent FROM through JOIN gap ON gap.code = through.parent
) SELECT * FROM through;
INSERT OR IGNORE INTO edge SELECT below.id, above.id FROM parent
    JOIN concept below USING (code) JOIN concept above ON above.code = parent.parent;
CREATE INDEX children_of ON edge (parent);
"""
_LAST = """
INSERT INTO search (search) VALUES ('optimize');
CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab (main, search, row);
INSERT INTO word SELECT term, doc FROM vocabulary;
"""


class Built(NamedTuple):
    version: str  # empty if the files don't say
    concepts: int  # that can be coded to
    terms: int


def build(file: Path, read: Iterable[facts.Fact], on_indexing: Callable[[float], None]) -> Built:
    """`on_indexing` is given the share that is done, once all is read. It may raise to stop it."""
    try:
        with closing(sqlite3.connect(file)) as database:
            database.executescript(_BEFORE)
            version = _insert(database, read)
            on_indexing(0)
            database.executescript(_AFTER)
            [[terms]] = database.execute("SELECT count(*) FROM term")
            _index(database, lambda done: on_indexing(done / terms))
            database.executescript(_LAST)
            _note_alphabet(database)
            [[active]] = database.execute(
                "SELECT count(*) FROM concept WHERE standing = ?", [facts.Standing.ACTIVE]
            )
            database.commit()
    except sqlite3.OperationalError as error:
        raise UserError(f"The terminology can't be stored ({error}).") from error
    if not active:
        raise UserError("The files hold no active concept.")
    return Built(version, active, terms)


def _insert(database: sqlite3.Connection, read: Iterable[facts.Fact]) -> str:
    version = ""
    waiting: dict[type, list[Any]] = {kind: [] for kind in _INSERTS}
    for fact in read:
        if isinstance(fact, facts.Version):
            version = version or fact.name
            continue
        if isinstance(fact, facts.Concept | facts.Synonym) and not fact.term.isprintable():
            fact = fact._replace(term=one_line(fact.term))
        (batch := waiting[type(fact)]).append(fact)
        if len(batch) == _BATCH:
            database.executemany(_INSERTS[type(fact)], batch)
            batch.clear()
    for kind, batch in waiting.items():
        database.executemany(_INSERTS[kind], batch)
    return version


def _index(database: sqlite3.Connection, on_progress: Callable[[int], None]) -> None:
    terms = database.execute("SELECT id, text FROM term")
    while batch := [(id_, words_of(text)) for id_, text in terms.fetchmany(_BATCH)]:
        rows = [(id_, " ".join(words)) for id_, words in batch]
        database.executemany("INSERT INTO search (rowid, words) VALUES (?, ?)", rows)
        on_progress(batch[-1][0])


def _note_alphabet(database: sqlite3.Connection) -> None:
    """The letters that a slip of the finger is mended with."""
    letters: Counter[str] = Counter()
    for (word,) in database.execute("SELECT text FROM word"):
        letters.update(word)
    common = "".join(letter for letter, _ in letters.most_common(_LETTERS) if letter.isalpha())
    database.execute("INSERT INTO alphabet VALUES (?)", [common])
