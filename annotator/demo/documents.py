"""The demo's documents, from files in which a line's mentions stand indented below it.

== post-001 accepted | Suspect drug: atorvastatin
On atorvastatin I had muscle pain and fatigue, but no rash.
    Drug: atorvastatin
    ADR: muscle pain | Caused by: atorvastatin | Severity: mild
    ADR: muscle … fatigue | Caused by: Suspect drug
    ADR: rash | Assertion: negated

The heading has the document's fields. A finding is present unless it says otherwise.
"""

import re
from collections.abc import Iterator
from importlib.resources import files

from annotator.formats.records import Annotations, Detail, FileMention, Incoming
from ml.mentions import Fragment

_SOURCES = {"forum.txt": "forum post", "notes.txt": "clinical note"}
_LINKS = ("Caused by", "Treated with")
_FIELD = "Suspect drug"


def demo_documents() -> Iterator[Incoming]:
    for file_name, kind in _SOURCES.items():
        for block in (
            files(__package__).joinpath(file_name).read_text("utf-8").strip().split("\n\n")
        ):
            heading, *rows = block.split("\n")
            title, fields = _with_pairs(heading)
            _, name, status = title.split()
            text, mentions, details = _read_rows(rows)
            details += [Detail("field", "", field, "", value) for field, value in fields]
            document = Incoming(file_name, name, text, metadata={"kind": kind}, status=status)
            document.annotations = Annotations(
                "", mentions, set(), next_number=len(mentions) + 1, details=details
            )
            yield document


def _with_pairs(row: str) -> tuple[str, list[list[str]]]:
    first, *pairs = row.strip().split(" | ")
    return first, [pair.split(": ") for pair in pairs]


def _read_rows(rows: list[str]) -> tuple[str, list[FileMention], list[Detail]]:
    text, line_start = "", 0
    mentions: list[FileMention] = []
    ids, said = {}, []
    for row in rows:
        if row.startswith("    "):
            mention, pairs = _with_pairs(row)
            label, _, phrase = mention.partition(": ")
            fragments = tuple(_only_place(piece, text, line_start) for piece in phrase.split(" … "))
            ids[phrase] = id_ = f"T{len(mentions) + 1}"
            mentions.append(FileMention(id_, label, fragments))
            if label != "Drug" and all(name != "Assertion" for name, _ in pairs):
                pairs.append(["Assertion", "present"])
            said += [(id_, name, value) for name, value in pairs]
        else:
            line_start = len(text)
            text += f"{row}\n"
    return text, mentions, [_detail(id_, name, value, ids) for id_, name, value in said]


def _detail(mention: str, name: str, value: str, ids: dict[str, str]) -> Detail:
    if name not in _LINKS:
        return Detail("attribute", mention, name, "", value)
    if value == _FIELD:
        return Detail("field_link", mention, name, "", value)
    return Detail("relation", mention, name, ids[value], "")


def _only_place(words: str, text: str, start: int) -> Fragment:
    [found] = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)").finditer(text, start)
    return found.span()
