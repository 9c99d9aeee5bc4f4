import json
import uuid

import pytest

from annotator.corpus.models import LoadTrace, Metadatum, ReportRow
from annotator.errors import UserError
from annotator.learning.models import LoadedSuggestions
from annotator.transfer import unloading
from tests.support.ann import pair
from tests.support.project import add, set_status

CONF = "[entities]\nSign\nDrug\n[relations]\nBy Arg1:Sign, Arg2:Drug\n[attributes]\nSide Arg:Sign\n"
SHEET = "id,text,ward,site\na,a rash,2,York\nb,an itch,3,Hull\n"


def last(bench):
    return bench.get("loads/")["results"][0]["id"]


def undo(bench, load=None):
    return bench.run("unload", "P", load or last(bench), "--yes")


def test_an_undone_load_leaves_the_project_as_it_was(bench, monkeypatch):
    monkeypatch.setattr(unloading, "_AT_ONCE", 2)
    bench.load({"t.csv": SHEET} | pair("c", "pain", ("ADR", "pain")))
    before = bench.export("--all"), bench.get("")
    marks, more = [("Sign", "rash"), ("Drug", "a")], "R1\tBy Arg1:T1 Arg2:T2\nA1\tSide T1\n"
    new = {f"{n}.txt": "x" for n in range(4)} | {"u.csv": "id,text,mrn\nz,wrong,77\n"}
    new |= pair("a", "a rash", *marks, more=more) | pair("c", "pain", ("ADR", "pain"))
    new |= {"annotation.conf": CONF, "t.csv": SHEET.replace("3,Hull", "4,")}
    bench.load(new, "--accepted", "--update-metadata", "--keep-columns", "mrn")
    assert bench.document("b")["metadata"] == {"ward": "4"}
    assert bench.document("c")["status"] == "accepted"
    undo(bench)
    assert bench.export("--all") == before[0]
    assert bench.get("") == before[1]
    bench.project.refresh_from_db()
    assert bench.project.chosen_columns == []
    assert not ReportRow.objects.filter(document="z").exists()
    assert bench.get("loads/")["results"][0]["is_undone"]
    with pytest.raises(UserError, match="undone already"):
        undo(bench)


def test_it_first_says_whose_work_would_go_and_keeps_a_label_that_other_work_has(bench):
    bench.load({"old.txt": "an itch"})
    bench.load(pair("a", "rash on calmex", ("Sign", "rash"), ("Drug", "calmex")))
    bench.edit("old", add("T1", "Sign", (3, 7)))
    bench.colleague("ann").edit("a", set_status("accepted"))
    said = bench.run("unload", "P", last(bench)).text
    assert "Work of ann: 1 document\nLabels to delete: Drug\n" in said
    assert "other work has them: Sign\nNothing has been changed" in said
    assert bench.project.documents.count() == 2
    assert bench.post(f"loads/{last(bench)}/undo/").json()["is_done"]
    assert [x["label"] for x in bench.document("old")["mentions"]] == ["Sign"]
    assert list(bench.project.label_ids()) == ["Sign"]
    assert "1 document, undone" in bench.run("loads", "P").text


def test_what_was_changed_since_stays(bench):
    bench.load({"t.csv": SHEET})
    bench.load(
        {"t.csv": SHEET.replace("York", "Ely")} | pair("a", "a rash", ("ADR", "rash")),
        "--update-metadata",
    )
    second = last(bench)
    bench.load({"t.csv": SHEET.replace("York", "Bath")}, "--update-metadata")
    bench.edit("a", set_status("accepted"))
    undo(bench, second)
    document = bench.document("a")
    assert (document["metadata"]["site"], document["status"]) == ("Bath", "accepted")
    assert bench.export()["a.ann"] == "T1\tADR 2 6\trash\n"
    undo(bench)
    assert bench.document("a")["metadata"]["site"] == "York"


@pytest.mark.parametrize("flags", [(), ("--accepted",)])
@pytest.mark.parametrize("how", ["by hand", "in bulk"])
def test_loaded_work_that_a_person_has_changed_stays(bench, flags, how):
    bench.load({"a.txt": "a rash"} | pair("z", "itch", ("Sign", "itch")))
    bench.load(pair("a", "a rash", ("ADR", "rash")), *flags)
    if how == "by hand":
        bench.edit("a", add("T2", "ADR", (0, 1)))
    else:
        relabel = {"action": "relabel", "label": bench.project.label_ids()["Sign"]}
        bench.post("changes/", {"id": uuid.uuid4(), "query": {"phrase": "rash"}} | relabel)
    before = bench.export("--all")["a.ann"]
    assert before != "T1\tADR 2 6\trash\n"
    undo(bench)
    assert bench.export("--all")["a.ann"] == before


def test_it_names_the_later_loads_whose_work_would_go(bench):
    bench.load({"a.txt": "a rash"})
    first = last(bench)
    bench.load(pair("a", "a rash", ("ADR", "rash")))
    assert f"go too: {last(bench)}\n" in bench.run("unload", "P", first).text


def test_earlier_suggestions_come_back(bench):
    for span in ([2, 6, "ADR"], [0, 1, "Other"]):
        record = json.dumps({"id": "a", "text": "a rash", "label": [span]})
        bench.load({"s.jsonl": record}, "--as-suggestions")
    undo(bench)
    assert [x[0] for x in LoadedSuggestions.objects.get().mentions] == ["ADR"]
    assert list(bench.project.label_ids()) == ["ADR"]


def test_a_deleted_document_leaves_no_earlier_cell_behind(bench):
    bench.load({"t.csv": SHEET})
    bench.load({"t.csv": SHEET.replace("York", "Ely")}, "--update-metadata")
    bench.post("documents/deletion/", {"matching": {"search": "rash"}})
    assert "York" not in str(list(LoadTrace.objects.values_list("changes")))


def test_corrected_metadata_is_offered_and_then_taken(bench):
    bench.load({"t.csv": SHEET})
    corrected = {"t.csv": "id,text,ward,mrn\na,a rash,9,1\nb,an itch,3,2\n"}
    assert (
        '1 document differs from what is stored, which is kept: "ward"'
        in bench.load(corrected).text
    )
    assert bench.document("a")["metadata"]["ward"] == "2"
    bench.load(corrected, "--update-metadata")
    assert bench.document("a")["metadata"] == {"ward": "9", "site": "York"}
    assert not Metadatum.objects.filter(key="mrn").exists()


def test_a_label_is_read_as_another_and_a_former_name_never_unseen(bench):
    bench.load(pair("a", "rash", ("ADR", "rash")))
    conf = {"annotation.conf": "[entities]\nAE\n[attributes]\nSide Arg:AE\n"}
    bench.load(pair("b", "itch", ("AE", "itch")) | conf, "--label-as", "AE", "ADR")
    assert [x.name for x in bench.project.labels.all()] == ["ADR"]
    assert bench.project.attribute_types.get(name="Side").applies_to == ["ADR"]
    assert "former name of “ADR”" in bench.load(pair("c", "pain", ("AE", "pain"))).text
    bench.load(pair("d", "ache", ("AE", "ache")), "--label-as", "AE", "AE")
    assert [bench.document(x)["mentions"][0]["label"] for x in "bcd"] == ["ADR", "ADR", "AE"]
    undo(bench)
    assert bench.project.labels.get().former_names == ["AE"]
    with pytest.raises(UserError, match="no label “ADD”"):
        bench.load(pair("e", "ache", ("X", "ache")), "--label-as", "X", "ADD")


def test_a_renamed_document_keeps_its_work_and_loses_its_old_name(bench):
    bench.load(pair("okafor", "rash", ("ADR", "rash")) | {"b.txt": "itch"}, "--accepted")
    path = f"documents/{bench.document('okafor')['id']}/name/"
    assert [bench.put(path, {"name": x}).status_code for x in ("b", "../c", " ")] == [409, 400, 400]
    assert bench.put(path, {"name": "ward/1"}).json() == {"name": "ward/1"}
    assert bench.export()["ward/1.ann"] == "T1\tADR 0 4\trash\n"
    assert "okafor" not in str(list(ReportRow.objects.values_list()))


def test_two_members_files_load_as_readings_and_go_again(bench):
    bench.load({"a.txt": "a rash"})
    before = bench.get("documents/")
    spans = {"ann": [[2, 6, "ADR"]], "ben": [[0, 6, "ADR"]], "idle": []}
    members = {
        f"{name}.jsonl": json.dumps({"id": "a", "text": "a rash", "label": own})
        for name, own in spans.items()
    }
    bench.load(members, "--accepted")
    [listed] = bench.get("documents/")["results"]
    assert listed["state"] == "disputed"
    assert [x["username"] for x in listed["readers"]] == ["ann", "ben"]
    assert "Work of ann: 1 document" in undo(bench).text
    assert bench.get("documents/") == before


def test_an_exported_table_loads_beside_its_own_sheet(bench):
    bench.load({"t.csv": SHEET})
    bench.load(pair("a", "a rash", ("ADR", "rash")), "--accepted")
    table = bench.export("--format", "csv")["mentions.csv"]
    said = bench.load({"mentions.csv": table, "t.csv": SHEET}, project="Q")
    assert (said.status, "2 documents with 1 mention" in said.text) == (0, True)
    assert bench.export("--all", project="Q") == bench.export("--all")


@pytest.mark.parametrize("heading", ["id", "visit"])
def test_a_renamed_row_is_known_again(bench, heading):
    sheet = f"{heading},text,ward\n1,a rash,2\n"
    bench.load({"t.csv": sheet})
    for name in ("first", "second"):
        bench.put(f"documents/{bench.project.documents.get().pk}/name/", {"name": name})
    bench.load({"t.csv": sheet.replace(",2", ",9")}, "--update-metadata")
    assert bench.project.documents.get().metadata.get(key="ward").value == "9"
