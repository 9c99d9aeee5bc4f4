"""Relations, events and fields."""

import uuid

from annotator.annotations.fields import filled_from
from annotator.editing.services import apply_edit
from tests.support.project import add, change, detail, remove


def set_details(bench, user, *details):
    document = bench.document("d")
    sent = {"edit_id": uuid.uuid4(), "revision": document["revision"], "operations": details}
    apply_edit(project=bench.project, document_id=document["id"], user=user, **sent)


def test_a_misspelt_relation_is_merged_and_leaves_no_double(bench, scheme):
    assert scheme.usage(scheme.path("relations", "casued_by")) == (2, 1, 0, 0)
    scheme.merge("relations", "casued_by", "caused_by")
    assert scheme.said("relation") == [("T2", "caused_by", "T1"), ("T3", "caused_by", "T1")]
    assert len(scheme.said("argument")) == 3
    bench.edit("d", detail("relation", "T3", "caused_by", None, "T1"))
    assert scheme.said("relation") == [("T2", "caused_by", "T1")]


def test_a_relation_is_added_changed_and_deleted(bench, scheme):
    bench.post("fields/", {"name": "Suspect drug"})
    ends = {"sources": ["ADR"], "targets": [], "target_fields": ["Suspect_drug"]}
    scheme.send("post", "relations/", {"name": "Due to", **ends})
    assert scheme.type("relations", "Due to")["target_fields"] == ["Suspect drug"]
    scheme.send("patch", scheme.path("relations", "caused_by"), {"is_equivalence": True}, 400)
    scheme.send("patch", scheme.path("relations", "Due to"), {"is_equivalence": True})
    assert scheme.type("relations", "Due to")["targets"] == ["ADR"]
    scheme.merge("relations", "Due to", "caused_by", expect=400)
    scheme.send("delete", scheme.path("relations", "casued_by"))
    assert scheme.said("relation") == [("T2", "caused_by", "T1")]


def test_a_role_is_renamed_in_its_own_event_alone(bench, scheme):
    ann = "T1\tDrug 0 1\ta\nT2\tStart 2 3\tb\nE1\tStart:T2 Cause:T1\n"
    bench.load({"e.txt": "a b", "e.ann": ann})
    bench.edit("d", remove("T4"))
    path = scheme.path("events", "Stop") + "roles/"
    scheme.send("patch", path, {"role": "Cause", "name": "Why"})
    bench.edit("d", add("T4", "Stop", (38, 45)))
    renamed = [("T4", "Theme", "T1"), ("T4", "Why", "T2"), ("T4", "Why", "T3")]
    assert scheme.said("argument") == renamed
    assert "Cause" in [x["name"] for x in bench.document("e")["details"]]
    scheme.restore(1)
    assert scheme.said("argument") == renamed
    assert "Set Why of the event E1 of “stopped” (Stop): “rash” (ADR)" in scheme.history()


def test_roles_are_added_merged_and_deleted(bench, scheme):
    path = scheme.path("events", "Stop") + "roles/"
    scheme.send("post", path, {"name": "What", "takes": ["ADR"]})
    assert scheme.usage(path, role="Cause") == (2, 1, 0, 0)
    scheme.send("post", path + "merge/", {"role": "Theme", "into": "What"})
    [event] = scheme.send("delete", path + "?role=Cause")["events"]
    assert [x["name"] for x in event["roles"]] == ["What"]
    assert scheme.said("argument") == [("T4", "What", "T1")]


def test_a_deleted_type_of_event_leaves_its_triggers(bench, scheme):
    assert scheme.usage(scheme.path("events", "Stop")) == (4, 1, 0, 0)
    assert scheme.send("delete", scheme.path("events", "Stop"))["events"] == []
    assert scheme.said("event", "argument") == []
    assert ("T4", "Grade", "low") in scheme.said("attribute")
    assert "E1" not in bench.export()["d.ann"]


def test_a_merged_label_brings_its_roles(bench, scheme):
    bench.post("events/", {"label": "Change of dose"})
    path = scheme.path("events", "Change of dose") + "roles/"
    scheme.send("post", path, {"name": "Dose", "is_required": True})
    scheme.merge("labels", "Stop", "Change of dose")
    [event] = bench.get("")["events"]
    roles = [(x["name"], x["is_required"]) for x in event["roles"]]
    assert roles == [("Dose", False), ("Theme", False), ("Cause", False)]


def test_a_field_takes_its_values_and_links_along(bench, scheme, user):
    for name in ("Drug", "Suspect"):
        bench.post("fields/", {"name": name})
    bench.post("relations/", {"name": "Due to", "target_fields": ["Drug"]})
    said = (detail("field", "", *x) for x in (("Drug", "aspirin"), ("Suspect", "ASA")))
    set_details(bench, user, *said, detail("field_link", "T2", "Due to", "Drug"))
    scheme.send("patch", scheme.path("fields", "Drug"), {"name": "Medicine"})
    into = scheme.type("fields", "Suspect")["id"]
    assert scheme.usage(scheme.path("fields", "Medicine"), into=into) == (2, 1, 1, 0)
    scheme.merge("fields", "Medicine", "Suspect")
    assert scheme.said("field", "field_link") == [
        ("", "Suspect", "ASA; aspirin"),
        ("T2", "Due to", "Suspect"),
    ]
    assert "Set relation Due to of “rash” (ADR) to the field Suspect" in scheme.history()
    scheme.send("delete", scheme.path("fields", "Suspect"))
    assert scheme.said("field", "field_link") == []
    assert scheme.type("relations", "Due to")["target_fields"] == []


def test_fields_with_two_listed_values_are_not_merged(bench, scheme, user):
    for name in ("Serious", "Grave"):
        bench.post("fields/", {"name": name, "values": ["yes", "no"]})
    set_details(
        bench, user, detail("field", "", "Serious", "yes"), detail("field", "", "Grave", "no")
    )
    assert "different values in d." in scheme.merge("fields", "Grave", "Serious", 400)["detail"]


def test_a_free_fields_texts_are_among_its_first_values(bench, scheme, user):
    bench.post("fields/", {"name": "Sex"})
    set_details(bench, user, detail("field", "", "Sex", "F"))
    path = scheme.path("fields", "Sex") + "values/"
    scheme.send("post", path, {"values": ["female", "male"]})
    scheme.send("post", path + "merge/", {"value": "F", "into": "female"})
    assert scheme.said("field") == [("", "Sex", "female")]


def test_no_withheld_column_fills_a_field(scheme):
    scheme.send("post", "fields/", {"name": "Who", "column": "patient_name"}, 400)


def test_a_column_still_fills_a_value_that_was_renamed(bench, scheme):
    bench.post("fields/", {"name": "Serious", "values": ["Y", "N"], "column": "grave"})
    scheme.send(
        "patch", scheme.path("fields", "Serious") + "values/", {"value": "Y", "name": "yes"}
    )
    assert filled_from({"grave": "y"}, bench.project.field_types.all()) == {"Serious": "yes"}


def test_a_loaded_mention_of_a_new_event_has_no_line_until_it_has_an_argument(bench, scheme):
    loaded = bench.export()["d.ann"]
    bench.post("events/", {"label": "ADR"})
    scheme.send("post", scheme.path("events", "ADR") + "roles/", {"name": "Theme"})
    assert bench.export()["d.ann"] == loaded
    event, argument = detail("event", "T2", "", ""), detail("argument", "T2", "Theme", "", "T1")
    for operation in (event, argument):
        operation["detail"]["event"] = "E99"
    bench.edit("d", event, argument, add("T5", "ADR", (8, 12)))
    lines = [x.split("\t")[1].strip() for x in bench.export()["d.ann"].splitlines()]
    assert [x for x in lines if x.startswith("ADR:")] == ["ADR:T2 Theme:T1", "ADR:T5"]


def test_a_trigger_that_a_script_makes_an_entity_is_exported_as_one(bench, scheme):
    bench.edit("d", change("T4", "Drug", (38, 45)))
    exported = bench.export()
    assert "E1" not in exported["d.ann"]
    assert "A5\tGrade T4 low" in exported["d.ann"]
    assert "\nDrug" not in exported["annotation.conf"].partition("[events]")[2]
