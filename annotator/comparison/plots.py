"""A table's plotted rows as a picture, which the page and the HTML file both show."""

import base64
from collections.abc import Iterator
from html import escape
from typing import Any

# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555")
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 748, 44, 214


def plot_of(table: dict[str, Any]) -> str:
    """A data: address, or nothing."""
    rows = [row for row in table["rows"] if row["is_plotted"]]
    if not table["plot"] or not rows:
        return ""
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 244" font-size="12" '
        'font-family="system-ui, sans-serif" fill="#333">'
        '<rect width="760" height="244" rx="8" fill="#fff"/>'
        f"{''.join(_parts(rows, table['columns'][1:], table['plot']))}</svg>"
    )
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _y(value: float) -> float:
    return round(_BOTTOM - (_BOTTOM - _TOP) * value / 100, 1)


def _parts(rows: list[Any], systems: list[str], kind: str) -> Iterator[str]:
    for mark in range(0, 101, 25):
        yield f'<path d="M{_LEFT} {_y(mark)}H{_RIGHT}" stroke="#e0e3e0"/>'
        yield f'<text x="{_LEFT - 8}" y="{_y(mark) + 4}" text-anchor="end">{mark}</text>'
    room = (_RIGHT - _LEFT) / len(rows)
    middles = [_LEFT + room * (at + 0.5) for at in range(len(rows))]
    for x, row in zip(middles, rows, strict=True):
        title = escape(row["title"])
        yield f'<text x="{x:.1f}" y="{_BOTTOM + 19}" text-anchor="middle">{title}</text>'
    width, key = min(0.8 * room / len(systems), 36), _LEFT
    for number, (system, colour) in enumerate(zip(systems, _COLOURS, strict=False)):
        yield f'<rect x="{key}" y="14" width="11" height="11" fill="{colour}"/>'
        yield f'<text x="{key + 16}" y="24">{escape(system)}</text>'
        key += 36 + 7 * len(system)
        values = (row["cells"][number + 1]["value"] for row in rows)
        points = [
            (x, _y(value)) for x, value in zip(middles, values, strict=True) if value is not None
        ]
        if kind == "lines":
            line = " ".join(f"{x:.1f},{y}" for x, y in points)
            yield f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>'
        for x, y in points:
            left = x + width * (number - len(systems) / 2)
            size = f'width="{width - 2:.1f}" height="{_BOTTOM - y + 1:.1f}"'
            bar = f'rect x="{left:.1f}" y="{y - 1:.1f}" {size}'
            dot = f'circle cx="{x:.1f}" cy="{y}" r="3.5"'
            yield f'<{dot if kind == "lines" else bar} fill="{colour}"/>'
