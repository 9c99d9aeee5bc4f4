"""Long documents, and documents that the model fails on."""

import multiprocessing
import os
import signal
import tempfile
import uuid
from datetime import timedelta

import pytest
import torch
from django.db import connection
from django.utils import timezone

import ml
from annotator.jobs.models import Job
from annotator.jobs.runner import run_job
from annotator.jobs.services import cancel_job, start_job
from annotator.jobs.sweeper import release_abandoned
from annotator.learning.models import Claim, ModelVersion, Piece, Preannotation
from annotator.learning.suggestions import preannotation, predictor
from ml.parser.decoding import Decoder
from tests.support.corpus import POSTS, joined

NOTE = joined(POSTS * 8).text
SHORT = {f"post-{number}.txt": post.text for number, post in enumerate(POSTS[:5])}


@pytest.fixture(scope="module")
def model(tiny_encoder):
    return ml.train(POSTS, ml.Settings(encoder=str(tiny_encoder)))


@pytest.fixture
def load(bench, model):
    """Load documents into a project that has a model, and return the job that is to read them."""

    def load(files):
        bench.load(files, "--labels", "Drug", "ADR", "--split", "train")
        empty = {"settings": {}, "report": {}, "snapshot": {}}
        version = ModelVersion.objects.create(
            project=bench.project, number=1, is_current=True, folder_name=uuid.uuid4().hex, **empty
        )
        model.save(version.folder)
        return start_job(project=bench.project, kind="preannotate", parameters={})

    return load


@pytest.fixture
def fail_on(monkeypatch):
    def fail_on(word, *, fatally=False):
        def weigh(self, passages, heads, real=Decoder.weigh):
            if any(token.word == word for passage in passages for token in passage.tokens):
                if fatally:
                    os.kill(os.getpid(), signal.SIGKILL)
                raise RuntimeError("could not create a primitive")
            return real(self, passages, heads)

        monkeypatch.setattr(Decoder, "weigh", weigh)

    return fail_on


def finish(job):
    while (job := run_job(job.pk)).state == "queued":
        pass
    return job


def read():
    return set(Preannotation.objects.filter(failure="").values_list("document__name", flat=True))


def unread(bench):
    return {x["name"]: x["cause"] for x in bench.get("learning/unread/")["documents"]}


def test_a_long_note_takes_turns_and_then_has_the_suggestions_of_the_whole(
    bench, load, model, monkeypatch
):
    monkeypatch.setattr(preannotation, "_TURN_SECONDS", 0)
    job = run_job(load({"a-note.txt": NOTE} | SHORT).pk)
    assert (job.state, len(read()), Piece.objects.count()) == ("queued", len(SHORT), 1)
    assert bench.document("a-note")["suggestions"] == []
    assert finish(job).state == "succeeded"
    stored = [x["fragments"] for x in bench.document("a-note")["suggestions"]]
    assert stored == [list(map(list, x.mention.fragments)) for x in model.predict([NOTE])[0]]
    assert (len(stored) > 1000, Piece.objects.count()) == (True, 0)


def test_a_long_note_gives_way_to_an_upload_and_can_be_cancelled_and_resumed(bench, load):
    job = load({"note.txt": NOTE})
    start_job(project=bench.project, kind="load", parameters={})
    assert "% of a long document" in run_job(job.pk).message
    cancel_job(job=job)
    first = Piece.objects.get()
    run_job(start_job(project=bench.project, kind="preannotate", parameters={}).pk)
    assert [x.end > first.end for x in Piece.objects.order_by("id")] == [False, True]


@pytest.mark.parametrize("before", ["", NOTE], ids=["short", "long"])
def test_a_document_that_fails_is_named_and_the_rest_are_read(bench, load, fail_on, before):
    fail_on("poison")
    load(SHORT | {"bad.txt": f"{before} poison"})
    said = bench.run("preannotate", "P")
    assert said.status == 1
    assert "for 5 documents" in said.text
    assert "bad: The worker has too little memory" in said.text
    assert (len(read()), list(unread(bench))) == (len(SHORT), ["bad"])
    assert bench.document("bad")["suggestions_state"] == "failed"


def test_documents_that_kill_their_worker_are_named_and_the_rest_are_read(bench, load, fail_on):
    fail_on("poison", fatally=True)
    job = load(SHORT | {"short.txt": "poison", "long.txt": f"{NOTE} poison"})

    def work():
        torch.set_num_threads(1)  # a fork has none of its parent's threads
        finish(job)

    deaths = 0
    while Job.objects.get(pk=job.pk).state == "queued":
        connection.close()
        (worker := multiprocessing.get_context("fork").Process(target=work)).start()
        worker.join()
        deaths += worker.exitcode == -signal.SIGKILL
        release_abandoned()
    assert (Job.objects.get(pk=job.pk).state, deaths, len(read())) == ("succeeded", 6, len(SHORT))
    assert ["stopped 3 times" in unread(bench)[name] for name in ("short", "long")] == [True] * 2


def test_a_document_that_was_passed_over_can_be_tried_again(bench, load, fail_on, monkeypatch):
    fail_on("poison")
    finish(load({"bad.txt": "poison"}))
    monkeypatch.undo()
    assert bench.post("learning/unread/").status_code == 204
    finish(Job.objects.get(state="queued"))
    assert (read(), unread(bench)) == ({"bad"}, {})


def test_an_export_of_suggestions_says_that_some_are_missing(bench, load, fail_on, tmp_path):
    fail_on("poison")
    finish(load({"bad.txt": "poison"} | SHORT))
    said = bench.run("export", "P", tmp_path / "out", "--suggestions")
    assert "could not read 1 document" in said.text


def test_a_model_that_fails_on_anything_fails_the_job_and_marks_nothing(bench, load, fail_on):
    job = load(SHORT)
    predictor.Predictor(ModelVersion.objects.get(), lambda: None)  # it loaded well
    fail_on(".")
    assert (finish(job).state, unread(bench)) == ("failed", {})


def test_a_note_with_more_suggestions_than_a_document_holds_is_passed_over(
    bench, load, monkeypatch
):
    monkeypatch.setattr(predictor, "MENTIONS_PER_DOCUMENT", 600)
    finish(load({"note.txt": NOTE}))
    assert ("would have more" in unread(bench)["note"], Piece.objects.count()) == (True, 0)


@pytest.mark.parametrize("minutes", [-60, 60])
def test_a_silent_workers_claim_ends_whichever_way_the_clock_has_jumped(bench, load, minutes):
    job = load(SHORT)
    held = {"batch": uuid.uuid4(), "host": "elsewhere", "claimed_at": timezone.now()}
    Claim.objects.create(document=bench.project.documents.first(), **held)
    run_job(job.pk)
    assert len(read()) == len(SHORT) - 1
    Claim.objects.update(claimed_at=timezone.now() + timedelta(minutes=minutes))
    run_job(job.pk)
    assert len(read()) == len(SHORT)


def test_pre_annotation_waits_while_there_is_no_room_for_temporary_files(bench, load, monkeypatch):
    job = load(SHORT)
    monkeypatch.setattr(tempfile, "tempdir", "/dev/full")
    job = run_job(job.pk)
    assert (job.state, job.attempts, "none has room" in job.message) == ("queued", 0, True)
    monkeypatch.undo()
    assert finish(job).state == "succeeded"
