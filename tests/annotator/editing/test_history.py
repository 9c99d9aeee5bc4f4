import uuid
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps

from tests.support.project import add, change, decide, detail, remove, set_status

ANN = "T1\tADR 0 4\trash\nA1\tNegated T1\n"


def test_every_step_can_be_restored_and_so_can_a_restoring(bench):
    bench.load({"a.txt": "rash and itch", "a.ann": ANN})
    path, was = f"documents/{bench.document('a')['id']}/history/", [ANN]
    for operations in (
        [add("T2", "ADR", (9, 13)), detail("note", "T2", "", "Sure?")],
        [change("T2", "ADR", (5, 13)), detail("attribute", "T1", "Negated", None)],
        [remove("T1"), set_status("accepted")],
    ):
        bench.edit("a", *operations)
        was.append(bench.export("--all")["a.ann"])
    steps = bench.get(path)["results"]
    assert [x["username"] for x in steps] == ["terminologist"] * 3 + [""]
    assert steps[0]["changes"] == ["Removed “rash” (ADR)", "Accepted"]
    for to, expected in enumerate([*was, ANN], start=steps[-1]["revision"]):
        body = {"id": uuid.uuid4(), "revision": bench.get(path)["revision"], "to": to}
        assert bench.post(path, body).json() == bench.post(path, body).json()
        assert bench.export("--all")["a.ann"] == expected
    assert bench.post(path, body | {"id": uuid.uuid4()}).status_code == 409


def history(bench):
    return bench.get(f"documents/{bench.document('a')['id']}/history/")


def restore(bench, to):
    body = {"id": uuid.uuid4(), "revision": history(bench)["revision"], "to": to}
    return bench.post(f"documents/{bench.document('a')['id']}/history/", body)


def labels(bench):
    return [mention["label"] for mention in bench.document("a")["mentions"]]


def merge(bench, name, into):
    """A new label then takes the old name."""
    ids = bench.project.label_ids()
    assert bench.post(f"labels/{ids[name]}/merge/", {"into": ids[into]}).status_code == 200
    assert bench.post("labels/", {"labels": [name]}).status_code == 200


def upgrade(bench):
    """From the first release, whose merges kept no ids."""
    bench.project.labels.update(merged_ids=[])
    then = SimpleNamespace(
        get_model=lambda app, x: apps.get_model(app, x.replace("Event", "EditLog"))
    )
    import_module("annotator.corpus.migrations.0008_merged_ids").find_merged_ids(then, None)


@pytest.fixture
def drawn(bench):
    bench.load({"a.txt": "rash and itch"}, "--labels", "ADR", "Sign", "Drug", "--split", "train")
    bench.edit("a", add("T1", "ADR", (0, 4)))
    return bench


def test_an_empty_beginning_is_a_step(drawn):
    steps = history(drawn)["results"]
    assert [(x["revision"], x["mentions"]) for x in steps] == [(1, 1), (0, 0)]
    restore(drawn, 0)
    assert labels(drawn) == []


@pytest.mark.parametrize("status", ["accepted", "skipped"])
def test_finished_work_is_reopened_only_if_restoring_changes_it(drawn, status):
    drawn.edit("a", set_status(status))
    restore(drawn, 1)
    assert drawn.document("a")["status"] == status
    restore(drawn, 0)
    assert drawn.document("a")["status"] == "open"
    assert "a.ann" not in drawn.export()


def test_the_suggestions_that_were_open_come_back_and_no_others(drawn):
    done = {"z.txt": "and itch", "z.ann": "T1\tADR 0 3\tand\nT2\tADR 4 8\titch\n"}
    drawn.load(done, "--accepted", "--split", "train")
    drawn.edit("a", decide("rejected", "ADR", (5, 8)))
    drawn.edit("a", add("T2", "ADR", (9, 13)), decide("accepted", "ADR", (9, 13)))
    found = []
    for to in (2, 1, 3):
        restore(drawn, to)
        found.append([x["fragments"] for x in drawn.document("a")["suggestions"]])
    assert found == [[[[9, 13]]], [[[5, 8]], [[9, 13]]], []]


def test_a_reviewers_copy_goes_back_to_the_decisions_that_it_began_with(drawn):
    drawn.edit("a", decide("rejected", "ADR", (5, 8)), set_status("accepted"))
    reviewer = drawn.colleague("reviewer", "reviewer")
    reviewer.edit("a", set_status("open"), decide("accepted", "ADR", (5, 8)))
    restore(reviewer, 2)
    assert [x["verdict"] for x in reviewer.document("a")["decisions"]] == ["rejected"]


def test_a_merged_label_is_not_taken_for_a_new_one_of_its_name(drawn):
    drawn.edit("a", remove("T1"))
    merge(drawn, "ADR", "Sign")
    merge(drawn, "Sign", "Drug")
    restore(drawn, 1)
    assert labels(drawn) == ["Drug"]


@pytest.mark.parametrize("edits", [[], [change("T1", "Drug", (0, 4))]])
def test_a_second_reader_begins_with_the_files_label_as_it_was_merged(bench, edits):
    bench.load({"a.txt": "rash", "a.ann": ANN}, "--labels", "ADR", "Sign", "Drug")
    if edits:
        bench.edit("a", *edits)
    else:
        bench.project.documents.update(is_doubled=True)
    merge(bench, "ADR", "Sign")
    assert labels(bench.colleague("second")) == ["Sign"]


def test_a_double_that_a_merge_dropped_stays_away(drawn):
    drawn.edit("a", add("T2", "Sign", (0, 4)))
    merge(drawn, "ADR", "Sign")
    drawn.edit("a", remove("T2"))
    found = []
    for to in (2, 4):
        restore(drawn, to)
        found.append(labels(drawn))
    assert found == [["Sign"], []]


def test_decisions_that_a_merge_made_the_same_are_taken_back_together(drawn):
    drawn.edit("a", decide("rejected", "ADR", (5, 8)), decide("rejected", "Sign", (5, 8)))
    merge(drawn, "ADR", "Sign")
    restore(drawn, 1)
    assert drawn.document("a")["decisions"] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param([], [], id="the mention is still there"),
        pytest.param([remove("T1"), decide("rejected", "ADR", (0, 4))], [], id="its decision is"),
        pytest.param([], [change("T1", "ADR", (0, 4))], id="the history names the merge"),
    ],
)
def test_an_upgrade_finds_what_a_label_was_merged_into(drawn, before, after):
    drawn.edit("a", *before)
    merge(drawn, "ADR", "Sign")
    drawn.edit("a", *after)
    upgrade(drawn)
    restore(drawn, 1)
    assert labels(drawn) == ["Sign"]


def test_a_merge_that_left_no_trace_is_not_guessed_at(drawn):
    drawn.edit("a", remove("T1"))
    merge(drawn, "ADR", "Sign")
    upgrade(drawn)
    assert "“ADR”, which was merged" in restore(drawn, 1).json()["detail"]
