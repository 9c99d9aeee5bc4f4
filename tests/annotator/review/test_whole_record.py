"""Agreement and adjudication of links, events, equivalences and fields."""

import uuid

import pytest

from annotator.corpus.models import EventType, Origin
from annotator.learning.training.snapshots import take_snapshot
from tests.support.project import add, detail, set_status

TEXT = "rash after aspirin 100 mg, so ASA and Coumadin stopped, causing pain"
LABELS = {"rash": "ADR", "pain": "ADR", "stopped": "Stop", "causing": "Cause"}
ANY = ["<ANY>"]


def mention(id_, words):
    start = TEXT.index(words)
    return add(id_, LABELS.get(words, "Drug"), (start, start + len(words)))


def having(operation, **fields):
    return operation | {"detail": operation["detail"] | fields}


def link(source, target):
    return detail("relation", source, "Caused by", "", target)


def event(trigger, id_, **arguments):
    said = [detail("event", trigger, "", "")]
    for role, target in arguments.items():
        other, _, other_event = target.partition(" ")
        said.append(having(detail("argument", trigger, role, "", other), other_event=other_event))
    return [having(x, event=id_) for x in said]


def same(group, *members):
    return [having(detail("equivalence", x, "Same", ""), group=group) for x in members]


def field(value):
    return detail("field", "", "Suspect", value)


def accept(person, words, *details):
    mentions = [mention(f"T{n}", x) for n, x in enumerate(words.split("|"), start=1) if x]
    person.edit("a", *mentions, *details, set_status("accepted"))


@pytest.fixture
def team(bench):
    bench.load({"a.txt": TEXT}, "--split", "train")
    bench.post("labels/", {"labels": ["ADR", "Drug", "Stop", "Cause"]})
    project = bench.project
    project.documents.get().metadata.create(key="drug", value="Aspirin")
    project.field_types.create(name="Suspect", column="drug")
    declared = {"origin": Origin.DECLARED, "sources": ANY, "targets": ANY}
    project.relation_types.create(name="Caused by", target_fields=["Suspect"], **declared)
    project.relation_types.create(name="Same", is_equivalence=True, **declared)
    for label in project.labels.filter(name__in=["Stop", "Cause"]):
        theme = {"name": "Theme", "takes": ANY, "is_required": False}
        EventType.objects.create(label=label, roles=[theme | {"is_repeated": label.name == "Stop"}])
    bench.put("doubling/", {"percent": 100})
    bench.path = f"documents/{project.documents.get().pk}"
    return bench.colleague("ann"), bench.colleague("bob")


def differences(bench):
    return bench.get(f"{bench.path}/adjudication/")["differences"]


def send(bench, route, *choices):
    basis = bench.get(f"{bench.path}/adjudication/")["basis"]
    return bench.post(f"{bench.path}/{route}/", {"basis": basis, "choices": choices})


def details_in(document):
    """Each as its kind, its mention's words, its name, and its target's words or its value."""
    words = {x["id"]: TEXT[slice(*x["fragments"][0])] for x in document["mentions"]} | {"": ""}
    return sorted(
        (x["kind"], words[x["mention"]], x["name"], words[x["other"]] or x["value"])
        for x in document["details"]
        if x["mention"] in words and x["other"] in words
    )


def decided(bench, *choices):
    assert send(bench, "adjudication", *choices).status_code == 204
    return details_in(bench.document("a"))


def test_adjudicated_work_teaches_no_later_type_and_keeps_everyones_rejections(bench, team):
    about = {
        "kind": "attribute",
        "name": "Negated",
        "value": "",
        "fragments": [[0, 4]],
        "target": [],
    }
    accept(team[0], "rash")
    accept(team[1], "rash|pain", {"kind": "reject_detail", "about": about, "is_rejected": True})
    bench.post("attributes/", {"name": "Later"})
    decided(bench, [0])
    assert bench.document("a")["rejected_details"] == [about]
    assert take_snapshot(bench.project).train[0].unannotated == [("attribute", "Later")]


def test_ids_numbers_and_spellings_make_no_dispute(bench, team):
    words = "aspirin|ASA|Coumadin|stopped|causing"
    accept(
        team[0],
        words,
        *event("T4", "E1", Theme="T1", Theme2="T2"),
        *event("T4", "E2", Theme="T3"),
        *event("T5", "E3", Theme="T4 E2"),
        *same(1, "T1", "T2"),
        *same(2, "T2", "T3"),
        field("Aspirin"),
    )
    accept(
        team[1],
        words,
        *event("T4", "E80", Theme="T3"),
        *event("T4", "E9", Theme="T2", Theme2="T1"),
        *event("T5", "E7", Theme="T4"),
        *same(977, "T3", "T1", "T2"),
    )
    assert bench.document("a")["state"] == "accepted"
    assert {x["strict_f1"] for x in bench.get("agreement/")[0]["by_type"]} == {100}


def test_a_trigger_without_an_event_is_one_bare_event(bench, team):
    accept(team[0], "stopped", *event("T1", "E5"))
    accept(team[1], "stopped")
    assert bench.document("a")["state"] == "accepted"


def test_a_further_event_is_shown_and_kept_with_what_points_at_it(bench, team):
    words = "aspirin|Coumadin|stopped|causing"
    accept(team[0], words, *event("T3", "E1", Theme="T1"), *event("T4", "E2", Theme="T3"))
    accept(
        team[1],
        words,
        *event("T3", "E6", Theme="T2"),
        *event("T3", "E7", Theme="T1"),
        *event("T4", "E8", Theme="T3"),
    )
    stopped, causing = differences(bench)
    assert stopped["sides"][1][0]["differing"] == ["2 events", "event 2: Theme → “Coumadin”"]
    assert causing["sides"][1][0]["differing"] == ["Theme → “stopped” (event 2)"]
    assert causing["conflicts"] == ["Theme"]
    assert len(send(bench, "consequences", [0], [1]).json()["lost"]) == 1
    decided(bench, [1], [1])
    arguments = {x["other"]: x for x in bench.document("a")["details"] if x["kind"] == "argument"}
    assert arguments["T3"]["other_event"] == arguments["T2"]["event"] != arguments["T1"]["event"]
    assert arguments["T1"]["event"] == "E1"


def test_a_link_follows_its_target_and_is_not_asked_about(bench, team):
    accept(team[0], "rash|aspirin", link("T1", "T2"))
    accept(team[1], "rash|aspirin 100 mg", link("T1", "T2"))
    assert [x["words"] for x in differences(bench)] == ["aspirin 100 mg"]
    assert send(bench, "consequences", [1]).json() == {"moved": [], "lost": []}
    assert decided(bench, [1]) == [("relation", "rash", "Caused by", "aspirin 100 mg")]


def test_the_reviewer_is_told_of_a_link_that_moves_or_is_lost(bench, team):
    accept(team[0], "rash|aspirin", link("T1", "T2"))
    accept(team[1], "rash|aspirin 100 mg")
    assert send(bench, "consequences", [0], None).json() == {"moved": [], "lost": []}
    assert send(bench, "consequences", [0], []).json()["lost"] == [
        "“rash” Caused by → “aspirin” will be lost, since its target is not kept."
    ]
    assert send(bench, "consequences", [0], [1]).json()["moved"] == [
        "“rash” Caused by → “aspirin” will point at “aspirin 100 mg”."
    ]
    assert decided(bench, [0], [1]) == [("relation", "rash", "Caused by", "aspirin 100 mg")]


def test_a_link_does_not_move_to_a_mention_that_lay_beside_its_target(bench, team):
    accept(team[0], "rash|aspirin|aspirin 100 mg", link("T1", "T2"))
    accept(team[1], "rash||aspirin 100 mg")
    assert len(send(bench, "consequences", [0], [1]).json()["lost"]) == 1


def test_the_reviewer_is_told_which_value_a_double_mention_loses(bench, team):
    values = [detail("attribute", x, "Severity", y) for x, y in (("T1", "mild"), ("T2", "severe"))]
    accept(team[0], "rash|rash", *values)
    accept(team[1], "rash")
    assert "Severity severe will be lost" in send(bench, "consequences", [0]).json()["lost"][0]
    assert decided(bench, [0]) == [("attribute", "rash", "Severity", "mild")]


def test_an_equivalence_is_one_difference(bench, team):
    accept(team[0], "aspirin|ASA|Coumadin", *same(4, "T1", "T2", "T3"))
    accept(team[1], "aspirin|ASA|Coumadin", *same(4, "T2", "T1"))
    [one] = differences(bench)
    assert one["values"] == [["“aspirin” = “ASA” = “Coumadin”"], ["“aspirin” = “ASA”"]]
    assert [x[1] for x in decided(bench, [1])] == ["ASA", "aspirin"]


@pytest.mark.parametrize(("choice", "kept"), [([0], ["ASA"]), ([1], []), ([], [""])])
def test_a_field_is_decided_against_what_the_metadata_fills(bench, team, choice, kept):
    accept(team[0], "", field("ASA"))
    accept(team[1], "")
    assert differences(bench)[0]["values"] == [["ASA"], ["Aspirin (from the metadata)"]]
    assert send(bench, "adjudication", [0, 1]).status_code == 400
    assert [x[3] for x in decided(bench, choice)] == kept


def test_a_link_to_a_field_is_a_difference_and_an_agreed_field_stays(bench, team):
    accept(team[0], "rash", field("ASA"))
    accept(team[1], "rash", field("ASA"), detail("field_link", "T1", "Caused by", "Suspect"))
    assert differences(bench)[0]["sides"][1][0]["differing"] == ["Caused by → the field Suspect"]
    assert decided(bench, [1]) == [
        ("field", "", "Suspect", "ASA"),
        ("field_link", "rash", "Caused by", "Suspect"),
    ]


def test_after_a_late_change_of_a_field_only_that_is_asked(bench, team):
    accept(team[0], "aspirin|ASA")
    accept(team[1], "aspirin|ASA", *same(3, "T1", "T2"))
    decided(bench, [1])
    team[0].edit("a", field("ASA"))
    assert [x["subject"] for x in differences(bench)] == ["Suspect"]
    assert [x[0] for x in decided(bench, [0])] == ["equivalence", "equivalence", "field"]


def test_each_type_has_its_figures_and_its_disagreements(bench, team):
    negated = [detail("attribute", x, "Negated", "") for x in ("T1", "T2")]
    words = "rash|pain|aspirin|ASA|stopped"
    accept(
        team[0],
        f"{words}|Coumadin",
        *negated,
        link("T1", "T3"),
        link("T2", "T6"),
        *event("T5", "E1", Theme="T3", Theme2="T4"),
        *same(1, "T3", "T4", "T6"),
    )
    accept(
        team[1],
        words,
        negated[0],
        link("T1", "T3"),
        *event("T5", "E1", Theme="T4"),
        *same(1, "T3", "T4"),
        field("ASA"),
    )
    rows = bench.get("agreement/")[0]["by_type"]
    assert [(x["part"], x["type"], round(x["strict_f1"]), round(x["shared_f1"])) for x in rows] == [
        ("attribute", "Negated", 67, 67),
        ("relation", "Caused by", 67, 100),
        ("event", "Stop", 0, 0),
        ("role", "Stop: Theme", 67, 67),
        ("equivalence", "Same", 50, 100),
        ("field", "Suspect", 0, 0),
    ]
    assert (rows[0]["rated"], rows[0]["kappa"]) == (5, pytest.approx((20 - 14) / (25 - 14)))
    for row in rows:
        only = {"part": row["part"], "type": row["type"]}
        assert bench.get("disagreements/", first="ann", second="bob", **only)["count"] == 1


EVERY_KIND = [
    *(mention(f"T{n}", x) for n, x in enumerate(["rash", "aspirin", "ASA", "stopped"], start=1)),
    *event("T4", "E1", Theme="T2"),
    *event("T4", "E2", Theme="T3"),
    having(detail("attribute", "T4", "Negated", ""), event="E2"),
    having(link("T1", "T4"), other_event="E2"),
    detail("field_link", "T1", "Caused by", "Suspect"),
    *same(7, "T2", "T3"),
    field("ASA"),
]


def test_handing_on_keeps_every_kind(bench, team):
    team[0].edit("a", *EVERY_KIND)
    made = team[0].document("a")["details"]
    bench.api.delete(f"{bench.url}/members/{team[0].user.pk}/")
    work = bench.document("a")["unfinished"][0]["work"]
    bench.post(f"{bench.path}/handover/", {"work": work, "to": team[1].user.pk})
    assert (len(made), team[1].document("a")["details"]) == (10, made)


def test_a_bulk_change_of_the_reviewers_copy_and_its_undo_keep_every_kind(bench, team):
    bench.put("doubling/", {"percent": 0})
    team[0].edit("a", *EVERY_KIND, set_status("accepted"))
    made, id_ = team[0].document("a"), uuid.uuid4()
    places = [{"document": made["id"], "start": len(TEXT) - 4, "end": len(TEXT)}]
    label = bench.project.labels.get(name="ADR").pk
    bench.post("labellings/", {"id": id_, "label": label, "phrase": "pain", "places": places})
    changed = bench.document("a")
    bench.post(f"labellings/{id_}/undo/")
    undone = bench.document("a")
    assert [(x["whose"], len(x["mentions"]), x["details"]) for x in (changed, undone)] == [
        ("reviewed", 5, made["details"]),
        ("reviewed", 4, made["details"]),
    ]
