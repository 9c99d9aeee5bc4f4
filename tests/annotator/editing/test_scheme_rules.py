"""Links, events and fields through the API, held to the project's scheme."""

import uuid

import pytest

from annotator.annotations.models import EventArgument, FieldLink, FieldValue
from tests.support.project import add, change, detail, remove

CONF = """[entities]
Drug
ADR
[relations]
Caused_by\tArg1:ADR, Arg2:Drug
Same\tArg1:Drug, Arg2:Drug, <REL-TYPE>:symmetric-transitive
[events]
Stop\tTheme+:Drug, After?:<EVENT>
[attributes]
Mild\tArg:ADR|Stop
"""
ANN = "T1\tStop 0 7\tstopped\nT2\tDrug 8 15\taspirin\nT3\tADR 24 28\trash\nE1\tStop:T1\n"


@pytest.fixture
def work(bench):
    bench.load({"d.txt": "stopped aspirin after a rash", "d.ann": ANN, "annotation.conf": CONF})
    bench.project.field_types.create(name="Suspect drug")
    bench.project.field_types.create(name="Serious", values=["yes", "no"])
    bench.project.relation_types.filter(name="Caused_by").update(target_fields=["Suspect drug"])
    return bench


def said(kind, mention, name="", other="", value="", **more):
    operation = detail(kind, mention, name, value, other)
    operation["detail"] |= more
    return operation


@pytest.mark.parametrize(
    ("operation", "fault"),
    [
        (said("relation", "T3", "casued_by", "T2"), "no relation “casued_by”. It has Caused_by"),
        (said("relation", "T2", "Caused_by", "T3"), "starts at ADR, not Drug"),
        (said("relation", "T3", "Caused_by", "T1"), "points at Drug, not Stop"),
        (said("relation", "T2", "Same", "T3"), "is an equivalence"),
        (said("equivalence", "T3", "Same", group=1), "joins Drug, not ADR"),
        (said("attribute", "T2", "Mild"), "applies to ADR, Stop, not Drug"),
        (said("argument", "T1", "Cause", "T2", event="E1"), "no role “Cause”"),
        (said("argument", "T1", "After", "T2", event="E1"), "takes <EVENT>, not Drug"),
        (said("argument", "T1", "Theme", "T2", event="E9"), "E9 is not an event of T1"),
        (said("event", "T3", event="E1"), "E1 is not a free id"),
        (said("event", "T1", event="T9"), "T9 is not a free id"),
        (said("attribute", "T1", "Mild", event="E1"), "not a second or later event"),
        (said("field", "", "Serious", value="perhaps"), "It has yes, no"),
        (said("field", "", "Dose", value="1"), "no field “Dose”"),
        (said("field_link", "T3", "Caused_by", value="Serious"), "can't point at a field"),
        (said("field", "T1", "Serious", value="yes"), "A field has no mention"),
    ],
)
def test_what_the_scheme_does_not_allow_is_refused(work, operation, fault):
    assert fault in str(work.edit("d", operation, expect=400))


def test_a_trigger_takes_several_events_in_any_order_of_operations(work):
    work.edit(
        "d",
        said("argument", "T1", "Theme", "T2", event="E5"),
        said("attribute", "T1", "Mild", event="E5"),
        said("event", "T1", event="E5"),
    )
    assert EventArgument.objects.get().event.brat_id == "E5"
    work.edit("d", remove("T2"))
    assert not EventArgument.objects.exists()
    work.edit("d", add("T2", "Drug", (8, 15)))
    assert EventArgument.objects.get().other.brat_id == "T2"


def test_fields_and_links_to_them_are_rows_with_a_history(work):
    link = said("field_link", "T3", "Caused_by", value="Suspect drug")
    work.edit("d", said("field", "", "Suspect drug", value="Aspirin 100"), link)
    assert (FieldValue.objects.get().value, FieldLink.objects.get().field.name) == (
        "Aspirin 100",
        "Suspect drug",
    )
    before = work.document("d")
    work.edit("d", said("field", "", "Suspect drug", value=None), remove("T3"))
    assert (FieldValue.objects.count(), FieldLink.objects.count()) == (0, 0)
    body = {"id": uuid.uuid4(), "revision": before["revision"] + 1, "to": before["revision"]}
    assert work.post(f"documents/{before['id']}/history/", body).status_code == 200
    assert work.document("d")["details"] == before["details"]


def test_a_link_that_a_relabelling_left_may_be_removed_and_brought_back(work):
    work.edit("d", said("relation", "T3", "Caused_by", "T2"))
    work.edit("d", change("T2", "ADR", (8, 15)))
    work.edit("d", said("relation", "T3", "Caused_by", "T2", None))
    work.edit("d", said("relation", "T3", "Caused_by", "T2"))
    work.edit("d", said("relation", "T3", "Caused_by", "T1"), expect=400)


def test_metadata_fills_a_field_unless_it_is_withheld(bench):
    bench.load({"t.csv": "id,text,drug,serious\na,A rash on both arms,Lipitor,YES\n"})
    bench.project.field_types.create(name="Suspect drug", column="drug")
    bench.project.field_types.create(name="Serious", values=["yes", "no"], column="serious")
    name = bench.project.documents.get().name
    assert bench.document(name)["filled_fields"] == {"Suspect drug": "Lipitor", "Serious": "yes"}
    bench.project.withheld_columns = ["drug"]
    bench.project.save()
    assert bench.document(name)["filled_fields"] == {"Serious": "yes"}


def test_a_stale_edit_is_a_conflict_whatever_its_ids_now_stand_for(work):
    work.edit("d", add("T4", "Drug", (16, 21)))  # in another tab, T4 is a reaction
    work.edit("d", said("relation", "T4", "Caused_by", "T2"), revision=0, expect=409)
