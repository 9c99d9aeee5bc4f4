import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotator.corpus.models import Document, Label, Upload
from annotator.formats import limits
from annotator.jobs.runner import run_job
from annotator.jobs.uploads import discard_old_uploads

FILES = {
    "notes/ward/a.txt": "rash",
    "notes/ward/a.ann": "T1\tADR 0 4\trash\n",
    "rows.csv": "history,plan\nPain in both knees,Start naproxen twice a day\n",
}


def send(bench, contents):
    upload = f"uploads/{bench.post('uploads/').json()['id']}"
    encoded = (x.encode() if isinstance(x, str) else x for x in contents.values())
    attached = [SimpleUploadedFile("f", content) for content in encoded]
    body = {"files": attached, "paths": list(contents)}
    return upload, bench.api.post(f"{bench.url}/{upload}/files/", body, format="multipart")


def report_of(bench, upload, **options):
    job = bench.post(f"{upload}/load/", options).json()
    assert (job["state"], job["waiting_for_worker"]) == ("queued", True)
    run_job(job["id"])
    return bench.get(f"jobs/{job['id']}/report/")


def test_a_preview_stores_nothing_and_asks_what_is_unclear(bench):
    summary = report_of(bench, send(bench, FILES)[0], preview=True)["summary"]
    assert (summary["loaded"], summary["mentions"], summary["labels"]) == (1, 1, ["ADR"])
    assert summary["questions"] == [
        {"table": "rows.csv", "role": "text", "candidates": ["history", "plan"]}
    ]
    assert not Document.objects.exists()
    assert not Label.objects.exists()


def test_the_load_does_what_the_preview_said_and_removes_the_files(bench):
    upload, _ = send(bench, FILES)
    folder = Upload.objects.get().folder
    columns = [{"table": "rows.csv", "text": "plan"}]
    preview = report_of(bench, upload, preview=True, columns=columns)
    assert preview["summary"]["samples"] == [
        {"name": "ward/a", "text": "rash"},
        {"name": "rows/1", "text": "Start naproxen twice a day"},
    ]
    loaded = report_of(bench, upload, columns=columns, accepted=True)
    assert loaded["summary"] == preview["summary"] | {"samples": []}
    assert bench.document("ward/a")["status"] == "accepted"
    assert bench.document("rows/1")["metadata"] == {"history": "Pain in both knees"}
    assert not folder.exists()


@pytest.mark.parametrize("path", ["../a.txt", "a/../../a.txt", "..\\a.txt", "/"])
def test_a_path_stays_within_the_upload(bench, path):
    assert send(bench, {path: "x"})[1].status_code == 400
    assert not list(Upload.objects.get().folder.parent.glob("*.txt"))


def test_an_upload_past_the_limit_is_refused(bench, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 3)
    assert "limited" in send(bench, FILES)[1].json()["detail"]
    assert not list(Upload.objects.get().folder.iterdir())


def test_a_forgotten_upload_is_discarded_after_a_day(bench):
    send(bench, FILES)
    folder = Upload.objects.get().folder
    discard_old_uploads()
    assert folder.exists()
    Upload.objects.update(created_at=timezone.now() - timedelta(hours=25))
    discard_old_uploads()
    assert not folder.exists()


def test_a_file_that_a_preview_asks_about_waits_and_no_row_names_an_option(bench):
    upload, _ = send(bench, FILES | {"a.txt": "naïve".encode("cp1252"), "b.txt": "%PDF-"})
    preview = report_of(bench, upload, preview=True)
    waiting = sorted(row["file"] for row in preview["results"] if row["waiting"])
    assert (waiting, preview["summary"]["waiting"]) == (["a.txt", "rows.csv"], 2)
    loaded = report_of(bench, upload)
    assert (loaded["summary"]["refused"], loaded["summary"]["waiting"]) == (3, 0)
    assert "--" not in str([preview["results"], loaded["results"]])


@pytest.mark.parametrize(("column", "identifies"), [("patient_name", True), ("ward", False)])
def test_a_preview_says_whether_the_names_may_identify_a_person(bench, column, identifies):
    upload, _ = send(bench, {"rows.csv": "patient_name,ward,note\nExample,3,A rash on the arm\n"})
    choice = {"table": "rows.csv", "name": column}
    [table] = report_of(bench, upload, preview=True, columns=[choice])["summary"]["tables"]
    assert table["name_identifies"] == identifies


def test_a_preview_counts_the_true_negatives_that_accepting_would_make(bench):
    upload, _ = send(bench, {"a.txt": "well", "a.ann": ""})
    previews = (report_of(bench, upload, preview=True, accepted=x) for x in (False, True))
    assert [preview["summary"]["true_negatives"] for preview in previews] == [0, 1]


def test_a_task_that_nobody_did_says_why_it_stays_open(bench):
    tasks = json.dumps([{"id": 1, "data": {"text": "rash"}, "annotations": []}])
    [row] = report_of(bench, send(bench, {"tasks.json": tasks})[0], accepted=True)["results"]
    assert row["message"] == "Nobody submitted an annotation of it, so it stays open."


def test_tables_are_left_out_and_columns_become_fields_or_nothing(bench):
    sheets = {"a.csv": "id,text,drug,ward\n1,rash,calmex,2\n", "b.csv": "text\nRead me\n"}
    columns = [
        {"table": "a.csv", "as_fields": ["drug"], "without": ["ward"]},
        {"table": "b.csv", "is_left_out": True},
    ]
    summary = report_of(bench, send(bench, sheets)[0], columns=columns)["summary"]
    assert [summary[x] for x in ("loaded", "skipped", "refused")] == [1, 2, 0]
    assert bench.document("1")["metadata"] == {"drug": "calmex"}
    assert bench.project.field_types.get().column == "drug"


def test_of_two_columns_of_prose_none_is_taken_for_its_length(bench):
    reply = "Thank you for writing to us about this and please do see your own doctor soon"
    sheet = {"a.csv": f"Patient wrote,Moderator reply\nMy knees hurt,{reply}\n"}
    [question] = report_of(bench, send(bench, sheet)[0], preview=True)["summary"]["questions"]
    assert question["candidates"] == ["Patient wrote", "Moderator reply"]
