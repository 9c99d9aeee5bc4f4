"""Claiming a job and running it. Workers and commands both come through here."""

import logging
import os
import socket
import time
import uuid
from collections.abc import Callable
from itertools import count
from pkgutil import resolve_name
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotator.corpus.models import Project
from annotator.database.faults import write_fault
from annotator.errors import UserError
from annotator.jobs.heartbeat import Heartbeat
from annotator.jobs.kinds import KINDS
from annotator.jobs.models import Job, State
from ml import ModelError

logger = logging.getLogger(__name__)
Watcher = Callable[[Job], None]
_REPORT_SECONDS = 0.5
_PATIENCE = 60  # seconds
WAITS = "The job waits until that is mended."  # ends the message of one that the disk holds up


class _Stop(Exception):  # noqa: N818 (it is no error)
    """The job was cancelled, or given to someone else."""


class NoRoomError(UserError):
    """A handler can't go on while a disk is full. A worker's job then waits in the queue."""


class Run:
    """A handler's hold on its job."""

    def __init__(self, job: Job, watcher: Watcher | None) -> None:
        self.job = job
        self._watcher = watcher
        self._reported = 0.0

    @property
    def project(self) -> Project:
        """Of a job whose kind has one."""
        assert self.job.project is not None
        return self.job.project

    @property
    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, claim=self.job.claim, state=State.RUNNING)

    def progress(self, done: int, total: int, message: str) -> None:
        """Call it often: it is cheap, and it is where a cancelled job stops."""
        self.job.done, self.job.total, self.job.message = done, total, message
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self.confirm()
            if self._watcher:
                self._watcher(self.job)

    def confirm(self) -> None:
        """Inside a transaction, this makes its writes count only if the job is still ours."""
        if not self.held.filter(cancel_requested=False).update(**self._progress_fields()):
            raise _Stop

    def forgive_attempts(self) -> None:
        """The earlier attempts died of a cause that the handler has found, and will deal with."""
        self.job.attempts = 1
        self.held.update(attempts=1)

    def end(self, state: State, **fields: Any) -> None:
        """Store the outcome, even if the database is away or full just now.

        A worker waits for room as long as it takes. If the database stays away, the sweeper finds
        the job.
        """
        fields |= self._progress_fields()
        finished_at = None if state == State.QUEUED else timezone.now()
        for waited in count():
            try:
                self.held.update(state=state, claim=None, finished_at=finished_at, **fields)
                return
            except (OperationalError, InterfaceError) as error:
                connection.close()
                fault = write_fault(error)
                if fault and self.job.is_run_by_a_command:
                    raise UserError(fault) from error
                if not fault and waited >= _PATIENCE:
                    raise
            time.sleep(1)

    def _progress_fields(self) -> dict[str, Any]:
        return {"done": self.job.done, "total": self.job.total, "message": self.job.message}


def run_job(job_id: int, watcher: Watcher | None = None) -> Job | None:
    """The job as it is afterwards, or None if it was not there to be claimed."""
    claim = uuid.uuid4()
    if not Job.objects.filter(pk=job_id, state=State.QUEUED).update(
        state=State.RUNNING,
        claim=claim,
        host=socket.gethostname(),
        pid=os.getpid(),
        heartbeat_at=Now(),
        attempts=F("attempts") + 1,
    ):
        return None
    run = Run(Job.objects.select_related("project").get(pk=job_id), watcher)
    run.job.claim = claim
    heartbeat = Heartbeat(lambda: run.held.update(heartbeat_at=Now()))
    try:
        run.confirm()
        result = resolve_name(KINDS[run.job.kind].handler)(run)
        if result is None:
            run.end(State.QUEUED, attempts=0)
        else:
            run.end(State.SUCCEEDED, result=result)
    except _Stop:
        run.end(State.CANCELLED)
    except KeyboardInterrupt:
        run.end(State.CANCELLED)
        raise
    except (OperationalError, InterfaceError) as error:
        logger.warning("Job %d lost the database (%s)", job_id, type(error).__name__)
        _hand_back(run, error)
    except NoRoomError as error:
        _wait_for_room(run, str(error))
    except (UserError, ModelError, OSError) as error:
        run.end(State.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %d (%s) failed", job_id, run.job.kind)
        run.end(State.FAILED, error=f"{type(error).__name__}: {error}")
    finally:
        heartbeat.stop()
    return Job.objects.filter(pk=job_id).first()  # its project may have been deleted


def _hand_back(run: Run, error: Exception) -> None:
    """Queue the job again after a failure of the database."""
    connection.close()
    if fault := write_fault(error):
        _wait_for_room(run, fault)
    elif run.job.attempts < run.job.max_attempts:
        run.end(State.QUEUED)
    else:
        run.end(State.FAILED, error=f"The database failed: {error}")


def _wait_for_room(run: Run, fault: str) -> None:
    """This costs a job no attempt. A command fails instead, since someone is waiting for it."""
    if run.job.is_run_by_a_command:
        run.end(State.FAILED, error=fault)
    else:
        run.job.message = f"{fault} {WAITS}"
        run.end(State.QUEUED, attempts=run.job.attempts - 1, sent_at=Now())
