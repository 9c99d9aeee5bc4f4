import logging
import socket
import sqlite3
import subprocess
import uuid
from contextlib import closing
from datetime import timedelta

import pytest
import redis
from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from annotator.errors import UserError
from annotator.jobs import kinds, presence, sweeper, tasks
from annotator.jobs.foreground import run_here
from annotator.jobs.models import Job, Worker
from annotator.jobs.runner import run_job
from annotator.jobs.services import cancel_job, start_job
from tests.support.servers import ON_SERVERS
from webapp import scheduler
from webapp.broker import declare_queues, prune_broker

HANDLERS = []


def handler(run):
    return HANDLERS[-1](run)


@pytest.fixture
def start(bench, monkeypatch):
    """Starts a job that the given function does."""
    monkeypatch.setitem(kinds.KINDS, "train", kinds.Kind(f"{__name__}:handler", kinds.GENERAL))
    monkeypatch.setattr(sweeper, "_WATCHED_SECONDS", 1e-9)
    declare_queues()

    def start(function=lambda run: {"ok": True}):
        HANDLERS.append(function)
        return start_job(project=bench.project, kind="train", parameters={})

    return start


def in_broker(statement="SELECT count(*) FROM kombu_message"):
    with closing(sqlite3.connect(settings.BROKER_FILE)) as broker, broker:
        return broker.execute(statement).fetchone()


def messages():
    if not ON_SERVERS:
        return in_broker()[0]
    with redis.from_url(settings.CELERY_BROKER_URL) as broker:
        return broker.llen(kinds.GENERAL)


def abandon(job, **fields):
    """As a worker on another machine leaves it by dying."""
    long_ago = timezone.now() - timedelta(minutes=5)
    left = {"claim": uuid.uuid4(), "host": "elsewhere", "heartbeat_at": long_ago, "attempts": 1}
    Job.objects.filter(pk=job.pk).update(state="running", **left | fields)


def sweep_twice():
    for _ in range(2):
        sweeper.release_abandoned()


def state(job):
    job.refresh_from_db()
    return job.state


def test_a_job_is_sent_on_commit_and_runs_once(start):
    before = messages()
    with transaction.atomic():
        job = start()
        assert messages() == before
    assert messages() == before + 1
    assert run_job(job.pk).result == {"ok": True}
    assert run_job(job.pk) is None


def test_a_job_may_take_turns_without_using_up_its_attempts(start):
    results = iter([None] * 5 + [{}])
    job = start(lambda run: next(results))
    assert [run_job(job.pk).state for _ in range(6)] == ["queued"] * 5 + ["succeeded"]


def test_cancelling_stops_a_job_queued_or_running(start):
    def cancelled_meanwhile(run):
        cancel_job(job=run.job)
        run.progress(1, 2, "")
        return {}

    cancel_job(job=(queued := start()))
    assert (run_job(queued.pk), state(queued)) == (None, "cancelled")
    assert run_job(start(cancelled_meanwhile).pk).state == "cancelled"


def test_a_runner_that_has_lost_its_claim_changes_nothing(start):
    def outlived(run):
        abandon(run.job)
        return {"late": True}

    job = run_job(start(outlived).pk)
    assert (job.state, job.result) == ("running", None)


def test_a_crash_fails_the_job_and_keeps_its_text_out_of_the_log(start, caplog):
    note = "Mrs X has a rash"

    def crash(run):
        raise ValueError(note)

    job = run_job(start(crash).pk)
    assert (job.state, job.error) == ("failed", f"ValueError: {note}")
    caplog.records[0].exc_text = None
    [console] = [handler for handler in logging.root.handlers if handler.name == "console"]
    logged = console.format(caplog.records[0])
    assert "in crash" in logged
    assert note not in logged


def test_an_abandoned_job_is_sent_again_up_to_a_limit(start):
    job = start()
    abandon(job, heartbeat_at=timezone.now())
    sweep_twice()
    assert state(job) == "running"
    abandon(job)
    before = messages()
    sweep_twice()
    for _ in range(2):
        sweeper.resend_unclaimed()
    assert (state(job), messages()) == ("queued", before + 1)
    abandon(job, attempts=3)
    sweep_twice()
    assert state(job) == "failed"


def test_a_dead_process_on_this_machine_is_noticed_at_once(start):
    with subprocess.Popen(["true"]) as process:
        process.wait()
    here = {"host": socket.gethostname(), "pid": process.pid}
    abandon(job := start(), heartbeat_at=timezone.now(), **here)
    sweeper.release_after_shutdown()
    assert (state(job), job.attempts) == ("queued", 0)
    presence.announce(["general"])
    assert presence.has_worker("general")
    Worker.objects.update(**here)
    assert not presence.has_worker("general")


def test_a_command_takes_the_place_of_a_waiting_job(start, bench):
    waiting = start()
    assert run_here(project=bench.project, kind="train", parameters={}).state == "succeeded"
    assert state(waiting) == "cancelled"


def test_a_command_raises_its_jobs_error(start, bench):
    def refuse(run):
        raise UserError("No.")

    abandon(start(refuse))
    with pytest.raises(UserError, match="No"):
        run_here(project=bench.project, kind="train", parameters={})


@pytest.mark.skipif(ON_SERVERS, reason="Redis removes them itself")
def test_delivered_messages_are_pruned_and_others_kept(start):
    cancel_job(job=start())
    in_broker("UPDATE kombu_message SET visible = 0")
    start()
    prune_broker()
    assert in_broker() == (1,)


def test_a_job_that_loses_the_database_is_tried_again_up_to_a_limit(start):
    def lose(run):
        raise OperationalError("gone")

    job = start(lose)
    assert [run_job(job.pk).state for _ in range(3)] == ["queued", "queued", "failed"]


@pytest.mark.parametrize("hours", [-1, 1])
def test_when_the_clock_jumps_a_job_is_rescued_only_if_it_no_longer_beats(start, hours):
    abandon(job := start())
    for _ in range(3):
        Job.objects.update(heartbeat_at=timezone.now() + timedelta(hours=hours))
        sweeper.release_abandoned()
    assert state(job) == "running"
    sweeper.release_abandoned()
    assert state(job) == "queued"


def test_a_message_that_was_lost_before_the_clock_was_set_back_is_sent_again(start):
    start()
    Job.objects.update(sent_at=timezone.now() + timedelta(hours=1))
    before = messages()
    sweeper.resend_unclaimed()
    assert messages() == before + 1


def test_a_worker_last_heard_before_the_clock_was_set_back_is_not_there(bench):
    presence.announce(["general"])
    Worker.objects.update(seen_at=timezone.now() + timedelta(hours=1))
    assert not presence.has_worker("general")


def test_a_full_database_costs_a_job_no_attempt_and_it_says_why_it_waits(start):
    def fill(run):
        with connection.cursor() as cursor:
            if ON_SERVERS:
                cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")
            cursor.execute("PRAGMA max_page_count=1")  # which is then its present size
            cursor.execute("CREATE TABLE filler AS SELECT zeroblob(100000000)")

    job, before = start(fill), messages()
    for _ in range(4):
        tasks.run(job.pk)
    assert (state(job), job.attempts, messages()) == ("queued", 0, before)
    assert "is full" in job.message
    with pytest.raises(UserError, match="is full"):
        run_here(project=job.project, kind="train", parameters={})


def test_periodic_messages_that_piled_up_run_their_task_once(bench, monkeypatch):
    runs = []
    monkeypatch.setattr(scheduler, "_ran_at", {})
    monkeypatch.setattr(sweeper, "resend_unclaimed", lambda: runs.append(1))
    monkeypatch.setitem(scheduler.INTERVALS, "suture.sweep", 3600)
    for _ in range(3):
        scheduler.run_periodic("suture.sweep")
    assert runs == [1]


def test_every_periodic_task_exists(bench):
    scheduler.app.loader.import_default_modules()
    assert set(scheduler.INTERVALS) <= set(scheduler.app.tasks)
