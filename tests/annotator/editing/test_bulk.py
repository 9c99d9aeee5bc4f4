"""A bulk change works on the reference, says what it left alone, and undoes just itself."""

import uuid

import pytest

from tests.support.project import add, change, detail, set_status

RASH, ITCH, ACCEPT = (0, 4), (6, 10), set_status("accepted")


@pytest.fixture
def ann(bench):
    bench.load({"a.txt": "rash, itch"}, "--labels", "ADR", "Sign", "--split", "train")
    return bench.colleague("ann")


def label(bench, name="ADR", span=RASH):
    """Label a place, and return the labelling's path."""
    place = {"document": bench.document("a")["id"], "start": span[0], "end": span[1]}
    body = {"id": uuid.uuid4(), "label": bench.project.labels.get(name=name).pk, "phrase": "rash"}
    assert bench.post("labellings/", body | {"places": [place]}).status_code == 200
    return f"labellings/{body['id']}/"


def report(bench, path):
    return [(x["outcome"], x["reason"]) for x in bench.get(f"{path}report/")["results"]]


def words(bench, *flags):
    return [x.split("\t")[2] for x in bench.export("--all", *flags)["a.ann"].splitlines()]


def merge(bench, name, into):
    ids = bench.project.label_ids()
    assert bench.post(f"labels/{ids[name]}/merge/", {"into": ids[into]}).status_code == 200


def test_a_colleagues_reading_stays_and_the_reference_changes(bench, ann):
    ann.edit("a", add("T1", "ADR", ITCH), ACCEPT)
    path = label(bench)
    assert (words(bench), words(bench, "--annotator", "ann")) == (["itch", "rash"], ["itch"])
    assert bench.document("a")["state"] == "accepted"
    bench.post(f"{path}undo/")
    assert (words(bench), report(bench, path)) == (["itch"], [("undone", "")])


def test_a_document_that_a_colleague_has_begun_is_skipped_by_name(bench, ann):
    ann.edit("a", add("T1", "ADR", ITCH))
    [match] = bench.get("matches/", phrase="rash", label=bench.project.label_ids()["ADR"])[
        "results"
    ]
    assert (match["state"], match["obstacle"]) == ("blocked", "ann has not finished it.")
    assert report(bench, label(bench)) == [("skipped", "ann has not finished it.")]
    assert bench.project.documents.get().annotation_sets.count() == 1


def test_an_annotator_changes_no_colleagues_finished_work(bench, ann):
    bench.edit("a", ACCEPT)
    [(outcome, reason)] = report(ann, label(ann))
    assert (outcome, "only a reviewer" in reason, words(bench)) == ("skipped", True, [])


def test_an_undo_that_a_colleague_blocks_says_so_and_can_be_repeated(bench, ann):
    path = label(bench)
    ann.edit("a", add("T2", "ADR", ITCH))
    assert bench.post(f"{path}undo/").json() == {
        "changed": 0,
        "kept": 1,
        "left": 0,
        "is_done": True,
    }
    assert report(bench, path) == [("blocked", "ann has not finished it.")]
    ann.edit("a", ACCEPT)
    bench.post(f"{path}undo/")
    assert (words(bench), bench.get("labellings/")) == (["itch"], [])


@pytest.mark.parametrize("labels", [("ADR", "Sign"), ("Sign", "ADR")])
def test_an_undo_after_a_merge_takes_no_earlier_mention(bench, ann, labels):
    bench.edit("a", add("T1", "Sign", RASH), ACCEPT)
    path = label(bench)
    merge(bench, *labels)
    bench.post(f"{path}undo/")
    assert (words(bench), bench.document("a")["status"]) == (["rash"], "accepted")


def test_an_undo_follows_its_label_through_a_merge(bench, ann):
    path = label(bench)
    merge(bench, "ADR", "Sign")
    bench.post(f"{path}undo/")
    assert words(bench) == []


def test_an_undo_takes_no_equal_mention_from_other_work(bench, ann):
    bench.edit("a", set_status("open"))
    path = label(bench)
    ann.edit("a", add("T1", "ADR", RASH), ACCEPT)
    bench.edit("a", set_status("skipped"))
    bench.post(f"{path}undo/")
    assert (words(bench), report(bench, path)[0][0]) == (["rash"], "kept")


def test_an_undo_leaves_what_has_been_changed_since(bench, ann):
    path = label(bench)
    bench.edit("a", change("T1", "ADR", (0, 5)))
    bench.post(f"{path}undo/")
    assert report(bench, path) == [("kept", "It has been changed since.")]


def test_a_true_negative_is_one_again_after_an_undo(bench, ann):
    ann.edit("a", ACCEPT)
    for path in (label(bench), label(bench, span=ITCH)):
        bench.post(f"{path}undo/")
    assert bench.export()["a.ann"] == ""


def test_a_reviewer_finishes_an_annotators_undo_also_for_later_readers(bench, ann):
    bob, cat = bench.colleague("bob"), bench.colleague("cat")
    path = label(ann)
    bob.edit("a", add("T2", "ADR", ITCH), ACCEPT)
    assert bench.get("labellings/") == []
    ann.post(f"{path}undo/")
    assert [x["user"] for x in bench.get("labellings/")] == ["ann"]
    bench.post(f"{path}undo/")
    assert (words(bench), cat.document("a")["mentions"]) == (["itch"], [])


@pytest.fixture
def assertion(bench, ann):
    """The address of an attribute that an ADR has by default."""
    settings = {"values": ["present", "negated"], "default": "present", "applies_to": ["ADR"]}
    bench.post("attributes/", {"name": "Assertion", **settings})
    return f"{bench.url}/attributes/{bench.project.attribute_types.get(name='Assertion').pk}/"


def attributes(bench):
    return [(x["mention"], x["name"], x["value"]) for x in bench.document("a")["details"]]


def test_a_new_mention_gets_its_labels_defaults(bench, assertion):
    label(bench)
    label(bench, "Sign", ITCH)
    assert attributes(bench) == [("T1", "Assertion", "present")]


def test_an_undo_takes_the_defaults_too_by_todays_names(bench, assertion):
    path = label(bench)
    bench.api.patch(assertion, {"name": "Status"}, format="json")
    bench.post(f"{path}undo/")
    assert (bench.document("a")["mentions"], attributes(bench)) == ([], [])


def test_a_deleted_attribute_does_not_stop_an_undo(bench, assertion):
    path = label(bench)
    bench.api.delete(assertion)
    bench.post(f"{path}undo/")
    assert report(bench, path) == [("undone", "")]


@pytest.mark.parametrize("value", ["negated", None])
def test_an_undo_keeps_a_mention_whose_default_was_changed(bench, assertion, value):
    path = label(bench)
    bench.edit("a", detail("attribute", "T1", "Assertion", value))
    bench.post(f"{path}undo/")
    assert report(bench, path) == [("kept", "It has been changed since.")]
