"""Tables counted again from exported brat files and a terminology's own files, by none of Suture's
code, and compared with those that the Results page downloads."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.served import Served

Cells = dict[tuple[str, str, str], int]  # by measure, row and column
ALL = "all"


class Finding(NamedTuple):
    document: str
    id: str
    label: str
    codes: list[str]  # each with its terminology
    is_negated: bool
    linked_words: list[str]
    metadata: dict[str, str]


Keys = Callable[[Finding], Iterable[str]]


def findings_in(folder: Path) -> Iterator[Finding]:
    for record in map(json.loads, (folder / "suture-record.jsonl").read_text().splitlines()):
        name = record["name"]
        text = (folder / f"{name}.txt").read_bytes().decode()
        lines = [
            x.split("\t") for x in (folder / f"{name}.ann").read_bytes().decode().split("\n") if x
        ]
        words, said = {}, [(x[0][0], *x[1].split()) for x in lines]
        for id_, about, *_ in (x for x in lines if x[0].startswith("T")):
            spans = sorted((int(a), int(b)) for a, b in re.findall(r"(\d+) (\d+)", about))
            words[id_] = " ".join(" ".join(text[a:b] for a, b in spans).casefold().split())
        for id_, about, *_ in (x for x in lines if x[0] in words):
            yield Finding(
                name,
                id_,
                about.split()[0],
                [x[3] for x in said if x[0] == "N" and x[2] == id_],
                ("A", "Assertion", id_, "negated") in said,
                [words[x[3][5:]] for x in said if x[0] == "R" and x[2] == f"Arg1:{id_}"],
                record["metadata"],
            )


def counted(findings: Iterable[Finding], rows: Keys, columns: Keys) -> Cells:
    members = defaultdict(set)
    for one in (x for x in findings if not x.is_negated):
        for row in (*rows(one), ALL):
            for column in (*columns(one), ALL):
                members["mentions", row, column].add((one.document, one.id))
                members["documents", row, column].add((one.document, ""))
    return {cell: len(some) for cell, some in members.items()}


def downloaded(site: Served, question: dict[str, Any]) -> Cells:
    cells: Cells = {}
    for measure in ("mentions", "documents"):
        asked = question | {"measure": measure, "format": "csv"}
        content = site.send("results/file/", asked).content.decode("utf-8-sig")
        header, *rows = csv.reader(io.StringIO(content))
        columns = [x.casefold().removeprefix("'") for x in header[2:-1]]
        for title, code, *counts in rows:
            row = ALL if title == f"All {measure}" else code.rpartition(":")[2] or title
            for column, count in zip([*columns, ALL], map(int, counts), strict=True):
                cells |= {(measure, row, column): count} if count else {}
    return cells


def by_code(terminology: str, above: Callable[[str], Iterable[str]]) -> Keys:
    def keys(one: Finding) -> Iterator[str]:
        own = [x.rpartition(":")[2] for x in one.codes if x.startswith(f"{terminology}:")]
        for code in own:
            is_none = code == "NO_CONCEPT"
            yield from (
                ["No suitable concept"]
                if is_none
                else above(code) or ["Retired, unknown or elsewhere"]
            )
        yield from [] if own else ["Not coded"]

    return keys


def meddra_level(folder: Path, level: str) -> Callable[[str], list[str]]:
    llt, paths = (
        [x.split("$") for x in (folder / y).read_text().splitlines()]
        for y in ("llt.asc", "mdhier.asc")
    )
    preferred, primary = {x[0]: x[2] for x in llt}, {x[0]: x for x in paths if x[11] == "Y"}
    return lambda code: [primary[preferred[code]][["PT", "HLT", "HLGT", "SOC"].index(level)]]


def ontology_level(file: Path, top: str, level: int) -> Callable[[str], set[str]]:
    """From the top down, where Suture goes up from the codes. Codes have no prefix."""
    children = defaultdict(set)
    for stanza in file.read_text().split("\n[Term]\n")[1:]:
        for parent in re.findall(r"(?m)^is_a: HP:(\d+)", stanza):
            children[parent].add(re.findall(r"id: HP:(\d+)", stanza)[0])

    def below(code: str) -> set[str]:
        return {code}.union(*map(below, children[code]))

    higher, groups = set[str](), {top}
    for _ in range(level):
        higher |= groups
        groups = {x for code in groups for x in children[code]} - higher
    members = {group: below(group) for group in groups}
    return lambda code: {code} if code in higher else {x for x in groups if code in members[x]}
