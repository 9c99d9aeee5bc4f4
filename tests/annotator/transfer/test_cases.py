"""Small invented inputs with their right results, each standing for a kind of input.

Each folder's `input` is loaded with --accepted and exported with --all. Its expected.json may say:

    documents             each text (with LF and no byte-order mark), and its mentions
    unchanged             the exported files equal the input byte for byte
    message               words that the load's report must contain
    contains              strings that some exported file must hold
    lacks                 strings that no exported file's name or content may hold
    not_accepted          words of a document that must not be accepted
    distinct_brat_labels  how many labels are in use, in brat's alphabet, and declared
    or_refused            the input is ambiguous, so a refusal with these words is right too
    others_allowed        the faulty document may load too, flagged
"""

import json
import re
from pathlib import Path

import pytest

from annotator.formats.brat.conf_reader import declared_labels
from annotator.formats.json_lines import RECORD_FILE
from tests.support import files

CASES = sorted((Path(__file__).parent / "cases").iterdir())
REFUSING = (
    "ann-without-text",
    "broken-line",
    "conll-named-txt",
    "offset-past-the-end",
    "label-studio-text-is-a-path",
    "label-studio-unannotated-task",
)
KEYS = {"what", *re.findall(r"(?m)^    (\w+)", __doc__)}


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


def check_documents(expected, documents, said):
    if "documents" in expected:
        others = [document for document in documents if document not in expected["documents"]]
        allowed = others if expected.get("others_allowed") and "flagged" in said.text else []
        assert [x for x in documents if x not in allowed] == expected["documents"]


def check_labels(number, documents, exported):
    labels = {label for document in documents for label, _ in document["mentions"]}
    assert len(labels) == number
    assert all(re.fullmatch(r"[A-Za-z0-9_-]+", label) for label in labels)
    assert labels <= set(declared_labels({"annotation.conf": exported["annotation.conf"]}))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(bench, case):
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    assert set(expected) <= KEYS
    said = bench.run("load", "P", case / "input", "--accepted")
    exported = bench.export("--all")
    names = [name.removesuffix(".txt") for name in exported if name.endswith(".txt")]
    if said.status and "or_refused" in expected:
        assert [word for word in expected["or_refused"] if word not in said.text] == []
        assert names == []
        return
    assert said.status == (case.name in REFUSING), said.text
    documents = [described(exported[f"{name}.txt"], exported[f"{name}.ann"]) for name in names]
    check_documents(expected, documents, said)
    assert [word for word in expected.get("message", ()) if word not in said.text] == []
    contents = "\0".join(exported.values())
    assert [x for x in expected.get("contains", ()) if x not in contents] == []
    assert [x for x in expected.get("lacks", ()) if x in "\0".join([contents, *exported])] == []
    records = [json.loads(line) for line in exported.get(RECORD_FILE, "").split("\n") if line]
    for words in expected.get("not_accepted", ()):
        statuses = {x["status"] for x in records if words in exported[f"{x['name']}.txt"]}
        assert statuses in ({"open"}, {"skipped"}), words
    if "distinct_brat_labels" in expected:
        check_labels(expected["distinct_brat_labels"], documents, exported)
    if expected.get("unchanged"):
        assert files.read(case / "input").items() <= exported.items()
