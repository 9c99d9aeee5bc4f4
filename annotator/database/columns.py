"""A query's rows as columns. The database joins each into one string, which is several times
quicker to hand over than a million rows."""

import json
from typing import Any

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import F, QuerySet
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


def number_columns(rows: QuerySet[Any], *names: str) -> list[Numbers]:
    """None of these fields may be null."""
    return list(map(_numbers, _joined(rows, names, has_text=False)))


def text_by_number(rows: QuerySet[Any], number: str, text: str) -> tuple[Numbers, list[str]]:
    numbers, texts = _joined(rows, (number, text), has_text=True)
    return _numbers(numbers), json.loads(texts or "[]")


def _numbers(joined: str | None) -> Numbers:
    return np.fromstring(joined or "", np.int64, sep=",")


def _joined(rows: QuerySet[Any], names: tuple[str, ...], *, has_text: bool) -> list[str | None]:
    aliases = {f"c{at}": F(name) for at, name in enumerate(names)}
    try:
        query, parameters = rows.order_by().values(**aliases).query.sql_with_params()
    except EmptyResultSet:
        return [None] * len(names)
    of_numbers, of_texts = "group_concat({})", "json_group_array({})"
    if connection.vendor == "postgresql":
        of_numbers, of_texts = "string_agg({}::text, ',')", "json_agg({})::text"
    kinds = [of_numbers] * (len(names) - 1) + [of_texts if has_text else of_numbers]
    wanted = ", ".join(kind.format(alias) for kind, alias in zip(kinds, aliases, strict=True))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {wanted} FROM ({query}) AS found", parameters)
        return list(cursor.fetchone())
