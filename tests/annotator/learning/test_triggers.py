from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from annotator.jobs.models import Job
from annotator.learning.models import ModelVersion, Triggers
from annotator.learning.training import triggers
from annotator.learning.training.trainer import NO_ROOM
from annotator.learning.training.triggers import next_run, start_what_is_due
from tests.support.project import add, set_status


def choose(bench, **chosen):
    body = {"after_documents": 0, "cron": "", "time_zone": "UTC"} | chosen
    return bench.put("learning/triggers/", body)


def accept(bench, *names):
    files = {f"{name}.{kind}": x for name in names for kind, x in (("txt", name), ("ann", ""))}
    bench.load(files, "--accepted", "--split", "train", "--labels", "ADR")


def tick(ending="failed"):
    """How many trainings it started. They then end, as a failed one does."""
    start_what_is_due()
    start_what_is_due()
    return Job.objects.filter(kind="train", state="queued").update(state=ending)


def fall_due():
    Triggers.objects.update(next_run_at=timezone.now() - timedelta(days=9))


def test_it_trains_after_so_many_new_documents_and_does_not_retry_a_failure(bench):
    choose(bench, after_documents=2)
    started = []
    for name in "abcd":
        accept(bench, name)
        started += [tick(), tick()]
    assert started == [0, 0, 1, 0, 0, 0, 1, 0]


def test_unasked_it_trains_after_ten_documents_and_then_after_every_twenty(bench):
    accept(bench, *"abcdefghi")
    assert (tick(), bench.get("learning/")["documents_until_training"]) == (0, 1)
    accept(bench, "j")
    assert tick() == 1
    ModelVersion.objects.create(
        project=bench.project, number=1, settings={}, report={}, snapshot={}
    )
    accept(bench, *map(str, range(19)))
    assert tick() == 0
    accept(bench, "k")
    assert tick() == 1


def test_an_automatic_training_gives_way_to_one_that_is_asked_for(bench):
    accept(bench, *"abcdefghij")
    start_what_is_due()
    Job.objects.filter(kind="train").update(state="running")
    assert [bench.post("learning/train/").status_code for _ in range(2)] == [202, 409]
    trainings = Job.objects.filter(kind="train").order_by("id")
    assert [job.state for job in trainings] == ["cancelled", "queued"]


def test_missed_runs_are_one_and_a_run_with_nothing_new_is_skipped(bench):
    accept(bench, "a", "b")
    choose(bench, cron="0 2 * * *")
    started = [tick()]
    for change in (None, None, add("T1", "ADR", (0, 1)), set_status("open")):
        if change:
            bench.edit("a", change)
        fall_due()
        started.append(tick())
    assert started == [0, 1, 0, 1, 1]
    assert Triggers.objects.get().next_run_at > timezone.now()


def test_a_due_run_waits_for_the_training_under_way(bench):
    accept(bench, "a")
    choose(bench, cron="0 2 * * *")
    bench.post("learning/train/")
    accept(bench, "b")
    fall_due()
    assert [tick(), tick()] == [1, 1]


def test_a_run_that_was_planned_while_the_clock_was_ahead_is_brought_back(bench):
    choose(bench, cron="0 2 * * *")
    Triggers.objects.update(next_run_at=timezone.now() + timedelta(days=365))
    tick()
    assert Triggers.objects.get().next_run_at <= timezone.now() + timedelta(days=1)


def test_an_automatic_training_that_lacked_room_is_tried_again_when_there_is_some(
    bench, monkeypatch
):
    accept(bench, *"abcdefghij")
    started = []
    for needed in (0, float("inf"), 0, 0, 0):
        monkeypatch.setattr(triggers, "_ROOM_FOR_A_MODEL", needed)
        started.append(tick())
        Job.objects.filter(kind="train").update(error=NO_ROOM)
    assert started == [1, 0, 1, 1, 0]


def test_a_schedule_keeps_its_local_time_when_the_clocks_change():
    before = datetime(2027, 3, 27, 12, tzinfo=UTC)
    assert next_run("0 9 * * *", "Europe/London", before) == datetime(2027, 3, 28, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"cron": "61 * * * *"}, "Bad minute"),
        ({"cron": "nightly"}, "five fields"),
        ({"time_zone": "Mars/Olympus"}, "no time zone"),
    ],
)
def test_a_bad_schedule_is_explained(bench, chosen, cause):
    assert cause in choose(bench, **chosen).json()["detail"]
    assert not Triggers.objects.exists()
