"""The demo's documents, from files in which a line's mentions stand indented below it.

== post-001 accepted
I had muscle pain and fatigue.
    ADR: muscle pain
    ADR: muscle … fatigue
"""

import re
from collections.abc import Iterator
from importlib.resources import files

from annotator.formats.records import Annotations, FileMention, Incoming
from ml.mentions import Fragment

_SOURCES = {"forum.txt": "forum post", "notes.txt": "clinical note"}


def demo_documents() -> Iterator[Incoming]:
    for file_name, kind in _SOURCES.items():
        for block in (
            files(__package__).joinpath(file_name).read_text("utf-8").strip().split("\n\n")
        ):
            heading, *rows = block.split("\n")
            _, name, status = heading.split()
            text, mentions = _read_rows(rows)
            document = Incoming(file_name, name, text, metadata={"kind": kind}, status=status)
            document.annotations = Annotations("", mentions, set(), next_number=len(mentions) + 1)
            yield document


def _read_rows(rows: list[str]) -> tuple[str, list[FileMention]]:
    text, line_start = "", 0
    mentions: list[FileMention] = []
    for row in rows:
        if row.startswith("    "):
            label, _, phrase = row.strip().partition(": ")
            fragments = tuple(_only_place(piece, text, line_start) for piece in phrase.split(" … "))
            mentions.append(FileMention(f"T{len(mentions) + 1}", label, fragments))
        else:
            line_start = len(text)
            text += f"{row}\n"
    return text, mentions


def _only_place(words: str, text: str, start: int) -> Fragment:
    [found] = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)").finditer(text, start)
    return found.span()
