"""Plain SQL for the rows of a load, and for those that every edit reads and writes.

Building a query takes Django's ORM longer than the database takes to answer it, and `bulk_create`
makes an object of every row.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model
from django.db.models.expressions import RawSQL

M = TypeVar("M", bound=Model)


def select_rows(model: type[M], column: str, value: int | str, *, lock: bool = False) -> list[M]:
    """Load the objects whose column has this value, and with `lock` hold them for an update."""
    ending = " FOR UPDATE" if lock and connection.features.has_select_for_update else ""
    query = f"SELECT * FROM {model._meta.db_table} WHERE {column} = %s{ending}"
    return list(model._default_manager.raw(query, [value]))


def select_column(model: type[Model], wanted: str, column: str, value: int) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {wanted} FROM {model._meta.db_table} WHERE {column} = %s", [value])
        return [row[0] for row in cursor.fetchall()]


def listed(values: Iterable[str | int], kind: str = "text") -> RawSQL:
    """For an `__in` with more values than a query can have parameters."""
    if connection.vendor == "postgresql":
        return RawSQL(f"SELECT unnest(%s::{kind}[])", [list(values)])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(values))])


def update_row(row: Model) -> None:
    """As `save` does with an object that is stored already."""
    fields = [field for field in row._meta.concrete_fields if not field.primary_key]
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    columns = ", ".join(f"{connection.ops.quote_name(field.attname)} = %s" for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", [*values, row.pk]
        )


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[str | int | float | None]]
) -> None:
    """Values go in as they are: give JSON as its text, and every column that can't be null."""
    with connection.cursor() as cursor:
        cursor.executemany(_statement(model, columns), list(rows))


def insert_row(model: type[Model], **values: Any) -> None:
    """Insert a row whose id nobody needs. Values are as a model has them."""
    fields: list[Any] = [model._meta.get_field(name) for name in values]
    row = [field.get_db_prep_save(values[field.attname], connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(_statement(model, list(values)), row)


def _statement(model: type[Model], columns: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
