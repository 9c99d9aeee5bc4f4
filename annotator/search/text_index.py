"""The database's index of trigrams, which narrows a search to the documents that may match.

PostgreSQL keeps its own up to date. SQLite's would slow a load by a sixth, so a worker fills it
afterwards, in the order of ids. A search takes every document past the last one in it as a
candidate, so its results never depend on how far that has come.
"""

import time
from collections.abc import Collection

from django.db import connection, transaction
from django.db.models import BooleanField, Func, Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Upper

from annotator.annotations.documents import in_batches
from annotator.corpus.models import Document

_DOCUMENTS = Document._meta.db_table
_IS_INDEXED = "id <= (SELECT last_id FROM finding_indexed)"
_SECONDS = 3  # of a worker's turn


def may_hold_any(pieces: Collection[str]) -> Q:
    """True of each document whose text has one of these runs of letters and digits, in any case."""
    if not pieces or not all(len(x) >= 3 and x.isalnum() for x in pieces):
        return Q()
    if connection.vendor == "postgresql":
        if not all(map(str.isascii, pieces)):  # its locale may know no other letters
            return Q()
        patterns = [f"%{x.upper()}%" for x in pieces]
        any_of = Func(RawSQL("%s", [patterns]), function="ANY", output_field=BooleanField())
        return Q(
            Func(
                Upper("text"), any_of, function="", arg_joiner=" LIKE ", output_field=BooleanField()
            )
        )
    trigrams = (" ".join(f'"{x[at : at + 3]}"' for at in range(len(x) - 2)) for x in pieces)
    candidates = (
        "SELECT rowid FROM finding_trigrams WHERE finding_trigrams MATCH %s "
        f"UNION ALL SELECT id FROM {_DOCUMENTS} WHERE id > (SELECT last_id FROM finding_indexed)"
    )
    return Q(id__in=RawSQL(candidates, [" OR ".join(f"({x})" for x in trigrams)]))


def index_some() -> bool:
    """Add new documents for a few seconds, and say whether those were all."""
    if connection.vendor != "sqlite":
        return True
    new = Document.objects.filter(id__gt=RawSQL("SELECT last_id FROM finding_indexed", []))
    started = time.monotonic()
    for ids in in_batches(new.order_by("id"), most=2000, characters=1_000_000):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO finding_trigrams (rowid, text) SELECT id, text FROM {_DOCUMENTS} "
                "WHERE id > (SELECT last_id FROM finding_indexed) AND id <= %s",
                [ids[-1]],
            )
            cursor.execute("UPDATE finding_indexed SET last_id = max(last_id, %s)", [ids[-1]])
        if time.monotonic() - started > _SECONDS:
            return False
    return True


def unindex(ids: Collection[int]) -> None:
    """Call it in the transaction that deletes these documents, before they go."""
    if connection.vendor != "sqlite":
        return
    listed = ", ".join(f"{pk:d}" for pk in ids)
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO finding_trigrams (finding_trigrams, rowid, text) SELECT 'delete', id, "
            f"text FROM {_DOCUMENTS} WHERE id IN ({listed}) AND {_IS_INDEXED}"
        )
        # A migration that rebuilds the table lets the last ids be given again.
        cursor.execute(
            f"UPDATE finding_indexed SET last_id = coalesce((SELECT id FROM {_DOCUMENTS} "
            f"WHERE {_IS_INDEXED} AND id NOT IN ({listed}) ORDER BY id DESC LIMIT 1), 0)"
        )


def purge() -> None:
    """Rewrite SQLite's index, which otherwise keeps the trigrams of what was deleted."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO finding_trigrams (finding_trigrams) VALUES ('optimize')")
