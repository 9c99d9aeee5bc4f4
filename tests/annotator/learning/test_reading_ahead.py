"""What a version reads by itself, and what has the rest read."""

import uuid
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

import ml
from annotator.annotations.models import Hold, Lease
from annotator.errors import UserError
from annotator.jobs import presence
from annotator.jobs.models import Job
from annotator.jobs.runner import run_job
from annotator.jobs.services import cancel_job
from annotator.learning.models import ModelVersion, Preannotation, Triggers
from annotator.learning.services import catch_up
from annotator.learning.suggestions import preannotation, read_ahead, waiting_for_all
from annotator.learning.training.triggers import start_what_is_due
from annotator.learning.training.versions import use_version
from ml import selection
from tests.support.corpus import POSTS
from tests.support.project import decide, set_status

OPEN, STOCK = 48, 8


@pytest.fixture(scope="module")
def model(tiny_encoder):
    return ml.train(POSTS, ml.Settings(encoder=str(tiny_encoder)))


@pytest.fixture
def promote(bench, model, monkeypatch):
    """Each call puts a new version in use, and returns the names of what it reads by itself."""
    monkeypatch.setattr(read_ahead, "STOCK", STOCK)
    monkeypatch.setattr(read_ahead, "SMALL_PROJECT", 12)
    monkeypatch.setattr(read_ahead, "_NEXT_IN_ORDER", 6)
    texts = {f"{n:02}.txt": f"{x.text} Day {n}." for n, x in enumerate(POSTS[:OPEN])}
    bench.load(texts, "--labels", "Drug", "ADR", "--split", "train")

    def promote():
        version = ModelVersion.objects.create(
            project=bench.project,
            number=ModelVersion.objects.count() + 1,
            folder_name=uuid.uuid4().hex,
            settings={},
            report=dict.fromkeys(("mentions", "out_of_reach", "preset", "encoder", "notice"), 0),
            snapshot={"train": [], "holdout": []},
        )
        model.save(version.folder)
        use_version(version=version, pinned=False)
        return work()

    return promote


def work():
    """Run the jobs but for trainings, and return the names of what the current version has read."""
    while jobs := list(Job.objects.filter(state="queued").exclude(kind="train")):
        for job in jobs:
            run_job(job.pk)
    read = Preannotation.objects.filter(model_version__is_current=True)
    return set(read.values_list("document__name", flat=True))


def unread_one(bench):
    return bench.project.documents.filter(preannotation=None).last().name


def test_a_version_reads_a_stock_and_nothing_is_said_to_wait(bench, promote):
    assert len(promote()) == STOCK
    catch_up()
    learning = bench.get("learning/")
    assert (learning["waiting_documents"], learning["outdated_documents"]) == (0, OPEN - STOCK)


def test_a_small_project_is_read_whole(promote, monkeypatch):
    monkeypatch.setattr(read_ahead, "SMALL_PROJECT", OPEN)
    assert len(promote()) == OPEN


def test_the_next_version_reads_the_top_of_the_queue_and_a_fresh_sample(promote):
    first = promote()
    ranked = Preannotation.objects.order_by("-worth", "document__text_hash")
    best = set(ranked.values_list("document__name", flat=True)[: STOCK // 2])
    second = promote()
    assert (first & second, len(second - first)) == (best, STOCK // 2)
    assert Preannotation.objects.filter(document__name__in=first).count() == STOCK


def test_the_sample_goes_on_rotating_once_all_have_been_read(bench, promote):
    promote()
    bench.run("preannotate", "P")
    second, third = promote(), promote()
    assert len(third - second) >= STOCK // 2


def test_what_is_at_hand_assigned_or_next_in_the_holdout_is_read(bench, promote, user):
    promote()
    at_hand, assigned, held_out = bench.project.documents.filter(preannotation=None)[:3]
    bench.project.documents.filter(pk=held_out.pk).update(split="holdout")
    colleague = bench.colleague("ann").user
    Lease.objects.create(document=assigned, user=colleague, hold=Hold.ASSIGNED)
    bench.get("next/", after=at_hand.pk)
    assert promote() >= {at_hand.name, assigned.name, held_out.name}


@pytest.mark.parametrize("strategy", ["varied", "uncertain", "random", "load_order"])
def test_the_reading_keeps_ahead_of_an_annotator(bench, promote, strategy, monkeypatch):
    monkeypatch.setattr(selection, "first_unlike", lambda *_: 0)  # the posts are all alike
    bench.put("learning/queue/", {"strategy": strategy, "blind_percent": 0})
    read, at = promote(), 0
    assert len(read) <= STOCK
    for _ in range(2 * STOCK):
        at = bench.get("next/", after=at)["document"]
        name = bench.project.documents.get(pk=at).name
        assert name in read
        bench.edit(name, set_status("accepted"))
        catch_up()
        read = work()


def test_a_document_that_is_opened_is_read_and_keeps_its_decisions(bench, promote):
    promote()
    bench.run("preannotate", "P")
    name = min({f"{n:02}" for n in range(OPEN)} - promote())
    first, *others = bench.document(name)["suggestions"]
    bench.edit(name, decide("rejected", first["label"], *first["fragments"]))
    assert name in work()
    document = bench.document(name)
    assert (document["suggestions_state"], document["suggestions"]) == ("ready", others)


def test_an_opened_document_goes_before_the_rest(bench, promote, monkeypatch):
    promote()
    monkeypatch.setattr(preannotation, "_TURN_SECONDS", 0)
    monkeypatch.setattr(preannotation, "_BATCH_DOCUMENTS", 1)
    bench.post("learning/preannotate/")
    bench.document(name := unread_one(bench))
    run_job(Job.objects.get(state="queued").pk)
    assert bench.document(name)["suggestions_state"] == "ready"


@pytest.mark.parametrize(
    "route", ["learning/preannotate/", "export/preparation/", "results/gathering/"]
)
def test_the_rest_is_read_on_request(bench, promote, route):
    promote()
    bench.post(route, {})
    assert len(work()) == OPEN


def test_resuming_only_what_comes_next_leaves_the_rest(bench, promote):
    promote()
    bench.post("learning/preannotate/", {"only_next": True})
    assert len(work()) == STOCK


def test_cancelling_the_rest_does_not_stop_the_annotators_suggestions(bench, promote):
    promote()
    bench.post("learning/preannotate/")
    cancel_job(job=Job.objects.get(state="queued"))
    catch_up()
    bench.document(unread_one(bench))
    assert len(work()) == STOCK + 1


def test_a_scheduled_run_reads_the_rest_after_its_training(bench, promote):
    bench.edit(min(promote()), set_status("accepted"))
    bench.put("learning/triggers/", {"after_documents": 0, "cron": "0 2 * * *", "time_zone": "UTC"})
    Triggers.objects.update(next_run_at=timezone.now() - timedelta(minutes=1))
    start_what_is_due()
    start_what_is_due()
    assert len(work()) == STOCK
    assert Job.objects.filter(kind="train", state="queued").update(state="failed") == 1
    start_what_is_due()
    assert len(work()) == OPEN


def test_a_training_that_is_due_waits_until_all_documents_are_read(bench, promote):
    bench.edit(min(promote()), set_status("accepted"))
    bench.put("learning/triggers/", {"after_documents": 1, "cron": "", "time_zone": "UTC"})
    bench.post("learning/preannotate/")
    start_what_is_due()
    assert not Job.objects.filter(kind="train").exists()
    work()
    start_what_is_due()
    assert Job.objects.filter(kind="train").exists()


def test_the_export_command_reads_the_rest_first(bench, promote):
    promote()
    assert bench.export("--suggestions")[f"{OPEN - 1}.ann"]
    assert len(work()) == OPEN


def test_the_export_command_says_what_is_outdated_if_it_is_not_to_read(bench, promote):
    promote()
    said = bench.run("export", "P", bench.fresh("out"), "--suggestions", "--anyway")
    assert f"yet to read {OPEN - STOCK} documents" in said.text


def test_the_export_command_fails_if_the_model_does(bench, promote):
    promote()
    ModelVersion.objects.update(folder_name="gone")
    with pytest.raises(UserError, match="--anyway"):
        bench.export("--suggestions")


def download(bench, **query):
    return bench.api.get(f"{bench.url}/export/", {"selection": "suggestions", **query})


def test_a_download_waits_for_the_workers(bench, promote, monkeypatch):
    promote()
    presence.announce(["general"])
    monkeypatch.setattr(waiting_for_all.time, "sleep", lambda _: work())
    assert b"".join(download(bench).streaming_content)
    assert bench.get("learning/")["outdated_documents"] == 0


def test_without_a_worker_a_download_is_refused_unless_it_may_be_outdated(bench, promote):
    promote()
    refused = download(bench)
    assert (refused.status_code, "no worker" in refused.json()["detail"]) == (503, True)
    assert b"".join(download(bench, anyway=True).streaming_content)


def test_a_download_starts_the_reading_again_if_a_job_ends_without_its_documents(
    bench, promote, monkeypatch
):
    promote()
    presence.announce(["general"])
    looks = iter([lambda: Job.objects.filter(state="queued").update(state="succeeded"), work])
    monkeypatch.setattr(waiting_for_all.time, "sleep", lambda _: next(looks)())
    assert b"".join(download(bench).streaming_content)


def test_a_command_that_fails_does_not_stop_the_annotators_suggestions(bench, promote, monkeypatch):
    promote()
    with monkeypatch.context() as patch:
        patch.setattr(preannotation, "Predictor", Mock(side_effect=MemoryError))
        with pytest.raises(UserError, match="MemoryError"):
            bench.export("--suggestions")
    catch_up()
    bench.document(unread_one(bench))
    assert len(work()) == STOCK + 1


def test_gathering_has_the_rest_read_although_an_earlier_job_was_cancelled(bench, promote):
    promote()
    bench.document(unread_one(bench))
    cancel_job(job=Job.objects.get(state="queued"))
    bench.post("results/gathering/", {})
    assert len(work()) == OPEN


def test_gathering_does_not_ask_again_for_a_reading_that_was_cancelled(bench, promote):
    promote()
    bench.post("results/gathering/", {})
    run_job(Job.objects.get(kind="forecast").pk)
    cancel_job(job=Job.objects.get(kind="preannotate", state="queued"))
    catch_up()
    assert len(work()) == STOCK
