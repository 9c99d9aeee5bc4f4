import uuid

import pytest

from annotator.terminology.models import Terminology
from tests.support.ann import pair
from tests.support.files import write
from tests.support.project import add, detail, set_status

CONF = "[entities]\nADR\nDrug\nSign\n[relations]\nBy Arg1:ADR, Arg2:Drug\n"
CONF += "[attributes]\nNegated Arg:ADR|Sign\n"


@pytest.fixture
def ids(bench):
    bench.run(
        "terminology",
        "load",
        "T",
        write(bench.fresh("t"), {"t.csv": "code,term\n1,Rash\n2,Itch\n"}),
    )
    more = "R1\tBy Arg1:T1 Arg2:T2\nA1\tNegated T1\nN1\tReference T1 T:2\tItch\n"
    files = pair("a", "rash on calmex", ("ADR", "rash"), ("Drug", "calmex"), more=more)
    bench.load(
        files | pair("b", "a rash", ("ADR", "rash")) | {"annotation.conf": CONF}, "--accepted"
    )
    named = {
        x.name: x.pk for x in (*bench.project.labels.all(), *bench.project.attribute_types.all())
    }
    return named | {"T": Terminology.objects.get().pk}


def change(bench, action, query=None, **more):
    body = {"id": uuid.uuid4(), "query": query or {"phrase": "rash"}, "action": action} | more
    while not (answer := bench.post("changes/", body).json())["is_done"]:
        body["after"] = answer["after"]
    return body["id"]


def reasons(bench, id_):
    return [x["reason"] for x in bench.get(f"changes/{id_}/report/")["results"] if x["reason"]]


def undo(bench, id_):
    while not bench.post(f"changes/{id_}/undo/").json()["is_done"]:
        pass


def test_each_action_is_made_and_undone_exactly(bench, ids, monkeypatch):
    monkeypatch.setattr("annotator.search.changing.AT_ONCE", 1)
    before = bench.export("--all")
    for action, more, expected, statuses in (
        ("relabel", {"label": ids["Sign"]}, "T1\tSign 2 6\trash\n", 2),
        ("attribute", {"attribute": ids["Negated"], "value": ""}, "A1\tNegated T1\n", 2),
        ("code", {"terminology": ids["T"], "code": "1"}, "N1\tReference T1 T:1\tRash\n", 2),
        ("remove", {}, "", 1),
        ("send_back", {"question": "Still so?"}, before["b.ann"], 0),
    ):
        id_ = change(bench, action, **more)
        files = bench.export("--all")
        assert files["b.ann"].endswith(expected), action
        assert bench.get("")["documents"]["accepted"] == statuses, action
        assert bench.get("flags/")["count"] == (2 if action == "send_back" else 0)
        if action == "code":
            assert "T:2" not in files["a.ann"]
        if action == "remove":
            assert (files["a.ann"], files["b.ann"]) == ("T2\tDrug 8 14\tcalmex\n", "")
        undo(bench, id_)
        assert bench.export("--all") == before, action


def test_what_would_lose_a_link_or_break_the_scheme_is_skipped(bench, ids):
    assert reasons(bench, change(bench, "relabel", label=ids["Sign"])) == [
        "By starts at ADR, not Sign. Take that away first."
    ]
    id_ = change(bench, "attribute", {"label": ids["Drug"]}, attribute=ids["Negated"], value="")
    assert reasons(bench, id_) == ["Negated applies to ADR, Sign, not Drug."]


def test_only_the_ticked_are_changed(bench, ids):
    a, b = ({"document": x.pk, "mention": "T1"} for x in bench.project.documents.order_by("id"))
    change(bench, "attribute", attribute=ids["Negated"], value=None, without=[a])
    change(bench, "remove", only=[b])
    assert [len(bench.document(x)["mentions"]) for x in "ab"] == [2, 0]
    assert "A1\tNegated" in bench.export()["a.ann"]


def test_an_undo_leaves_what_has_been_done_since(bench, ids):
    removal = change(bench, "remove")
    bench.edit("b", add("T2", "ADR", (2, 6)))
    undo(bench, removal)
    assert reasons(bench, removal) == ["It has been drawn again since."]
    assert [x["id"] for x in bench.document("b")["mentions"]] == ["T2"]

    sent = change(bench, "send_back")
    bench.edit("a", detail("note", "T2", "AnnotatorNotes", "half done"))
    undo(bench, sent)
    assert (bench.document("a")["status"], bench.get("flags/")["count"]) == ("open", 0)


def test_a_colleagues_reading_stays_and_an_annotator_changes_only_their_own(bench, ids):
    bench.load(pair("c", "rash", ("ADR", "rash")) | pair("d", "rash too", ("ADR", "rash")))
    ann = bench.colleague("ann")
    ann.edit("c", set_status("accepted"))
    own = change(ann, "relabel", label=ids["Sign"])
    assert reasons(ann, own) == ["It came with a file, so only a reviewer changes it in bulk."]
    reading = ann.export("--annotator", "ann")
    assert reading["c.ann"] == "T1\tSign 0 4\trash\n"
    sent = change(bench, "send_back", {"label": ids["Sign"]})
    assert (bench.get("")["disputed"], ann.export("--annotator", "ann")) == (1, reading)
    undo(bench, sent)
    assert bench.project.documents.get(name="c").state == "accepted"


def test_an_undo_waits_for_a_mention_that_was_removed_since(bench, ids):
    before = bench.export()
    first = change(bench, "attribute", attribute=ids["Negated"], value="")
    second = change(bench, "remove")
    undo(bench, first)
    undo(bench, second)
    assert "Negated" in bench.export("--all")["b.ann"]
    undo(bench, first)
    assert bench.export("--all")["b.ann"] == before["b.ann"]
