import csv
import io

import pytest

from annotator.annotations.documents import in_batches
from annotator.errors import UserError
from annotator.formats.json_lines import RECORD_FILE
from annotator.formats.scheme_file import SCHEME_FILE
from annotator.projects.services import create_project
from tests.support import files
from tests.support.project import add, change, remove, set_status

TEXT = "😀 =1+1 leg pain\r\nrash"
ANN = "T9\tADR 7 15\tleg pain\nT2\tADR 17 21\trash \nA1\tNegated T2\nT3\tSum 2 6\t=1+1\n"


@pytest.fixture
def loaded(bench):
    bench.load(
        {"ward/a.txt": TEXT, "ward/a.ann": ANN, "none.txt": "ok", "none.ann": ""}, "--accepted"
    )
    bench.load({"rows.csv": "id,ward,text\nunread,3,an itch\nodd,4,a cough\n"})
    bench.edit("odd", set_status("skipped"))
    return bench


def test_only_accepted_documents_by_default(loaded):
    assert {name for name in loaded.export() if not name.endswith(".conf")} == {
        *("ward/a.txt", "ward/a.ann", "none.txt", "none.ann", RECORD_FILE, SCHEME_FILE)
    }


def test_after_an_edit_only_the_lines_concerned_differ(loaded):
    loaded.edit("ward/a", change("T9", "ADR", [11, 21]), add("T10", "Sum", [7, 10]))
    moved = ANN.replace("7 15\tleg pain", "11 15;17 21\tpain rash")
    assert loaded.export()["ward/a.ann"] == moved + "T10\tSum 7 10\tleg\n"


def test_a_removed_mention_takes_its_lines_and_brings_them_back(loaded):
    loaded.edit("ward/a", remove("T2"))
    assert "T2" not in loaded.export()["ward/a.ann"]
    loaded.edit("ward/a", add("T2", "ADR", [17, 21]))
    assert loaded.export()["ward/a.ann"] == ANN


@pytest.mark.parametrize("kind", ["brat", "jsonl"])
def test_an_export_of_all_loads_again_without_loss(loaded, kind):
    loaded.edit("ward/a", remove("T3"))
    exported = loaded.export("--all", "--format", kind)
    said = loaded.load(exported, "--accepted", project="Q")
    assert (said.status, "record says unfinished: " in said.text) == (0, True)
    there, here = (loaded.export("--all", project=name) for name in "QP")
    assert sorted(there.pop(RECORD_FILE).split("\n")) == sorted(here.pop(RECORD_FILE).split("\n"))
    assert there == here
    assert "unread.txt" not in loaded.export(project="Q")
    assert "duplicate: 4" in loaded.load(exported).text


def test_the_csv_has_a_mention_a_row_and_no_formula(loaded):
    content = loaded.export("--format", "csv")["mentions.csv"]
    rows = list(csv.DictReader(io.StringIO(content.removeprefix("\ufeff"))))
    assert [(row["id"], row["text"], row["fragments"]) for row in rows] == [
        ("T9", "leg pain", "7 15"),
        ("T2", "rash", "17 21"),
        ("T3", "'=1+1", "2 6"),
    ]


def test_a_zip_from_the_command_or_the_page_equals_the_folder(loaded, tmp_path):
    loaded.run("export", "P", tmp_path / "a.zip", "--all")
    response = loaded.api.get(f"{loaded.url}/export/?selection=all", HTTP_ACCEPT="application/zip")
    assert response.streaming
    for content in ((tmp_path / "a.zip").read_bytes(), b"".join(response.streaming_content)):
        assert files.unzipped(content) == loaded.export("--all")


def test_a_projects_name_stays_out_of_the_header(api, user):
    project = create_project(name='../"a"; b=1', creator=user)
    response = api.get(f"/api/v1/projects/{project.pk}/export/?format=csv")
    assert response["Content-Disposition"] == 'attachment; filename="a-b-1.csv"'
    assert b"label" in response.getvalue()  # an unread download would keep its snapshot open


def test_the_usual_export_keeps_metadata_and_acceptance(loaded):
    loaded.edit("unread", set_status("accepted"))
    loaded.load(loaded.export(), project="Q")
    assert '"metadata": {"ward": "3"}' in loaded.export(project="Q")[RECORD_FILE]


def test_a_table_of_mentions_in_a_folder_has_the_record_too(loaded):
    assert loaded.export("--all", "--format", "csv")[RECORD_FILE].count('"ward"') == 2


@pytest.mark.parametrize("name", ["a.zip", "a.csv", "a.jsonl"])
def test_a_file_replaces_only_an_earlier_export(loaded, tmp_path, name):
    for _ in range(2):
        loaded.run("export", "P", tmp_path / name)
    mine = files.zipped({"a.txt": "mine"}) if name == "a.zip" else b'{"id": 1},text\n'
    (tmp_path / name).write_bytes(mine)
    for command in (["export", "P"], ["backup"]):
        with pytest.raises(UserError, match="exists and is no"):
            loaded.run(*command, tmp_path / name)
    assert (tmp_path / name).read_bytes() == mine


def test_batches_cover_every_document_within_their_bounds(bench):
    bench.load({f"{n}.txt": "x" * size for n, size in enumerate([1, 1, 1, 1, 9, 20, 1])})
    ids = list(bench.project.documents.order_by("id").values_list("id", flat=True))
    batches = list(in_batches(bench.project.documents.order_by("id"), most=3, characters=10))
    assert batches == [ids[:3], ids[3:5], ids[5:6], ids[6:]]


@pytest.mark.parametrize("given", [["a.xls"], ["a.json"], ["a.csv", "--format", "jsonl"]])
def test_a_files_name_never_becomes_a_folder(loaded, tmp_path, given):
    with pytest.raises(UserError, match="Name a folder"):
        loaded.run("export", "P", tmp_path / given[0], *given[1:])
    assert not (tmp_path / given[0]).exists()
