import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, connections

from annotator.backup.writer import back_up
from annotator.corpus.models import ReportRow
from annotator.learning.models import ModelVersion
from tests.support import files
from tests.support.everything import all_rows
from tests.support.project import add, detail, set_status


@pytest.fixture
def secret(bench):
    bench.load({"a.txt": "Quixotrine rash", "a.ann": "T1\tADR 0 10\tQuixotrine\n", "b.txt": "rash"})
    bench.edit("a", detail("note", "T1", "", "On quixotrine"), set_status("accepted"))
    document = bench.document("a")["id"]
    labelling = {
        "id": uuid.uuid4(),
        "label": bench.project.labels.get().pk,
        "phrase": "quixotrine rash",
    }
    places = [{"document": document, "start": 0, "end": 15}]
    assert bench.post("labellings/", labelling | {"places": places}).status_code < 300
    bench.colleague("ann").edit("a", add("T5", "ADR", (0, 15)), set_status("accepted"))
    bench.get("documents/", search="quixotrine")
    return document


def traces():
    found = [label for label, rows in all_rows().items() if "quixotrine" in str(rows).lower()]
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        found += [x for x in file.parent.glob(f"{file.name}*") if b"uixotrine" in x.read_bytes()]
    return found


def test_a_deleted_document_leaves_no_text_behind(bench, secret):
    assert traces()
    assert bench.api.delete(f"{bench.url}/documents/{secret}/").status_code == 204
    assert traces() == []


@pytest.mark.parametrize("whole", [False, True])
def test_the_audit_log_and_load_reports_keep_only_a_deleted_documents_number(bench, whole):
    folder = files.write(bench.fresh("in"), {"Quixotrine.txt": "rash", "b.txt": "itch"})
    bench.run("load", "P", folder / "Quixotrine.txt", folder / "b.txt")
    bench.load({"Quixotrine.ann": "T1\tADR 0 99\trash\n"})
    number = bench.document("Quixotrine")["id"]
    assert bench.get("audit/", action="viewed")["results"][0]["document"] == "Quixotrine"
    if whole:
        bench.post("deletion/", {"name": "P"})
    else:
        bench.api.delete(f"{bench.url}/documents/{number}/")
        report = bench.get(f"jobs/{bench.project.jobs.order_by('id')[0].pk}/report/")["results"]
        assert f"Deleted document {number}" in [row["file"] for row in report]
    assert traces() == []
    [viewed] = bench.api.get("/api/v1/whole-audit/?action=viewed").json()["results"][-1:]
    assert (viewed["document_id"], viewed["document"]) == (number, "")


def test_a_file_that_was_first_refused_leaves_no_name_and_other_files_keep_their_rows(bench):
    polish = {"a/Quixotrine.txt": "ból".encode("cp1250"), "b/note.pdf": ""}
    bench.load(polish | {"a/note.txt": "rash"})
    bench.load(polish, "--encoding", "cp1250")
    for name in ("a/Quixotrine", "a/note"):
        bench.api.delete(f"{bench.url}/documents/{bench.document(name)['id']}/")
    assert traces() == []
    assert ReportRow.objects.filter(source__endswith="b/note.pdf").count() == 2


@pytest.mark.parametrize("reading", ["backup", "download"])
def test_text_that_is_deleted_during_a_long_reading_is_gone_at_its_end(
    bench, secret, tmp_path, reading
):
    def delete():
        bench.api.delete(f"{bench.url}/documents/{secret}/")
        connection.close()

    # A worker's. Without it, SQLite would remove its log when the last request ends.
    with closing(connections.create_connection("default")) as idle:
        with idle.cursor() as cursor:
            cursor.execute("SELECT 1 FROM corpus_project")
        if reading == "download":
            response = bench.api.get(f"{bench.url}/export/?format=jsonl&selection=all")
            delete()
            assert b"Quixotrine" in response.getvalue()
        else:
            with ThreadPoolExecutor(1) as pool:
                back_up(tmp_path / "backup.zip", lambda *_: pool.submit(delete).result())
        assert traces() == []


def test_the_phrase_memory_forgets_a_deleted_document(bench):
    texts = {"a.txt": "Quixotrine", "a.ann": "T1\tADR 0 10\tQuixotrine\n", "b.txt": "On Quixotrine"}
    bench.load(texts, "--accepted", "--split", "train")
    assert len(bench.document("b")["suggestions"]) == 1
    bench.api.delete(f"{bench.url}/documents/{bench.document('a')['id']}/")
    assert bench.document("b")["suggestions"] == []


def test_a_project_goes_only_by_its_name_and_takes_its_models(bench, secret):
    empty = {"settings": {}, "report": {}, "snapshot": {}, "folder_name": uuid.uuid4().hex}
    folder = ModelVersion.objects.create(project=bench.project, number=1, **empty).folder
    folder.mkdir(parents=True)
    bench.load({"kept.txt": "itch"}, project="Other")
    assert bench.post("deletion/", {"name": "Other"}).status_code == 400
    assert bench.post("deletion/", {"name": "P"}).status_code == 204
    assert (traces(), folder.exists()) == ([], False)
    assert bench.export("--all", project="Other")["kept.txt"] == "itch"
