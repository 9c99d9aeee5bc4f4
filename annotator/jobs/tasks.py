"""What a Celery worker does for jobs."""

import signal
from typing import Any

from celery import shared_task, signals
from django.db import connection

from annotator.database.faults import unless_unwritable, why_unwritable
from annotator.jobs import presence, sweeper
from annotator.jobs.device_check import DeviceCheck
from annotator.jobs.heartbeat import Heartbeat
from annotator.jobs.models import Job, State
from annotator.jobs.runner import WAITS, run_job
from annotator.jobs.services import send


@shared_task(name="suture.run_job")
def run(job_id: int) -> None:
    """A job that waits for room stays queued, and the sweeper keeps sending it."""
    if fault := why_unwritable():
        with unless_unwritable():
            Job.objects.filter(pk=job_id, state=State.QUEUED).update(message=f"{fault} {WAITS}")
        return
    job = run_job(job_id)
    if job and job.state == State.QUEUED and not job.message.endswith(WAITS):
        send(job)


@shared_task(name="suture.sweep")
def sweep() -> None:
    sweeper.release_abandoned()
    sweeper.resend_unclaimed()
    presence.forget_silent_workers()


@signals.worker_ready.connect
def on_ready(sender: Any, **_: Any) -> None:
    # Celery would finish the running task first, which may be an hour of training. A job that is
    # cut off is run again, so SIGTERM may as well end the worker at once.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    queues = list(sender.app.amqp.queues.consume_from)
    device = DeviceCheck(queues)
    Heartbeat(lambda: presence.announce(queues, device.notice), at_once=True)
    with unless_unwritable():
        sweep()
    connection.close()  # one that a full disk made read-only would keep the heartbeat's so too


@signals.beat_init.connect
def on_beat(**_: Any) -> None:
    Heartbeat(lambda: presence.announce([presence.SCHEDULER]), at_once=True)
