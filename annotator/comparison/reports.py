"""A finished comparison for the page, a terminal and its two files. None quotes a document."""

import textwrap
from collections.abc import Iterator
from typing import Any

from django.template.loader import render_to_string

from annotator.comparison.models import Comparison
from annotator.comparison.plots import plot_of
from annotator.formats.spreadsheets import csv_content

FILES = {"csv": "text/csv; charset=utf-8", "html": "text/html; charset=utf-8"}


def tables_of(comparison: Comparison) -> list[dict[str, Any]]:
    def shown(cell: dict[str, Any]) -> dict[str, Any]:
        value = cell["value"]
        # A score of 0 has its misses to show. A count of 0 has nothing.
        has_examples = bool(cell["examples"]) and value is not None and repr(value) != "0"
        return {"text": _text(value), "has_examples": has_examples}

    return [
        table
        | {"plot": plot_of(table)}
        | {"rows": [row | {"cells": list(map(shown, row["cells"]))} for row in table["rows"]]}
        for table in comparison.tables
    ]


def as_file(comparison: Comparison, kind: str) -> Iterator[bytes]:
    if kind == "html":
        shown = {"comparison": comparison, "tables": tables_of(comparison)}
        return iter([render_to_string("comparison/report.html", shown).encode()])
    rows = (
        [table["title"], table["scoring"], row["title"], column, _number(cell["value"])]
        for table in comparison.tables
        for row in table["rows"]
        for column, cell in zip(table["columns"], row["cells"], strict=True)
        if cell["value"] != ""
    )
    about = ["How it was run", "", "", "", comparison.summary]
    return csv_content(["table", "scoring", "row", "column", "value"], [*rows, about])


def as_lines(comparison: Comparison, *, relaxed: bool) -> Iterator[str]:
    yield from textwrap.wrap(comparison.summary, 100, break_on_hyphens=False)
    for table in tables_of(comparison):
        if table["scoring"] != ("strict" if relaxed else "relaxed"):
            grid = [["", *table["columns"]]]
            grid += [[row["title"], *(x["text"] for x in row["cells"])] for row in table["rows"]]
            first, *widths = (max(map(len, column)) for column in zip(*grid, strict=True))
            yield from ("", table["title"], *textwrap.wrap(table["note"], 100))
            for title, *cells in grid:
                yield "  ".join([title.ljust(first), *map(str.rjust, cells, widths)]).rstrip()


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:z.1f}"
    return f"{value:,}" if isinstance(value, int) else "–" if value is None else str(value)


def _number(value: Any) -> Any:
    return round(value, 2) if isinstance(value, float) else "" if value is None else value
