"""Every kind of line is a row, and an export follows the rows."""

import uuid

import pytest

from annotator.annotations import models
from annotator.annotations.migrations import _first_release
from annotator.formats.brat.details import details_of
from annotator.formats.brat.lines import parse
from tests.support.project import add, change, detail, remove, set_status

TEXT = "stop aspirin for rash, itch"
ANN = """T1\tStop 0 4\tstop
T2\tDrug 5 12\taspirin
T3\tADR 17 21\trash
T4\tADR 23 27\titch
E1\tStop:T1 Theme:T2 Cause:T3
E2\tStop:T1 Theme:T2 Cause:E1
A1\tCertainty E1 High
A2\tCertainty E2 Low
M1\tNegated T4
R1\tCauses Arg1:T2 Arg2:T3
R2\tCauses Arg1:E2 Arg2:T4
*\tEquiv T3 T4
N1\tReference T3 X:1\tRash
N2\tReference T4 X:2 or 3\tItch
#1\tAnnotatorNotes T3\tfirst
#2\tAnnotatorNotes T3\tsecond
#3\tAnnotatorNotes R1\tabout a relation
"""
ROWS = {
    "Event": 2,
    "EventArgument": 4,
    "Attribute": 3,
    "Relation": 2,
    "Equivalence": 2,
    "Coding": 1,
    "Note": 1,
}


@pytest.fixture
def loaded(bench):
    bench.load({"a.txt": TEXT, "a.ann": ANN}, "--accepted")
    return bench


def rows():
    return {name: getattr(models, name).objects.count() for name in ROWS}


def certainties(bench):
    details = bench.document("a")["details"]
    return {x.get("event", ""): x["value"] for x in details if x["name"] == "Certainty"}


def of_event(operation, event):
    return operation | {"detail": operation["detail"] | {"event": event}}


def test_each_line_can_be_queried_and_comes_back_as_it_was(loaded):
    assert rows() == ROWS
    low = models.Attribute.objects.get(type__name="Certainty", value="Low")
    assert (low.mention.phrase, low.event.brat_id) == ("stop", "E2")
    assert loaded.export()["a.ann"] == ANN


def test_the_scheme_has_the_types_that_the_files_use(loaded):
    project = loaded.get("")
    certainty = next(x for x in project["attributes"] if x["name"] == "Certainty")
    assert (certainty["values"], certainty["applies_to"]) == (["High", "Low"], ["Stop"])
    assert [x["name"] for x in project["relations"]] == ["Causes", "Equiv"]
    [stop] = project["events"]
    assert {x["name"] for x in stop["roles"]} == {"Cause", "Theme"}


def test_two_events_on_one_trigger_keep_their_own_attributes(loaded):
    assert certainties(loaded) == {"": "High", "E2": "Low"}
    loaded.edit("a", detail("attribute", "T1", "Certainty", None))
    assert certainties(loaded) == {"E2": "Low"}
    loaded.edit("a", of_event(detail("attribute", "T1", "Certainty", "High"), "E2"))
    expected = ANN.replace("A1\tCertainty E1 High\n", "").replace("E2 Low", "E2 High")
    assert loaded.export()["a.ann"] == expected


@pytest.mark.parametrize("event", ["E1", "E3"])
def test_only_a_further_event_can_be_named(loaded, event):
    loaded.edit("a", of_event(detail("attribute", "T1", "Certainty", "Low"), event), expect=400)


@pytest.mark.parametrize("gone", [["T1"], ["T3"], ["T2", "T3"], ["T4", "T1", "T3"]])
def test_undoing_a_removal_brings_its_dependants_back(loaded, gone):
    mentions = {x["id"]: x for x in loaded.document("a")["mentions"]}
    loaded.edit("a", *map(remove, gone))
    assert rows() != ROWS
    for id_ in gone:
        loaded.edit("a", add(id_, mentions[id_]["label"], *mentions[id_]["fragments"]))
    assert (rows(), loaded.export()["a.ann"]) == (ROWS, ANN)


def test_a_mention_that_goes_and_comes_in_one_edit_keeps_its_rows(loaded):
    loaded.edit("a", remove("T3"), add("T3", "ADR", (17, 21)))
    assert (rows(), loaded.export()["a.ann"]) == (ROWS, ANN)


def test_an_export_follows_the_rows_and_not_the_loaded_file(loaded):
    models.Equivalence.objects.all().delete()
    models.EventArgument.objects.filter(role="Theme").delete()
    assert loaded.export()["a.ann"] == ANN.replace(" Theme:T2", "").replace("*\tEquiv T3 T4\n", "")


def test_restoring_the_beginning_gives_the_file_again(loaded):
    loaded.edit(
        "a", remove("T1"), detail("note", "T3", "", "other"), detail("code", "T3", "X:1", None)
    )
    path = f"documents/{loaded.document('a')['id']}/history/"
    loaded.post(path, {"id": uuid.uuid4(), "revision": 2, "to": 1})
    assert loaded.export("--all")["a.ann"] == ANN


def test_adjudicating_keeps_the_events_of_both_readings_of_a_trigger(bench, readers):
    readers[0].edit("a", set_status("accepted"))
    readers[1].edit("a", change("T1", "Stop", (0, 3)), set_status("accepted"))
    adjudicate(bench, 0, 1)
    exported = bench.export()
    assert set(ANN.splitlines()) < set(exported["a.ann"].splitlines())
    assert "flagged" not in bench.load(exported, project="Q").text
    assert models.Event.objects.filter(annotation_set__document__project__name="Q").count() == 4


def test_a_second_value_of_an_attribute_is_flagged_and_kept(bench):
    ann = "T1\tADR 0 4\trash\nA1\tSeverity T1 mild\nA2\tSeverity T1 severe\n"
    assert "another value than A1" in bench.load({"a.txt": "rash", "a.ann": ann}, "--accepted").text
    assert bench.export()["a.ann"] == ann


def test_the_upgrade_reads_a_stored_file_as_loading_does():
    assert _first_release.details_in(ANN) == details_of(parse(ANN, ""))


@pytest.fixture
def readers(bench):
    bench.load({"a.txt": TEXT, "a.ann": ANN})
    bench.put("doubling/", {"percent": 100})
    return bench.colleague("ann"), bench.colleague("bob")


def adjudicate(bench, *sides):
    path = f"documents/{bench.document('a')['id']}/adjudication/"
    shown = bench.get(path)
    bench.post(path, {"basis": shown["basis"], "choices": [sides] * len(shown["differences"])})


def test_events_follow_a_trigger_that_was_drawn_anew(bench, readers):
    readers[0].edit("a", remove("T1"), add("T5", "Stop", (0, 4)), set_status("accepted"))
    readers[1].edit("a", set_status("accepted"))
    adjudicate(bench, 1)
    bench.load(bench.export(), project="Q")
    again = models.EventArgument.objects.filter(annotation_set__document__project__name="Q")
    assert (again.count(), bench.export()["a.ann"].count("Certainty")) == (4, 2)


def test_negating_another_event_of_a_trigger_is_a_difference(bench, readers):
    negation = detail("attribute", "T1", "Negated", "")
    readers[0].edit("a", negation, set_status("accepted"))
    readers[1].edit("a", of_event(negation, "E2"), set_status("accepted"))
    assert bench.document("a")["state"] == "disputed"
