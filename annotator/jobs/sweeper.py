"""Rescues jobs whose worker died, or whose message was lost with one."""

import logging
import time
from datetime import datetime, timedelta
from uuid import UUID

from django.db import Error
from django.db.models import F
from django.utils import timezone

from annotator.jobs.clock import recent
from annotator.jobs.models import Job, State
from annotator.jobs.presence import is_gone
from annotator.jobs.services import send

logger = logging.getLogger(__name__)
_STALE = timedelta(seconds=75)
_WATCHED_SECONDS = 15
_UNCLAIMED = timedelta(seconds=20)
# By a job's claim and last heartbeat, when this process first found that stale.
_stale_since: dict[tuple[UUID | None, datetime | None], float] = {}


def release_abandoned() -> None:
    """Every heartbeat looks stale when the clock has been set or a laptop has woken. So a job is
    taken from its process only if that is gone, or does not beat while it is watched."""
    running = Job.objects.filter(state=State.RUNNING)
    stale = running.exclude(recent("heartbeat_at", _STALE)).values_list("claim", "heartbeat_at")
    now = time.monotonic()
    since = {beat: _stale_since.get(beat, now) for beat in stale}
    _stale_since.clear()
    _stale_since.update(since)
    for job in running:
        beat = job.claim, job.heartbeat_at
        if not is_gone(job.host, job.pid) and now - since.get(beat, now) < _WATCHED_SECONDS:
            continue
        _stale_since.pop(beat, None)  # if this can't be stored, nor could a heartbeat
        same = running.filter(pk=job.pk, claim=job.claim)
        if job.attempts < job.max_attempts or job.cancel_requested:
            same.update(state=State.QUEUED, claim=None, sent_at=None)
        else:
            error = (
                f"The process that ran this job stopped without finishing (attempt {job.attempts} "
                f"of {job.max_attempts}). Was it killed, or out of memory?"
            )
            same.update(state=State.FAILED, claim=None, error=error, finished_at=timezone.now())


def resend_unclaimed() -> None:
    for job in Job.objects.filter(state=State.QUEUED).exclude(recent("sent_at", _UNCLAIMED)):
        send(job)


def release_after_shutdown() -> None:
    """Stopping the server on purpose costs a job none of its attempts."""
    try:
        for job in Job.objects.filter(state=State.RUNNING, max_attempts__gt=1):
            if is_gone(job.host, job.pid):
                Job.objects.filter(pk=job.pk, claim=job.claim).update(
                    state=State.QUEUED, claim=None, sent_at=None, attempts=F("attempts") - 1
                )
    except Error as error:
        logger.warning("Jobs are left for the next start to find (%s)", type(error).__name__)
