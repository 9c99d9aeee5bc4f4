import json

import pytest

from annotator.audit.models import Entry
from annotator.corpus.models import Document, Metadatum, Project, ReportRow
from tests.annotator.formats.test_tables import table, workbook
from tests.annotator.transfer.test_uploads import report_of, send
from tests.support.project import set_status

ROWS = [
    ["mrn", "patient_name", "ward", "note"],
    ["4400123", "Example", "East", "Knee pain since Monday"],
    ["4400987", "Sample", "West", "Dry cough at night"],
]
TABLE = {"notes.csv": table(ROWS)}
RECORD = dict(zip(*ROWS[:2], strict=True))


def stored(project="P"):
    cells = Metadatum.objects.filter(document__project__name=project)
    return set(cells.values_list("key", flat=True))


def choose(bench, key, chosen=True):
    return bench.post("identifier-columns/", {"key": key, "chosen": chosen})


@pytest.fixture
def unchosen(bench):
    """With identifiers that are stored and that nobody has chosen, as an upgrade leaves them."""
    bench.load(TABLE, "--keep-columns", "mrn", "patient_name")
    Project.objects.update(chosen_columns=[])
    return bench


@pytest.mark.parametrize(
    "files",
    [
        TABLE,
        {"a.xlsx": workbook(A=ROWS)},
        {"a.json": json.dumps([RECORD])},
        {"a.jsonl": json.dumps({"text": "a rash", "label": [[2, 6, "A"]], "meta": RECORD})},
        {"a.json": json.dumps([{"id": 1, "data": RECORD, "annotations": []}])},
        {"a.jsonl": json.dumps({"suture": 1, "name": "a", "text": "x", "metadata": RECORD})},
    ],
    ids=["CSV", "Excel", "JSON", "doccano", "Label Studio", "an earlier export"],
)
def test_identifiers_stay_out_and_the_report_says_so(bench, files):
    assert 'left out: "mrn", "patient_name"' in bench.load(files).text
    assert stored() - {"note"} == {"ward"}


def test_identifiers_without_a_heading_of_their_own_stay_out(bench):
    nested = {"text": "a rash", "seen_by": [{"surname": "Example"}], "ward": "East"}
    bench.load({"a.csv": table(ROWS[1:]), "b.json": json.dumps([nested])})
    assert (Document.objects.count(), stored()) == (3, {"ward"})


def test_the_preview_offers_them_and_a_chosen_one_is_shown(bench):
    upload, _ = send(bench, TABLE)
    summary = report_of(bench, upload, preview=True, keep_columns=["mrn"])["summary"]
    assert summary["identifier_columns"] == ["mrn", "patient_name"]
    assert Project.objects.get().chosen_columns == []
    report_of(bench, upload, keep_columns=["mrn"])
    assert bench.colleague("ann").document("notes/1")["metadata"] == {
        "mrn": "4400123",
        "ward": "East",
    }


def test_a_column_chosen_on_a_second_load_reaches_the_stored_documents(bench):
    bench.load(TABLE)
    for _ in range(2):
        bench.load(TABLE, "--keep-columns", "MRN")
    assert bench.document("notes/2")["metadata"] == {"ward": "West", "mrn": "4400987"}
    assert (Document.objects.count(), Metadatum.objects.count()) == (2, 4)


def test_a_column_to_keep_that_no_table_has_is_reported(bench):
    assert 'No metadata is headed "mnr"' in bench.load(TABLE, "--keep-columns", "mnr").text


def test_stored_identifiers_are_withheld_from_the_editor_and_the_filters(unchosen):
    annotator = unchosen.colleague("ann")
    assert annotator.document("notes/1")["metadata"] == {"ward": "East"}
    assert [choice["key"] for choice in annotator.get("metadata/")] == ["ward"]
    assert annotator.get("documents/", key="mrn", value="4400123")["count"] == 0


@pytest.mark.parametrize("format_", ["brat", "jsonl"])
def test_stored_identifiers_are_withheld_from_exports(unchosen, format_):
    exported = str(unchosen.export("--all", "--format", format_))
    assert [x in exported for x in ("East", "4400123", "Example")] == [True, False, False]


def test_a_manager_chooses_a_stored_column_and_withholds_it_again(unchosen):
    assert choose(unchosen, "mrn").json() == [
        {"key": "mrn", "documents": 2, "chosen": True},
        {"key": "patient_name", "documents": 2, "chosen": False},
        {"key": "ward", "documents": 2, "chosen": True},
    ]
    assert unchosen.get("documents/", key="mrn", value="4400123")["count"] == 1
    choose(unchosen, "mrn", chosen=False)
    assert unchosen.document("notes/1")["metadata"] == {"ward": "East"}
    assert Entry.objects.filter(detail="Withheld the column “mrn”").count() == 1


def test_a_manager_can_withhold_any_column_also_from_later_loads(unchosen):
    choose(unchosen, "ward", chosen=False)
    assert "East" not in str(unchosen.export("--all"))
    assert 'left out: "ward"' in unchosen.load({"more.csv": "ward,text\nEast,A rash\n"}).text


def test_a_stored_cell_with_identifiers_inside_is_withheld_until_it_is_chosen(bench):
    bench.load({"a.txt": "rash"})
    Document.objects.get().metadata.create(key="seen_by", value='[{"surname":"Example"}]')
    assert "Example" not in str([bench.export("--all"), bench.get("metadata/")])
    assert [x["chosen"] for x in bench.get("identifier-columns/")] == [False]
    choose(bench, "seen_by")
    assert "Example" in str(bench.export("--all"))


def test_loading_a_table_again_takes_record_numbers_out_of_the_names(bench):
    bench.load(TABLE, "--name-column", "mrn")
    bench.edit("4400123", set_status("accepted"))
    bench.load(TABLE)
    assert bench.document("notes/1")["status"] == "accepted"
    assert "4400123" not in str([bench.export("--all"), list(ReportRow.objects.values())])


@pytest.mark.parametrize("format_", ["brat", "jsonl"])
def test_a_choice_survives_export_and_load(unchosen, format_):
    choose(unchosen, "mrn")
    exported = unchosen.export("--all", "--format", format_)
    assert '"mrn" may identify a person' in unchosen.load(exported, project="Q").text
    assert unchosen.export("--all", "--format", format_, project="Q") == exported
    assert stored("Q") == {"mrn", "ward"}


def test_loading_an_export_does_not_show_what_a_manager_has_withheld(unchosen):
    choose(unchosen, "mrn")
    exported = unchosen.export("--all")
    choose(unchosen, "mrn", chosen=False)
    unchosen.load(exported)
    assert unchosen.document("notes/1")["metadata"] == {"ward": "East"}


@pytest.mark.parametrize("column", ["mrn", "patient_name", "ward"])
def test_a_table_that_another_column_named_is_not_doubled(bench, column):
    bench.load(TABLE, "--name-column", column)
    longer = [ROWS[0], ["4400555", "Other", "North", ROWS[1][3]], *ROWS[1:], ROWS[1]]
    said = bench.load({"renamed.csv": table(longer)})
    assert "Loaded 1 document" in said.text
    assert (f'by "{column}", which may identify a person' in said.text) == (column != "ward")


def test_a_numbered_table_is_not_doubled_by_naming_it(bench):
    bench.load(TABLE)
    bench.load(TABLE, "--name-column", "ward")
    assert Document.objects.count() == 2


def test_a_new_id_with_a_known_text_is_a_new_document(bench):
    bench.load({"a.csv": "id,ward,text\n1,2,No complaints\n"})
    bench.load({"a.csv": "id,ward,text\n7,1,No complaints\n1,2,No complaints\n"})
    assert Document.objects.count() == 2
