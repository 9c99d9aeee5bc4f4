"""Inserting rows. It is several times quicker than `bulk_create`, which makes objects."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[str | int | float | None]]
) -> None:
    """Values go in as they are: give JSON as its text, and every column that can't be null."""
    with connection.cursor() as cursor:
        cursor.executemany(_statement(model, columns), list(rows))


def insert_row(model: type[Model], **values: Any) -> None:
    """For the rows of every edit, whose ids nobody needs. Values are as a model has them."""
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
