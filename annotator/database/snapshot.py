"""Reading the database as it is at one moment, while people go on writing."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections

from annotator.database.pragmas import pragmas

T = TypeVar("T")


@contextmanager
def snapshot() -> Iterator[None]:
    """All queries within see the moment of the first one. None of them may write."""
    # Django's own transaction would keep SQLite's writers out.
    how = (
        "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ READ ONLY"
    )
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {how}")
        try:
            yield
        finally:
            with suppress(Error):  # a fault may have ended it already
                cursor.execute("ROLLBACK")
            empty_log()


def on_own_connection(pieces: Iterable[T]) -> Generator[T, None, None]:
    """Iterate with a database connection that nothing else uses.

    A download can so keep its snapshot open, while its request writes to the audit log.
    """
    rest = iter(pieces)
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own:
        try:
            while True:
                with _as_default(own):
                    try:
                        piece = next(rest)
                    except StopIteration:
                        return
                yield piece
        finally:
            if isinstance(rest, Generator):
                with _as_default(own):
                    rest.close()


def empty_log(wait_ms: int = 100) -> None:
    """Rid SQLite's write-ahead log of old pages, which may hold text that has been deleted.

    That can't be done while a snapshot is open, so the end of each one does it again. Writers wait
    for as long as this does.
    """
    if connection.vendor == "sqlite":
        with suppress(Error), pragmas(busy_timeout=wait_ms), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def _as_default(own: Any) -> Iterator[None]:
    usual, connections[DEFAULT_DB_ALIAS] = connections[DEFAULT_DB_ALIAS], own
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = usual
