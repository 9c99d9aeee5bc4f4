"""With --accepted, a document without mentions is a true negative only if someone finished it."""

import json

import pytest

from annotator.errors import UserError
from tests.annotator.transfer.test_load import PAIR, statuses

SPAN = {"start": 2, "end": 6, "text": "rash", "labels": ["ADR"]}
MARKED = {"id": "a", "type": "labels", "value": SPAN}
CHOICE = {"id": "c", "type": "choices", "value": {"choices": ["Legible"]}}
UNREADABLE = {"id": "h", "value": {"start": "/p[1]", "startOffset": 2, "hypertextlabels": ["ADR"]}}


def doccano(marks):
    """A member's file, with a span in each text that has an x."""
    records = (
        {"id": n, "text": f"A rash, day {n}", "label": [[2, 6, "ADR"]] if mark == "x" else []}
        for n, mark in enumerate(marks)
    )
    return "".join(f"{json.dumps(record)}\n" for record in records)


def outcomes(bench):
    """By id: x is accepted with mentions, - a true negative, and o open."""
    found = sorted(bench.get("documents/")["results"], key=lambda document: int(document["name"]))
    return "".join("o" if x["status"] == "open" else "x" if x["mentions"] else "-" for x in found)


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (["..."], "ooo"),
        (["x.x."], "x-x-"),
        (["x.x....."], "xoxooooo"),
        (["x....x"], "xoooox"),
        (["...", "x.x"], "x-x"),
        (["x.x", "..."], "x-x"),
        (["x..", "..x"], "xox"),
    ],
    ids=["idle", "done", "stopped", "jumped", "idle first", "idle last", "work shared out"],
)
def test_doccanos_empty_records(bench, members, expected):
    said = bench.load(
        {f"{n}.jsonl": doccano(marks) for n, marks in enumerate(members)}, "--accepted"
    )
    assert (said.status, outcomes(bench)) == (0, expected)
    assert f"Loaded {len(expected)} documents" in said.text
    assert ("stay open" in said.text) == ("o" in expected)


def test_all_read_finishes_every_empty_record(bench):
    bench.load({"a.jsonl": doccano("x....x..")}, "--accepted", "--all-read")
    assert outcomes(bench) == "x----x--"


def test_an_idle_members_file_leaves_room_for_a_later_one(bench):
    bench.load({"admin.jsonl": doccano("..")}, "--accepted")
    bench.load({"reader.jsonl": doccano("x.")}, "--accepted")
    assert outcomes(bench) == "x-"


def test_the_spans_may_be_in_another_members_broken_line(bench):
    bench.load({"a.jsonl": doccano("x."), "b.jsonl": doccano("xx")[:-5]}, "--accepted")
    assert outcomes(bench) == "xo"


def test_two_files_of_one_name_are_judged_apart(bench, tmp_path):
    paths = [tmp_path / name / "all.jsonl" for name in "ab"]
    for path, marks in zip(paths, ("x.", ".."), strict=True):
        path.parent.mkdir()
        path.write_text(doccano(marks))
    bench.run("load", "P", *paths, "--accepted")
    assert outcomes(bench) == "x-"


def task(*results, **more):
    annotations = [{"result": result} for result in results]
    return {"id": 1, "data": {"text": "A rash and an itch"}, "annotations": annotations} | more


def flat(**more):
    return {"id": 1, "text": "A rash and an itch", "annotation_id": 5} | more


@pytest.mark.parametrize(
    ("record", "expected", "words"),
    [
        pytest.param(task([]), "-", "true negatives: 1", id="finished"),
        pytest.param(task(), "o", "", id="undone"),
        pytest.param(task(annotations=[{"result": [], "was_cancelled": True}]), "o", "cancelled"),
        pytest.param(task(annotations=[{"result": [], "skipped": True}]), "o", "cancelled"),
        pytest.param(task(annotations=[7]), "o", "can't be read", id="only an id"),
        pytest.param(task(None), "o", "can't be read", id="no result"),
        pytest.param(task([UNREADABLE]), "o", "can't be read", id="unreadable"),
        pytest.param(task([MARKED, UNREADABLE]), "o", "can't be read", id="partly unreadable"),
        pytest.param(task([CHOICE]), "o", "no span at all", id="only classified"),
        pytest.param(task([MARKED], []), "o", "marks nothing", id="disputed"),
        pytest.param(
            task([MARKED, CHOICE | {"value": {"start": 2, "end": 6, "choices": ["Absent"]}}]),
            *("x", ""),
            id="a choice on a span",
        ),
        pytest.param(flat(), "-", "true negatives: 1", id="flat finished"),
        pytest.param(flat(annotation_id=None), "o", "", id="flat undone"),
        pytest.param(flat(ner=[UNREADABLE["value"]]), "o", "can't be read", id="flat unreadable"),
        pytest.param(flat(label=json.dumps([SPAN])), "o", "can't be read", id="flat in a string"),
        pytest.param(flat(quality="Legible"), "o", "no span at all", id="flat classified"),
    ],
)
def test_label_studios_tasks(bench, record, expected, words):
    said = bench.load({"p.json": json.dumps([record])}, "--accepted")
    assert (outcomes(bench), words in said.text) == (expected, True)


def test_a_task_with_only_a_choice_is_finished_where_others_have_spans(bench):
    bench.load({"p.json": json.dumps([task([MARKED]), task([CHOICE], id=2)])}, "--accepted")
    assert outcomes(bench) == "x-"


def test_spans_under_an_unknown_key_leave_a_record_open(bench):
    record = {"id": 1, "text": "An itch", "label": [], "ents": [{"start": 3, "end": 7}]}
    bench.load({"a.jsonl": doccano("x") + json.dumps(record)}, "--accepted")
    assert outcomes(bench) == "xo"


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "A rash", "a.ann": "A1\tNegated T1\n"},
        {"a.txt": "A rash", "a.m": 'm="aspirin" 9:1 9:1||do="nm"\n'},
        {"a.jsonl": '{"suture": 1, "name": "a", "text": "A rash"}'},
    ],
    ids=["lost lines", "i2b2 out of place", "a record of a text alone"],
)
def test_what_has_lost_its_mentions_stays_open(bench, files):
    bench.load(files, "--accepted")
    assert statuses(bench) == {"a": "open"}


@pytest.mark.parametrize("labels", [["ADE"], ["adr", "Sign"]])
def test_a_misspelt_label_loads_nothing(bench, labels):
    with pytest.raises(UserError, match=f"No file has the label “{labels[0]}”"):
        bench.load(PAIR, "--accepted", "--labels", *labels)
    assert (statuses(bench), bench.project.labels.count()) == ({}, 0)


def test_a_document_with_only_other_labels_is_a_true_negative(bench):
    bench.load({"0.txt": PAIR["a.txt"], "0.ann": PAIR["a.ann"]}, "--accepted")
    bench.load({"1.txt": "rash", "1.ann": "T1\tSign 0 4\trash\n"}, "--accepted", "--labels", "ADR")
    assert outcomes(bench) == "x-"


def test_a_label_is_kept_under_its_former_name_and_with_blanks(bench):
    bench.load({"a.jsonl": doccano("x")}, "--accepted")
    label = bench.project.labels.get()
    bench.api.patch(f"{bench.url}/labels/{label.pk}/", {"name": "Side effect"}, format="json")
    bench.load({"a.jsonl": doccano("xx")}, "--accepted", "--labels", "Side effect")
    assert outcomes(bench) == "xx"
