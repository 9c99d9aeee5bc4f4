"""The demo's documents, from files in which a line's mentions stand indented below it.

== post-001 accepted
I had muscle pain and fatigue.
    ADR: muscle pain
    ADR: muscle … fatigue
"""

import re
from collections.abc import Iterator
from importlib.resources import files

from annotator.formats.brat.ann_reader import check_lines
from annotator.formats.brat.lines import Line, text_bound
from annotator.formats.records import Incoming
from ml.mentions import Fragment

_SOURCES = {"forum.txt": "forum post", "notes.txt": "clinical note"}


def demo_documents() -> Iterator[Incoming]:
    for file_name, kind in _SOURCES.items():
        for block in (
            files(__package__).joinpath(file_name).read_text("utf-8").strip().split("\n\n")
        ):
            heading, *rows = block.split("\n")
            _, name, status = heading.split()
            text, lines = _read_rows(rows)
            document = Incoming(file_name, name, text, metadata={"kind": kind}, status=status)
            document.annotations, _ = check_lines(
                lines, text, where=name, text_name=name, labels=None
            )
            yield document


def _read_rows(rows: list[str]) -> tuple[str, list[Line]]:
    text, line_start = "", 0
    lines: list[Line] = []
    for row in rows:
        if row.startswith("    "):
            label, _, phrase = row.strip().partition(": ")
            fragments = tuple(_only_place(piece, text, line_start) for piece in phrase.split(" … "))
            lines.append(text_bound(f"T{len(lines) + 1}", label, fragments, text))
        else:
            line_start = len(text)
            text += f"{row}\n"
    return text, lines


def _only_place(words: str, text: str, start: int) -> Fragment:
    [found] = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)").finditer(text, start)
    return found.span()
