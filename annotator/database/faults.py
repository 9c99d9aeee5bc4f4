"""Telling a full, read-only or damaged disk from other faults, and reading on despite one."""

import errno
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connection

_PROBE_BYTES = 256 * 1024  # more than an edit needs
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_NO_RIGHT = (errno.EROFS, errno.EACCES, errno.EPERM)
_SQLITE_UNWRITABLE = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)
_FULL = "Nothing can be saved, because the disk of Suture’s data is full."
_READ_ONLY = "Nothing can be saved, because Suture’s data is read-only."
_SQLITE = {sqlite3.SQLITE_FULL: _FULL, sqlite3.SQLITE_READONLY: _READ_ONLY}
_POSTGRESQL = {"53100": _FULL, "25006": _READ_ONLY}  # by SQLSTATE


def home_fault() -> str | None:
    """Why the data folder can't be written to now, if it can't."""
    try:
        with tempfile.TemporaryFile(dir=settings.SUTURE_HOME) as probe:
            probe.write(os.urandom(_PROBE_BYTES))  # a disk may compress zeros to nothing
    except OSError as error:
        if error.errno in _NO_RIGHT:
            return _READ_ONLY
        if error.errno in _NO_ROOM:
            return _FULL
        return f"Suture’s data folder can't be written to ({error.strerror})."
    return None


def read_only_fault() -> str | None:
    """Unlike a full disk, this is not worth waiting out."""
    return _READ_ONLY if home_fault() == _READ_ONLY else None


def why_unwritable() -> str | None:
    """Why the database would take no edit now, as far as that shows without making one."""
    if connection.vendor == "sqlite":
        return home_fault()
    with connection.cursor() as cursor:
        cursor.execute("SHOW transaction_read_only")
        return _READ_ONLY if cursor.fetchone()[0] == "on" else None


def storage_fault(error: BaseException) -> str | None:
    """The cause in a sentence, if the error comes from the disk of the data."""
    return damage_in(error) or write_fault(error)


def damage_in(error: BaseException) -> str | None:
    # Python's driver says this, with no code, of bytes that Suture never stores. It quotes them.
    is_garbled = isinstance(error, Error) and str(error).startswith("Could not decode to UTF-8")
    if is_garbled or sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return "The database is damaged. Restore a backup, with `suture restore FILE --replace`."
    if _sqlstate(error) in ("XX001", "XX002"):
        return "The database is damaged. Restore a backup into a new, empty database."
    return None


def write_fault(error: BaseException) -> str | None:
    if isinstance(error, OSError):
        return home_fault() if error.errno in (*_NO_ROOM, *_NO_RIGHT) else None
    if (code := sqlite_code(error)) in _SQLITE_UNWRITABLE:
        return home_fault() or _SQLITE.get(code)
    return _POSTGRESQL.get(_sqlstate(error))


@contextmanager
def unless_unwritable() -> Iterator[None]:
    """Leave out a write that is only bookkeeping, if the disk takes none.

    Within a transaction it is part of a change, and fails with that.
    """
    try:
        yield
    except Error as error:
        if connection.in_atomic_block or not write_fault(error):
            raise


def sqlite_code(error: BaseException) -> int:
    """SQLite's primary result code, also from behind Django's error. 0 for any other error."""
    code: int = getattr(_of_the_driver(error), "sqlite_errorcode", 0)
    return code & 0xFF


def _sqlstate(error: BaseException) -> str:
    return getattr(_of_the_driver(error), "sqlstate", None) or ""


def _of_the_driver(error: BaseException) -> BaseException:
    while isinstance(error, Error) and error.__cause__:
        error = error.__cause__
    return error
