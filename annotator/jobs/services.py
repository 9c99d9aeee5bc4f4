"""Starting and cancelling jobs."""

import logging
from typing import Any

from celery import current_app
from django.db import IntegrityError, transaction
from django.db.models.functions import Now
from django.utils import timezone

from annotator.accounts.models import User
from annotator.corpus.models import Project
from annotator.errors import ConflictError
from annotator.jobs.models import ACTIVE, Job, State
from annotator.jobs.presence import other_workers

logger = logging.getLogger(__name__)


class AlreadyRunningError(ConflictError):
    def __init__(self) -> None:
        super().__init__("This project has such a job under way already.")


def create_job(*, project: Project | None, kind: str, **fields: Any) -> Job:
    try:
        with transaction.atomic():
            if not fields.get("gives_way"):
                # Its runner finds the claim gone when it next reports, and writes nothing more.
                Job.objects.filter(
                    project=project, kind=kind, state__in=ACTIVE, gives_way=True
                ).update(state=State.CANCELLED, claim=None, finished_at=timezone.now())
            return Job.objects.create(project=project, kind=kind, sent_at=Now(), **fields)
    except IntegrityError as error:
        raise AlreadyRunningError from error


def start_job(
    *,
    project: Project | None,
    kind: str,
    parameters: dict[str, Any],
    user: User | None = None,
    gives_way: bool = False,
) -> Job:
    """Hand work to a worker, once the current transaction has committed."""
    job = create_job(
        project=project, kind=kind, parameters=parameters, created_by=user, gives_way=gives_way
    )
    transaction.on_commit(lambda: send(job))
    return job


def send(job: Job) -> None:
    """Sending twice is harmless, as only one claim succeeds. If it fails, the sweeper resends."""
    Job.objects.filter(pk=job.pk).update(sent_at=Now())
    _publish("suture.run_job", job)


def ask_other_workers(task: str, job: Job) -> None:
    """One message for each of its queue's workers but this process."""
    for _ in range(other_workers(job.queue)):
        _publish(task, job)


def _publish(task: str, job: Job) -> None:
    if not publish(task, job.pk, job.queue):
        logger.warning("Job %d waits for the broker", job.pk)


def publish(task: str, argument: int | str, queue: str) -> bool:
    try:
        # A connection of its own that gives up at once: the pool's would keep a request waiting.
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            current_app.send_task(task, [argument], queue=queue, connection=connection)
    except Exception as error:  # each broker's client has errors of its own
        logger.warning("The broker can't be reached (%s)", type(error).__name__)
        return False
    return True


def cancel_job(*, job: Job) -> None:
    """A queued job ends at once; a running one when it next reports its progress."""
    same = Job.objects.filter(pk=job.pk)
    same.filter(state__in=ACTIVE).update(cancel_requested=True)
    same.filter(state=State.QUEUED).update(state=State.CANCELLED, finished_at=timezone.now())
