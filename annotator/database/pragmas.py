"""SQLite's settings, changed for one piece of work."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def pragmas(**wanted: int) -> Iterator[None]:
    """Other settings for this connection meanwhile, if it is SQLite's."""

    def apply(name: str, value: int) -> int:
        with connection.cursor() as cursor:
            usual: int = cursor.execute(f"PRAGMA {name}").fetchone()[0]
            cursor.execute(f"PRAGMA {name}={value}")
        return usual

    is_sqlite = connection.vendor == "sqlite"
    before = {name: apply(name, value) for name, value in wanted.items() if is_sqlite}
    try:
        yield
    finally:
        for name, value in before.items():
            apply(name, value)
