"""Running a job in a command's own process, with a progress bar."""

import time
from typing import Any

from annotator.corpus.models import Project
from annotator.errors import UserError
from annotator.jobs.models import ACTIVE, Job, State
from annotator.jobs.runner import run_job
from annotator.jobs.services import AlreadyRunningError, cancel_job, create_job
from annotator.jobs.sweeper import release_abandoned
from annotator.progress import progress_bar


def run_here(*, project: Project | None, kind: str, parameters: dict[str, Any]) -> Job:
    """Return the job once it has succeeded.

    Where a project may have only one such job, this takes the place of one that is waiting, and
    waits for one that is running.
    """
    with progress_bar() as show:
        while True:
            release_abandoned()
            try:
                # One attempt: no worker should later take up what a killed command left.
                job = create_job(project=project, kind=kind, parameters=parameters, max_attempts=1)
                break
            except AlreadyRunningError:
                for other in Job.objects.filter(project=project, kind=kind, state__in=ACTIVE):
                    if other.state == State.QUEUED:
                        cancel_job(job=other)
                    else:
                        show(other.done, other.total, "Waiting for the job that is under way")
                        time.sleep(0.5)
        while job.state in ACTIVE:
            if not run_job(job.pk, lambda seen: show(seen.done, seen.total, seen.message)):
                show(job.done, job.total, job.message)  # a worker has taken a turn at it
                time.sleep(0.5)
                release_abandoned()
            if not Job.objects.filter(pk=job.pk).exists():
                raise UserError("The project has been deleted.")
            job.refresh_from_db()
    if job.state != State.SUCCEEDED:
        raise UserError(job.error or "The job was cancelled.")
    return job
