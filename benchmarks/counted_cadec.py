"""CADEC with all that a table can ask of it, any number of times over.

MedDRA may not be shared, so its codes get an invented hierarchy, in which each PT has a primary and
a secondary SOC. CADEC has no assertions and no links: a ninth of the reactions become negated, and
each is linked to its post's first drug. The drug in a post's name becomes its metadata.
"""

import json
import re
import zlib
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks import corpora
from benchmarks.harness import suture

_CONF = """[entities]\nADR\nDrug\nDisease\nFinding\nSymptom\n[relations]\nCause Arg1:ADR, Arg2:Drug
[attributes]\nAssertion Arg:ADR, Value:present|negated\n"""


def posts(scratch: Path) -> list[dict[str, Any]]:
    folders = [corpora.cadec() / x for x in ("text", "original", "meddra", "sct")]
    suture(home := scratch / "plain", "load", "P", *folders, "--accepted")
    suture(home, "export", "P", out := scratch / "plain.jsonl")
    return list(map(_enriched, map(json.loads, out.read_text().splitlines())))


def _enriched(record: dict[str, Any]) -> dict[str, Any]:
    ann, drugs = record["ann"], [x["id"] for x in record["mentions"] if x["label"] == "Drug"]
    for at, mention in enumerate((x for x in record["mentions"] if x["label"] == "ADR"), start=1):
        is_negated = zlib.crc32(f"{record['name']} {at}".encode()) % 9 == 0
        ann += "" if ann.endswith("\n") else "\n"
        ann += f"A{at}\tAssertion {mention['id']} {'negated' if is_negated else 'present'}\n"
        ann += f"R{at}\tCause Arg1:{mention['id']} Arg2:{drugs[0]}\n" if drugs else ""
    own = {"suture": 1, "name": record["name"], "text": record["text"], "status": "accepted"}
    return own | {"ann": ann, "metadata": {"Drug": record["name"].partition(".")[0]}}


def write_meddra(folder: Path, records: list[dict[str, Any]]) -> None:
    """Three codes in a row share a PT, whose code is the first of them."""
    codes = sorted({x for one in records for x in re.findall(r"MedDRA:([0-9]+)", one["ann"])})
    preferred = {code: codes[at - at % 3] for at, code in enumerate(codes)}

    def paths() -> Iterator[list[object]]:
        for code in sorted(set(preferred.values())):
            first = int(code) % 120
            for hlt, is_primary in (((first + 37) % 120, "N"), (first, "Y")):
                above = [30_000 + hlt, 20_000 + hlt // 2, 10_000 + hlt // 8]
                names = [f"Term {code}", *(f"Group {x}" for x in above)]
                yield [code, *above, *names, "", "", 10_000 + first // 8, is_primary]

    files: dict[str, list[list[object]]] = {
        "llt": [[f"{x}", f"Term {x}", y, *[""] * 6, "Y", ""] for x, y in preferred.items()],
        "pt": [[x, f"Term {x}", *[""] * 9] for x in sorted(set(preferred.values()))],
        "mdhier": list(paths()),
    }
    folder.mkdir()
    for name, rows in files.items():
        (folder / f"{name}.asc").write_text("".join("$".join(map(str, x)) + "$\n" for x in rows))


def load(home: Path, records: list[dict[str, Any]], meddra: Path, documents: int) -> None:
    folder = home.with_name(f"{home.name}-files")
    folder.mkdir()
    (folder / "annotation.conf").write_text(_CONF)
    with (folder / "posts.jsonl").open("w") as file:
        for number, record in zip(range(documents), cycle(records)):
            own = {"name": f"{number}", "text": f"{record['text']}Post p{number}q\n"}
            print(json.dumps(record | own), file=file)
    suture(home, "terminology", "load", "MedDRA", meddra)
    suture(home, "load", "P", folder)
    fill = "from annotator.search.text_index import index_some\nwhile not index_some(): pass"
    suture(home, "shell", "--command", fill)  # as a worker does
