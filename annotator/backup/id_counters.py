"""The last id that a table has given out, which SQLite and PostgreSQL keep in their own ways."""

from typing import Any

from django.db import connection
from django.db.models import AutoField


def last_id(model: Any) -> int | None:
    if not isinstance(model._meta.pk, AutoField):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _names(model)
            )
        return cursor.fetchone()[0] or None


def set_last_id(model: Any, number: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute(
                "INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, number]
            )
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_names(model), number]
            )


def _names(model: Any) -> list[str]:
    return [model._meta.db_table, model._meta.pk.column]
