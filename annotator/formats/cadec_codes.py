"""CADEC's folders sct/ and meddra/, whose .ann files give the codes of the mentions in original/.

    TT9⇥67849003 | Excruciating pain | + 161891005 | Backache |  140 159⇥crippling back pain
    TT1⇥10033386 17 47⇥calf of left leg began to burn

They become brat's normalisation lines on the mentions with the same offsets.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from annotator.formats.brat.lines import next_number, parse
from annotator.formats.plain_text import read_text
from annotator.formats.records import NO_CONCEPT_TERM, FormatError, Remark
from annotator.formats.sources import Entry
from ml.mentions import NO_CONCEPT, Fragments

SYSTEMS = {"sct": "SNOMED_CT", "meddra": "MedDRA"}
_CODE_PAGE = "cp1252"  # of the one file in the corpus that is not ASCII
_START = re.compile(rb"\W*TT\d+\s")
_OFFSETS = r"\d{1,7} +\d{1,7}"
_LINE = re.compile(rf"T(T\d+)\s+(.*?)[\s|]+({_OFFSETS}(?:; *{_OFFSETS})*)(?:(?:\t| {{2,}}).*| *)")
_CODE = re.compile(r"(\d{6,18}|CONCEPT_LESS)(?:\s*\|([^|]*)\|?)?")


class Coded(NamedTuple):
    line: int
    id: str  # of the mention, as a rule
    fragments: Fragments
    codes: list[tuple[str, str]]  # each with its term, which may be empty


def system_of(entry: Entry) -> str | None:
    return SYSTEMS.get(entry.where.lower().rpartition("/")[0].rpartition("/")[2])


def set_apart(anns: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Ordinary .ann files, and those of codes. A folder's name alone does not make it CADEC's."""

    def begins_so(entry: Entry) -> bool:
        try:
            with entry.open() as file:
                return bool(_START.match(file.read(40)))
        except FormatError:
            return False

    systems: set[str] = set()
    for entry in anns:
        if (system := system_of(entry)) and system not in systems and begins_so(entry):
            systems.add(system)
    if not systems:
        return list(anns), []
    ordinary = [entry for entry in anns if system_of(entry) not in systems]
    return ordinary, [entry for entry in anns if system_of(entry) in systems]


def read_codes(content: str, where: str) -> Iterator[Coded | Remark]:
    for number, line in enumerate(re.split("\r*\n|\r", content.lstrip("\ufeff")), start=1):
        found = _LINE.fullmatch(line)
        if found and (codes := _CODE.findall(found[2])):
            offsets = [int(offset) for offset in re.findall(r"\d+", found[3])]
            named = [
                (NO_CONCEPT, NO_CONCEPT_TERM)
                if code == "CONCEPT_LESS"
                else (code, " ".join(term.split()))
                for code, term in codes
            ]
            yield Coded(
                number, found[1], tuple(zip(offsets[::2], offsets[1::2], strict=True)), named
            )
        elif line.strip():
            cause = "It is not an id, codes and offsets, so it gives no code."
            yield Remark("flagged", f"{where}, line {number}", cause)


def with_codes(ann: str, where: str, files: Sequence[Entry]) -> tuple[str, list[Remark]]:
    lines = parse(ann, where)
    mentions = {line.id: sorted(line.fragments) for line in lines if line.kind == "T"}
    numbers, added, remarks = count(next_number(lines, "N")), [], []
    for entry in sorted(files, key=lambda entry: str(system_of(entry))):
        for coded in read_codes(read_text(entry, like=_CODE_PAGE)[0], entry.where):
            if isinstance(coded, Remark):
                remarks.append(coded)
                continue
            same = [id_ for id_, own in mentions.items() if own == sorted(coded.fragments)]
            if not same:
                cause = "No mention has its offsets, so its code is left out."
                remarks.append(Remark("flagged", f"{entry.where}, line {coded.line}", cause))
            for id_ in [coded.id] if coded.id in same else same[:1]:
                added += [
                    f"N{next(numbers)}\tReference {id_} {system_of(entry)}:{code}\t{term}\n"
                    for code, term in coded.codes
                ]
    end = "\n" if added and ann and not ann.endswith(("\n", "\r")) else ""
    return ann + end + "".join(added), remarks
