import pytest

from annotator.corpus.models import Project
from annotator.learning.training.snapshots import take_snapshot
from annotator.projects.services import create_project
from tests.support.project import add, detail, remove, set_status

OTHER = {
    "d.txt": "dry cough",
    "d.ann": "T1\tADR 4 9\tcough\nT2\tSign 0 3\tdry\nA1\tGrade T1 mild\n"
    "R1\tcaused_by Arg1:T1 Arg2:T2\n",
}


@pytest.fixture
def into(bench, user):
    project = create_project(name="Q", creator=user)
    bench.load(OTHER, "--accepted", project="Q")
    return project


def merge(scheme, into, expect=200):
    return scheme.send("post", "merge/", {"name": "P", "into": into.pk}, expect)


def test_documents_move_with_their_work_and_history(bench, scheme, into):
    into.documents.update(name="e")
    said = scheme.said("attribute", "relation", "argument")
    bench.edit("d", remove("T2"))
    merged = merge(scheme, into)
    assert list(Project.objects.all()) == [into]
    assert sorted(x["name"] for x in merged["labels"]) == ["ADR", "Drug", "Sign", "Stop"]
    bench.project, bench.url = into, f"/api/v1/projects/{into.pk}"
    assert scheme.type("attributes", "Grade")["values"] == ["mild", "low", "high"]
    keys = [x["key"] for type_ in merged["attributes"] for x in type_["options"]]
    assert len(set(keys)) == len(keys)
    scheme.restore(1)
    assert scheme.said("attribute", "relation", "argument") == said


def test_moved_work_still_teaches_the_types_that_it_was_done_for(bench, scheme, into):
    bench.load({"plain.txt": "a rash"}, "--split", "train")
    bench.edit("plain", add("T1", "ADR", (2, 6)), set_status("accepted"))
    merge(scheme, into)
    assert take_snapshot(into).train[-1].unannotated == []


def test_a_taken_name_goes_into_a_folder_and_a_withheld_column_stays_so(bench, scheme, into):
    bench.project.documents.get().metadata.create(key="mrn", value="123")
    Project.objects.filter(pk=into.pk).update(chosen_columns=["mrn"])
    merge(scheme, into)
    into.refresh_from_db()
    assert sorted(into.documents.values_list("name", flat=True)) == ["d", "merged/d"]
    assert (into.chosen_columns, into.withheld_columns) == ([], ["mrn"])


def test_it_waits_for_everyone_to_be_there_and_to_have_stopped(bench, scheme, into):
    colleague = bench.colleague("ann", "reviewer")
    assert "Add ann" in merge(scheme, into, 400)["detail"]
    into.memberships.create(user=colleague.user, role="annotator")
    colleague.edit("d", detail("note", "T1", "", "seen"))
    assert "ann is working" in merge(scheme, into, 409)["detail"]


def test_nothing_moves_if_two_types_of_one_name_are_unlike(bench, scheme, into):
    into.attribute_types.filter(name="Grade").update(values=[""])
    before = bench.get("")
    assert "only on or off" in merge(scheme, into, 400)["detail"]
    assert bench.get("") == before


def test_you_must_manage_both(scheme, into):
    into.memberships.update(role="reviewer")
    merge(scheme, into, 404)
