"""Names as people type them, and fields, in every format."""

import csv
import io
import json

import pytest

from annotator.corpus.models import Project
from annotator.formats.scheme_file import SCHEME_FILE
from annotator.projects.description import scheme_of
from annotator.projects.metadata import set_chosen
from tests.support.brat_rules import check_ann
from tests.support.project import add, detail, set_status

LABELS = ["Drug + dose", "Sign/Symptom", "Pain ?", "Pain", "症状"]
TEXT = "one two six ten end"
FORMATS = ["brat", "jsonl", "csv"]


def send(bench, method, path, **body):
    response = getattr(bench.api, method)(f"{bench.url}/{path}", body, format="json")
    assert response.status_code == 200, response.content


def id_of(bench, kind, name):
    return next(x["id"] for x in bench.get("")[kind] if x["name"] == name)


@pytest.fixture
def typed(bench):
    bench.load({"posts.csv": f"id,text,drug\nd,{TEXT},Lipitor\n"})
    send(bench, "post", "labels/", labels=LABELS)
    send(bench, "post", "attributes/", name="How sure?", values=["not at all", "≥ 90%"])
    send(bench, "post", "fields/", name="Suspect drug", column="drug")
    send(bench, "post", "fields/", name="Serious", values=["yes", "no"])
    ends = {"sources": LABELS[1:], "targets": LABELS[:1], "target_fields": ["Suspect drug"]}
    send(bench, "post", "relations/", name="Caused by", **ends)
    bench.edit(
        "d",
        *(add(f"T{n + 1}", label, (4 * n, 4 * n + 3)) for n, label in enumerate(LABELS)),
        detail("attribute", "T2", "How sure?", "not at all"),
        detail("relation", "T2", "Caused by", "", other="T1"),
        detail("field_link", "T3", "Caused by", "Suspect drug"),
        detail("field", "", "Serious", "no"),
        set_status("accepted"),
    )
    return bench


def test_brat_gets_spellings_that_it_accepts_and_shows_the_names(typed):
    files = typed.export()
    check_ann(files["d.ann"], files["annotation.conf"])
    assert "A1\tHow_sure T2 not_at_all\nR1\tCaused_by Arg1:T2 Arg2:T1\n" in files["d.ann"]
    shown = {"Drug_dose | Drug + dose", "u75c7u72b6 | 症状", "Caused_by | Caused by"}
    assert shown <= set(files["visual.conf"].splitlines())


@pytest.mark.parametrize("kind", FORMATS)
def test_an_export_loads_whole_into_a_new_project_and_adds_nothing_to_its_own(typed, kind):
    before, files = typed.export(), typed.export("--format", kind)
    files |= {"d.txt": TEXT} if kind == "csv" else {}
    assert typed.load(files, project="Q").status == 0
    assert typed.export(project="Q") == before
    again = typed.load(files)
    assert (again.status, "duplicate" in again.text) == (0, True), again.text
    assert typed.export() == before


def test_the_table_shows_names_links_and_fields(typed):
    table = typed.export("--format", "csv")["mentions.csv"].removeprefix("\ufeff")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [row["label"] for row in rows] == LABELS
    assert [(row["attributes"], row["links"], row["targets"]) for row in rows[1:3]] == [
        ("How sure?=not at all", "Caused by=T1", "one"),
        ("", "Caused by=field: Suspect drug", "Lipitor"),
    ]
    assert {(x["field: Suspect drug"], x["field: Serious"]) for x in rows} == {("Lipitor", "no")}
    typed.load({"m.csv": table, "d.txt": TEXT}, project="Q")
    assert typed.export("--format", "csv", project="Q")["mentions.csv"].count("Lipitor") == 7


def test_json_lines_show_names_links_and_fields(typed):
    record = json.loads(typed.export("--format", "jsonl")["documents.jsonl"])
    assert [x["label"] for x in record["mentions"]] == LABELS
    assert [x["name"] for x in record["details"]] == ["How sure?", "Caused by"]
    assert record["fields"] == {"Suspect drug": "Lipitor", "Serious": "no"}
    assert record["field_links"] == [
        {"mention": "T3", "type": "Caused by", "field": "Suspect drug"}
    ]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_withheld_column_fills_no_field_here_or_where_the_export_was_loaded(typed, kind):
    typed.load({"d.txt": TEXT} | typed.export("--format", "brat"), project="Q")
    for project in Project.objects.all():
        set_chosen(project=project, keys=["drug"], chosen=False, user=None)
        assert "Lipitor" not in str(typed.export("--format", kind, project=project.name))


def test_other_fields_than_the_stored_ones_are_no_duplicate(typed):
    files = typed.export()
    files["suture-record.jsonl"] = files["suture-record.jsonl"].replace('"no"', '"yes"')
    assert "other annotations already" in typed.load(files).text


def test_an_export_keeps_its_meaning_where_its_spellings_mean_something_else(typed):
    typed.load({"annotation.conf": "[entities]\nDrug_dose\nPain_2\n"}, project="Q")
    typed.load(typed.export(), project="Q")
    record = json.loads(typed.export("--format", "jsonl", project="Q")["documents.jsonl"])
    assert [x["label"] for x in record["mentions"]] == LABELS


def test_a_name_from_an_ann_stays_as_it_came_until_it_is_renamed(bench):
    ann = (
        "T7\tSign/Symptom 0 3\tone\nT2\tÄnderung 4 7\ttwo\nA4\tGrad(%) T7 >5\nA2\tNeg T7\n"
        "E3\tÄnderung:T2 Für:T7 Für2:T7\nR9\tvor/nach Arg1:T7 Arg2:E3\t\n#1\tAnnotatorNotes R9\t?\n"
    )
    bench.load({"d.txt": TEXT, "d.ann": ann}, "--accepted")
    assert bench.export()["d.ann"] == ann
    bench.load(bench.export(), project="Q")
    assert bench.export(project="Q") == bench.export()
    grade, change = id_of(bench, "attributes", "Grad(%)"), id_of(bench, "labels", "Änderung")
    send(bench, "patch", f"attributes/{grade}/values/", value=">5", name="over five")
    send(bench, "patch", f"attributes/{grade}/", name="Grade")
    send(bench, "patch", f"events/{change}/roles/", role="Für", name="For")
    send(bench, "patch", f"labels/{change}/", name="A change")
    send(bench, "patch", f"relations/{id_of(bench, 'relations', 'vor/nach')}/", name="Before")
    new = {">5": "over_five", "Grad(%)": "Grade", "Für": "For", "Änderung": "A_change"}
    for old, word in (new | {"vor/nach": "Before"}).items():
        ann = ann.replace(old, word)
    assert bench.export()["d.ann"] == ann


def test_doccanos_labels_are_kept_as_typed(bench):
    spans = [[4 * n, 4 * n + 3, label] for n, label in enumerate(LABELS)]
    bench.load({"a.jsonl": json.dumps({"id": "d", "text": TEXT, "label": spans})}, "--accepted")
    assert [x["label"] for x in bench.document("d")["mentions"]] == LABELS
    files = bench.export()
    check_ann(files["d.ann"], files["annotation.conf"])


def test_labels_are_chosen_by_their_typed_names(typed):
    assert typed.load(typed.export(), "--labels", "Pain ?", project="Q").status == 0
    assert [x.name for x in scheme_of(Project.objects.get(name="Q")).labels] == ["Pain ?"]
    assert typed.export(project="Q")["d.ann"] == "T3\tPain 8 11\tsix\n"
    assert typed.load(typed.export(), "--labels", "Drug_dose", "--text-only").status == 0
    assert [x["name"] for x in typed.get("")["labels"]] == LABELS


def test_a_chosen_label_keeps_the_spelling_of_its_files(bench):
    ann = "T1\tEffet-indésirable 0 3\tone\n"
    bench.load({"d.txt": TEXT, "d.ann": ann}, "--accepted", "--labels", "Effet-indésirable")
    assert bench.export()["d.ann"] == ann


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ("{", "line 1: It is not valid JSON"),
        ('{"labels": [{"colour": "red"}]}', "Label 1 of the scheme must be an object with a name."),
        ('{"labels": [{"name": "A", "spelling": "a b"}]}', '"spelling" must be a word'),
        ('{"fields": [{"name": "A"}, {"name": "A"}]}', "two fields are called “A”"),
        ('{"relations": [{"name": "A", "sources": "B"}]}', '"sources" must be a list of names'),
    ],
)
def test_a_bad_file_of_the_scheme_is_refused_with_its_cause(bench, scheme, cause):
    assert cause in bench.load({SCHEME_FILE: scheme}).text
    assert bench.get("")["labels"] == []
