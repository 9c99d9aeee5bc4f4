import csv
import json
import uuid
from importlib import import_module

import pytest
from django.apps import apps

from annotator.annotations.models import AnnotationSet, Coding
from annotator.formats.records import Detail
from tests.support.files import write
from tests.support.project import add, detail, remove

LONG = "999000011000000103"
LOADED = "T1\tADR 0 4\trash\nN7\tReference T1 Other:0042\tRash\n"


def test_codes_go_out_in_every_format_and_come_back(bench, load_terms):
    bench.load({"a.txt": "rash, sore head", "a.ann": LOADED}, "--accepted")
    assert bench.export()["a.ann"] == LOADED
    bench.edit("a", add("T2", "ADR", (6, 15)), detail("code", "T2", f"T:{LONG}", "Headache"))
    load_terms(release="two")
    brat = bench.export()
    assert (
        brat["a.ann"] == f"{LOADED}T2\tADR 6 15\tsore head\nN8\tReference T2 T:{LONG}\tHeadache\n"
    )
    assert "[normalization]\nOther\t<URL>:" in brat["tools.conf"]
    assert "\nT\t<URL>:" in brat["tools.conf"]
    rows = list(csv.DictReader(bench.export("--format", "csv")["mentions.csv"].splitlines()))
    assert [(x["codes"], x["releases"]) for x in rows] == [("Other:0042", ""), (f"T:{LONG}", "one")]
    lines = bench.export("--format", "jsonl")
    assert json.loads(lines["documents.jsonl"])["mentions"][1]["codes"] == [
        {"terminology": "T", "code": LONG, "term": "Headache", "release": "one"}
    ]
    bench.load(lines, project="Copy")
    assert bench.export("--format", "jsonl", project="Copy") == lines
    texts = {"a.txt": brat["a.txt"]}
    for name, files in (("B", bench.export("--all")), ("C", bench.export("--format", "csv"))):
        assert bench.load(files | texts, project=name).status == 0
        assert bench.export("--format", "csv", project=name) == bench.export("--format", "csv")


def test_a_table_of_mentions_loads_onto_texts_that_are_there(bench):
    ann = "T1\tADR 0 2;3 7\t-a rash\nA1\tSeverity T1 mild\nA2\tNegated T1\n"
    ann += "#1\tAnnotatorNotes T1\t=1\n"
    bench.load({"w/a.txt": "-a rash", "w/a.ann": ann, "b.txt": ""}, "--accepted")
    table = bench.export("--format", "csv")
    assert "There is no a.txt" in bench.load(table, project="Copy").text
    bench.load({"w/a.txt": "-a rash", "b.txt": ""}, project="Copy")
    cut = bench.load({"m.csv": table["mentions.csv"].rpartition(",")[0]}, project="Copy")
    assert ("m.csv, line 2: It has" in cut.text, "cut off" in cut.text) == (True, True)
    bench.load(table, project="Copy")
    assert bench.export(project="Copy")["w/a.ann"] == ann


def test_a_script_may_change_the_codes_in_json_lines(bench):
    bench.load({"a.txt": "rash", "a.ann": LOADED}, "--accepted")
    record = json.loads(bench.export("--format", "jsonl")["documents.jsonl"])
    del record["mentions"][0]["codes"]
    bench.load({"d.jsonl": json.dumps(record)}, project="Unsaid")
    assert bench.export(project="Unsaid")["a.ann"] == LOADED
    record["mentions"][0]["codes"] = [{"terminology": "T", "code": "13"}]
    bench.load({"d.jsonl": json.dumps(record)}, project="Copy")
    assert bench.export(project="Copy")["a.ann"] == "T1\tADR 0 4\trash\nN8\tReference T1 T:13\t\n"
    record["mentions"][0]["codes"][0]["code"] = 13
    assert "as strings" in bench.load({"d.jsonl": json.dumps(record)}, project="Third").text


@pytest.mark.parametrize("operation", [remove("T1"), detail("code", "T1", "Other:0042", None)])
def test_a_loaded_code_goes_when_it_or_its_mention_is_removed(bench, operation):
    bench.load({"a.txt": "rash", "a.ann": LOADED}, "--accepted")
    bench.edit("a", detail("code", "T1", "nocolon", ""), expect=400)
    bench.edit("a", operation)
    assert "Reference" not in bench.export("--all")["a.ann"]


def test_folders_of_codes_in_cadecs_layout_join_their_mentions(bench):
    folder = write(
        bench.fresh("corpus"),
        {
            "text/A.1.txt": "hip and leg ache, odd",
            "original/A.1.ann": "T1\tADR 0 3;12 16\thip ache\nT2\tADR 18 21\todd",
            "sct/A.1.ann": "TT1\t1000001 | Hip 2 | + 1000002|Ache|  0 3;12 16\thip ache\n"
            "TT2\tCONCEPT_LESS 18 21\todd\nTT3\t1000003 | Leg | 8 11\tleg\n",
            "meddra/A.1.ann": "TT1\t19000001/19000002 0 3;12 16\thip ache\n",
        },
    )
    said = bench.run("load", "P", folder, "--accepted")
    assert said.status == 0
    assert "sct/A.1.ann, line 3: No mention has its offsets" in said.text
    lines = bench.export()["text/A.1.ann"].splitlines()[2:]
    assert [line.partition("Reference ")[2] for line in lines] == [
        "T1 MedDRA:19000001\t",
        "T1 MedDRA:19000002\t",
        "T1 SNOMED_CT:1000001\tHip 2",
        "T1 SNOMED_CT:1000002\tAche",
        "T2 SNOMED_CT:NO_CONCEPT\tNo suitable concept",
    ]
    assert "only together" in bench.run("load", "P", folder / "sct").text
    ordinary = {"sct/b.txt": "rash", "sct/b.ann": "T1\tADR 0 4\trash\n"}
    assert "1 document with 1 mention" in bench.load(ordinary).text


ONCE = "T1\tADR 0 4\trash\nN1\tReference T1 SYMP:0000504\tRash\n"
TWICE = ONCE.replace("SYMP:", "SYMP:SYMP:")


def load_symptoms(bench, name="SYMP"):
    folder = write(bench.fresh("obo"), {"s.obo": "[Term]\nid: SYMP:0000504\nname: Rash\n"})
    assert bench.run("terminology", "load", name, folder, "--release", "one").status == 0


def stored_codes():
    return set(Coding.objects.values_list("terminology", "code", "release"))


@pytest.mark.parametrize(
    ("name", "written"), [("SYMP", ONCE), ("symp", ONCE), ("S", ONCE.replace("SYMP:", "S:SYMP:"))]
)
def test_a_name_that_is_the_codes_own_prefix_is_written_once(bench, name, written):
    load_symptoms(bench, name)
    bench.load({"a.txt": "rash", "a.ann": "T1\tADR 0 4\trash\n"}, "--accepted")
    bench.edit("a", detail("code", "T1", f"{name}:SYMP:0000504", "Rash"))
    assert bench.export()["a.ann"] == written
    for format_ in ("brat", "jsonl", "csv"):
        files = bench.export("--format", format_)
        assert "symp:symp" not in "".join(files.values()).lower()
        bench.load(files | {"a.txt": "rash"}, project=format_)
    assert Coding.objects.count() == 4
    assert stored_codes() == {(name, "SYMP:0000504", "one")}


@pytest.mark.parametrize("is_late", [False, True])
def test_a_prefix_loads_once_or_twice_and_also_before_its_terminology(bench, is_late):
    if not is_late:
        load_symptoms(bench)
    bench.load({"a.txt": "rash", "a.ann": ONCE, "b.txt": "rash", "b.ann": TWICE}, "--accepted")
    bench.edit("a", detail("note", "T1", "", "Before"))
    if is_late:
        load_symptoms(bench)
    assert stored_codes() == {("SYMP", "SYMP:0000504", "")}
    assert bench.export()["b.ann"] == ONCE
    bench.edit("a", detail("code", "T1", "SYMP:0000504", None))  # as a page from before has it
    assert "Reference" not in bench.export()["a.ann"]
    document = bench.document("a")
    back = {"id": uuid.uuid4(), "revision": document["revision"], "to": 2}
    assert bench.post(f"documents/{document['id']}/history/", back).status_code == 200
    assert [x.code for x in Coding.objects.all()] == ["SYMP:0000504"] * 2


def test_an_upgrade_completes_the_codes_that_were_loaded_with_one_prefix(bench):
    load_symptoms(bench)
    bench.load({"a.txt": "rash", "a.ann": ONCE}, "--accepted")
    Coding.objects.update(code="0000504")
    import_module("annotator.annotations.migrations.0018_whole_codes").complete(apps, None)
    assert stored_codes() == {("SYMP", "SYMP:0000504", "")}


def test_a_long_code_that_was_stored_as_a_reference_is_still_exported(bench):
    name = f"Other:{'1' * 120}"
    ann = f"T1\tADR 0 4\trash\nN1\tReference T1 {name}\tRash\n"
    bench.load({"a.txt": "rash", "a.ann": ann}, "--accepted")
    Coding.objects.all().delete()
    reference = Detail("reference", "T1", f"Reference {name}", "", "Rash")
    AnnotationSet.objects.update(detached_details={"0": reference})
    assert bench.export()["a.ann"] == ann
