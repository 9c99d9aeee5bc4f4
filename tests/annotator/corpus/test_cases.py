"""Small invented inputs with their right results, each standing for a kind of input.

In expected.json, `documents` has each text (with LF and no byte-order mark) and its mentions;
`unchanged` means byte for byte; `message` lists words of the report.
"""

import json
from pathlib import Path

import pytest

from tests.support import files

CASES = sorted((Path(__file__).parent / "cases").iterdir())
REFUSING = ("ann-without-text", "broken-line", "offset-past-the-end")


def described(text, ann):
    mentions = []
    for line in ann.split("\n"):
        if line.startswith("T"):
            _, span, quote = line.split("\t")
            label, _, offsets = span.partition(" ")
            pieces = [text[slice(*map(int, pair.split()))] for pair in offsets.split(";")]
            assert " ".join(pieces) == quote
            mentions.append([label, quote])
    return {"text": text.removeprefix("\ufeff").replace("\r\n", "\n"), "mentions": mentions}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(bench, case):
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    said = bench.run("load", "P", case / "input", "--accepted")
    exported = bench.export("--all")
    names = [name.removesuffix(".txt") for name in exported if name.endswith(".txt")]
    documents = [described(exported[f"{name}.txt"], exported[f"{name}.ann"]) for name in names]
    assert documents == expected["documents"]
    assert said.status == (case.name in REFUSING)
    assert all(word in said.text for word in expected.get("message", ()))
    if expected.get("unchanged"):
        assert files.read(case / "input").items() <= exported.items()
