"""Assigning takes nothing from anyone, and a promised second reading outlasts its reader."""

import pytest

from annotator.annotations.models import Lease
from annotator.audit.models import Entry
from tests.support.project import add, set_status

RASH, ACCEPT = add("T1", "ADR", (0, 4)), set_status("accepted")


@pytest.fixture
def team(bench):
    """A document in each state."""
    names = ("unread", "begun", "awaited", "disputed", "accepted")
    bench.load({f"{name}.txt": f"rash {name}" for name in names}, "--labels", "ADR")
    ann, bob, cat = (bench.colleague(name) for name in ("ann", "bob", "cat"))
    assign(bench, [ann, bob], "awaited", "disputed")
    ann.edit("begun", RASH)
    for name in ("awaited", "disputed", "accepted"):
        ann.edit(name, RASH, ACCEPT)
    bob.edit("disputed", ACCEPT)
    return ann, bob, cat


def assign(bench, people, *names, **more):
    ids = {"documents": [bench.document(name)["id"] for name in names]} if names else {}
    answer = bench.post("assignments/", {"users": [x.user.pk for x in people]} | ids | more).json()
    return {effect: n for effect, n in answer.items() if n and effect != "documents"}


def states(bench):
    return {x["name"]: x["state"] for x in bench.get("documents/")["results"]}


def readers(bench, name):
    [listed] = bench.get("documents/", search=f"rash {name}")["results"]
    return {x["username"]: x["stage"] for x in listed["readers"]}


def deactivate(bench, person):
    bench.api.patch(f"/api/v1/people/{person.user.pk}/", {"is_active": False}, "json")


def test_the_list_has_each_documents_state_and_readers(bench, team):
    assert states(bench) == {
        "unread": "unread",
        "begun": "in_progress",
        "awaited": "awaiting_second",
        "disputed": "disputed",
        "accepted": "accepted",
    }
    assert readers(bench, "awaited") == {"ann": "accepted", "bob": "assigned"}
    assert readers(bench, "begun") == {"ann": "reading"}
    assert bench.get("documents/", state="disputed")["count"] == 1


def test_assigning_all_that_is_open_takes_nothing_away(bench, team):
    before, wanted = states(bench), {"status": "open"}
    effects = {"assigned": 1, "reassigned": 1, "in_progress": 1, "disputed": 1}
    assert assign(bench, team[2:], **wanted, preview=True) == effects
    assert readers(bench, "unread") == {}
    assert assign(bench, team[2:], **wanted) == effects
    assert (states(bench), readers(bench, "begun")) == (before, {"ann": "reading"})
    assert readers(bench, "awaited") == {"ann": "accepted", "cat": "assigned"}
    assert Entry.objects.filter(action="configured").latest("id").detail == (
        "Assigned 1 document to cat; Reassigned 1 document to cat; left 2 documents alone"
    )


def test_taking_back_cancels_a_second_reading_only_if_asked(bench, team):
    assert assign(bench, [], "awaited") == {"taken_back": 1}
    assert states(bench)["awaited"] == "awaiting_second"
    assert assign(bench, [], "awaited", cancel_second_readings=True) == {"cancelled": 1}
    assert states(bench)["awaited"] == "accepted"


def test_what_is_taken_back_stays_with_whoever_has_begun_it(bench, team):
    assign(bench, team[2:], "unread")
    team[2].edit("unread", RASH)
    assign(bench, [], "unread")
    assert team[0].get("next/", after=bench.document("begun")["id"])["document"] is None


@pytest.mark.parametrize("name", ["awaited", "accepted"])
def test_the_second_reading_of_someone_who_leaves_goes_to_the_queue(bench, team, name):
    _, bob, cat = team
    assign(bench, [], "awaited", cancel_second_readings=name != "awaited")
    assign(bench, [bob], name)
    deactivate(bench, bob)
    assert states(bench)[name] == "awaiting_second"
    assert cat.get("next/")["document"] == bench.document(name)["id"]
    cat.edit(name, RASH, ACCEPT)
    assert states(bench)[name] == "accepted"


@pytest.mark.parametrize("how", ["deactivated", "removed"])
def test_a_reviewer_sees_exports_and_hands_on_unfinished_work(bench, team, how):
    ann, _, cat = team
    path = f"documents/{bench.document('begun')['id']}/"
    if how == "removed":
        bench.api.delete(f"{bench.url}/members/{ann.user.pk}/")
    else:
        deactivate(bench, ann)
    assert (readers(bench, "begun"), cat.get(path)["unfinished"]) == ({"ann": "left"}, [])
    assert bench.get("documents/", abandoned=True)["count"] == 1
    [left] = bench.get(path)["unfinished"]
    assert (
        len(bench.get(path, work=left["work"])["mentions"]),
        cat.get(path, work=left["work"])["mentions"],
    ) == (1, [])
    bench.edit("begun", ACCEPT, work=left["work"], revision=1, expect=400)
    bench.post(f"{path}handover/", {"work": left["work"], "to": cat.user.pk})
    assert (bench.get(path)["unfinished"], bench.get("documents/", abandoned=True)["count"]) == (
        [],
        0,
    )
    assert cat.get("next/")["reason"] == "It is assigned to you"
    cat.edit("begun", add("T2", "ADR", (5, 10)), ACCEPT)
    assert bench.export()["begun.ann"].count("\n") == 2
    assert bench.export("--all", "--annotator", "ann")["begun.ann"] == "T1\tADR 0 4\trash\n"


def test_an_annotator_sees_no_colleagues_reason_for_skipping(bench, team):
    team[0].edit("unread", set_status("skipped") | {"reason": "Illegible"})
    seen = [x.get("documents/", state="skipped")["results"][0] for x in (bench, *team[:2])]
    assert [x["skip_reason"] for x in seen] == ["Illegible", "Illegible", ""]


def test_begun_work_is_not_given_away_when_its_lease_has_run_out(bench, team):
    Lease.objects.filter(hold="open").delete()
    assert assign(bench, team[2:], "begun") == {"in_progress": 1}
