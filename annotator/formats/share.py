"""The disorder mentions of ShARe 2013 and 2014, as brat's lines.

note.txt||Disease_Disorder||C0015672||0||6||16||23
note.txt|0-6,16-23|C0015672|no|null|…
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from annotator.formats.brat.lines import as_text, text_bound
from annotator.formats.records import NO_CONCEPT_TERM, FormatError, Remark
from ml.mentions import NO_CONCEPT, Fragments

_2013 = re.compile(
    r"[^|]+\|\|\s*(?P<label>\w+)\s*\|\|(?P<code>[^|]*)(?P<offsets>(?:\|\|\s*\d{1,9}\s*)+)\|*\s*"
)
_2014 = re.compile(
    r"[^|]+\|(?P<offsets>[\d\s,]*\d\s*-\s*\d[\d\s,-]*)\|(?P<code>[^|]*)(?P<rest>\|.*)?"
)
_LABEL = "Disease_Disorder"


def is_share(first_line: str) -> bool:
    found = _2013.fullmatch(first_line) or _2014.fullmatch(first_line)
    return bool(found and re.search(rf"(?i)\|\s*(C\d{{7}}|CUI-less|{_LABEL})\b", first_line))


class _Line(NamedTuple):
    number: int
    label: str
    codes: list[str]
    fragments: Fragments
    has_attributes: bool


def share_as_ann(lines: list[str], text: str, where: str) -> tuple[str, list[Remark]]:
    """Nothing in the file is quoted, so only the edges of words tell whether its offsets hold."""
    read, remarks = _fitted(list(_parsed(lines, where)), text, where)
    ann, numbers = [], count(1)
    for mention, (number, label, codes, fragments, _) in enumerate(read, start=1):
        for start, end in fragments:
            if not start < end <= len(text) or not text[start:end].strip():
                cause = f"{start} to {end} covers no words of the note's {len(text)} characters."
                raise FormatError(where, f"{cause} Was the note changed?", number)
        if not _at_edges(fragments, text):
            cause = f"T{mention} begins or ends inside a word, or on a blank."
            remarks.append(Remark("flagged", f"{where}, line {number}", cause))
        ann.append(as_text([text_bound(f"T{mention}", label, fragments, text)]))
        for code in codes:
            named = f"{NO_CONCEPT}\t{NO_CONCEPT_TERM}" if "-" in code else f"{code.upper()}\t"
            ann.append(f"N{next(numbers)}\tReference T{mention} UMLS:{named}\n")
    if any(line.has_attributes for line in read):
        remarks.append(Remark("loaded", where, "Its attributes are not read."))
    return "".join(ann), remarks


def _parsed(lines: list[str], where: str) -> Iterator[_Line]:
    notes = set()
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        found = _2013.fullmatch(line) or _2014.fullmatch(line)
        offsets = [int(x[:10]) for x in re.findall(r"\d+", found["offsets"])] if found else []
        if not found or len(offsets) % 2:
            raise FormatError(
                where, "It is not a note's name, a code and pairs of offsets.", number
            )
        notes.add(line.partition("|")[0].strip().casefold())
        if len(notes) > 1:
            raise FormatError(where, "It is of another note. Give each note a file.", number)
        fields, codes = found.groupdict(), re.findall(r"(?i)C\d{7}|CUI-less", found["code"])
        fragments = tuple(zip(offsets[::2], offsets[1::2], strict=True))
        yield _Line(number, fields.get("label", _LABEL), codes, fragments, bool(fields.get("rest")))


def _fitted(lines: list[_Line], text: str, where: str) -> tuple[list[_Line], list[Remark]]:
    """A note may have gained a byte-order mark or CRLF since. They move only if all then fit."""
    if all(_at_edges(line.fragments, text) for line in lines):
        return lines, []
    for gained in ("^\ufeff", "^\ufeff|\r(?=\n)"):
        added = {found.start() for found in re.finditer(gained, text)}
        places = [at for at in range(len(text)) if at not in added]
        with suppress(IndexError):
            moved = [
                x._replace(fragments=tuple((places[s], places[e - 1] + 1) for s, e in x.fragments))
                for x in lines
            ]
            if all(_at_edges(line.fragments, text) for line in moved):
                cause = "Offsets were moved, because the note has gained a byte-order mark or CRLF."
                return moved, [Remark("repaired", where, cause)]
    return lines, []


def _at_edges(fragments: Fragments, text: str) -> bool:
    return all(
        0 < len(text[start:end].strip(" \t\r\n\ufeff")) == end - start
        and not any(0 < at < len(text) and text[at - 1 : at + 1].isalpha() for at in (start, end))
        for start, end in fragments
    )
