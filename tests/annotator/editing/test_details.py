"""Attributes, notes, relations and questions, from the API to the exported files."""

import csv
import io
import json

import pytest

from tests.support.project import add, detail, remove, set_status

TEXT = "stopped aspirin after a rash"
ANN = (
    "T1\tStop 0 7\tstopped\nT2\tDrug 8 15\taspirin\nT3\tADR 24 28\trash\n"
    "E1\tStop:T1 Theme:T2\nA4\tNegated E1\nA5\tSeverity T3 mild\n"
    "R1\tCauses Cause:T2 Effect:T3\n#1\tAnnotatorNotes T3\ton the arm\n"
    "N1\tReference T2 RxNorm:1191\taspirin\n"
)


@pytest.fixture
def exported(bench):
    bench.load({"d.txt": TEXT, "d.ann": ANN}, "--accepted")
    return lambda: bench.export()["d.ann"]


def test_what_came_from_brat_is_shown_on_its_mentions(bench, exported):
    document = bench.document("d")
    assert [tuple(x.values())[:5] for x in document["details"]] == [
        ("event", "T1", "", "", ""),
        ("argument", "T1", "Theme", "T2", ""),
        ("attribute", "T1", "Negated", "", ""),
        ("attribute", "T3", "Severity", "", "mild"),
        ("relation", "T2", "Causes", "T3", ""),
        ("note", "T3", "AnnotatorNotes", "", "on the arm"),
        ("code", "T2", "RxNorm:1191", "", "aspirin"),
    ]


def test_only_the_lines_concerned_change_and_undoing_restores_the_bytes(bench, exported):
    bench.edit(
        "d",
        detail("attribute", "T3", "Severity", "severe"),
        detail("attribute", "T1", "Negated", None),
    )
    assert exported() == ANN.replace("mild", "severe").replace("A4\tNegated E1\n", "")
    bench.edit(
        "d", detail("attribute", "T3", "Severity", "mild"), detail("attribute", "T1", "Negated", "")
    )
    assert exported() == ANN


def test_new_lines_take_free_ids_the_files_roles_and_a_triggers_event(bench, exported):
    bench.edit(
        "d",
        detail("relation", "T3", "Causes", "", other="T1"),
        detail("attribute", "T2", "Negated", ""),
        detail("attribute", "T3", "Negated", ""),
        detail("note", "T1", "", "two\r\nlines\tand a tab"),
        detail("question", "T1", "", "Stopped for good?"),
    )
    assert exported().removeprefix(ANN).splitlines() == [
        "R2\tCauses Cause:T3 Effect:E1",
        "A6\tNegated T2",
        "A7\tNegated T3",
        "#2\tAnnotatorNotes E1\ttwo lines and a tab",
    ]
    bench.edit("d", detail("attribute", "T2", "Negated", None))
    assert "A7\tNegated T3\n" in exported()
    assert bench.load(bench.export()).status == 0


def test_details_go_with_their_mention_and_come_back_with_it(bench, exported):
    bench.edit("d", detail("relation", "T3", "After", "", other="T2"))
    whole = exported()
    bench.edit("d", remove("T3"))
    assert "T3" not in exported()
    bench.edit("d", add("T3", "ADR", (24, 28)))
    assert exported() == whole


def test_the_other_formats_have_them_too(bench, exported):
    bench.edit("d", detail("attribute", "T3", "Negated", ""), detail("question", "T2", "", "Why?"))
    table = bench.export("--format", "csv")["mentions.csv"]
    rash = list(csv.DictReader(io.StringIO(table)))[-1]
    assert (rash["attributes"], rash["note"]) == ("Severity=mild; Negated", "on the arm")
    record = json.loads(bench.export("--format", "jsonl")["documents.jsonl"])
    assert (record["ann"], record["mentions"][1]["question"]) == (exported(), "Why?")
    bench.load(bench.export("--format", "jsonl"), project="Q")
    assert json.loads(bench.export("--format", "jsonl", project="Q")["documents.jsonl"]) == record
    assert bench.load({"a.jsonl": json.dumps(record).replace('"Why?"', "3")}, project="R").status


def test_a_usual_attribute_is_declared_with_all_its_values(bench, exported):
    assert "Severity\tArg:<ANY>, Value:mild|moderate|severe\n" in bench.export()["annotation.conf"]


@pytest.mark.parametrize(
    "operation",
    [
        detail("attribute", "T9", "Negated", ""),
        detail("attribute", "T1", "Two words", ""),
        detail("relation", "T1", "After", ""),
        detail("relation", "T1", "After", "", other="T9"),
    ],
)
def test_a_detail_that_would_break_the_ann_is_refused(bench, exported, operation):
    bench.edit("d", operation, expect=400)
    assert exported() == ANN


def test_a_skips_reason_is_listed_until_the_document_is_reopened(bench, exported):
    bench.edit("d", set_status("skipped") | {"reason": "In Welsh"})
    assert bench.get("documents/")["results"][0]["skip_reason"] == "In Welsh"
    bench.edit("d", set_status("open"))
    assert bench.document("d")["skip_reason"] == ""
