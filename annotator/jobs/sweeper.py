"""Rescues jobs whose worker died, or whose message was lost with one."""

import time
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from annotator.jobs import pulse
from annotator.jobs.models import Job, State
from annotator.jobs.presence import is_gone
from annotator.jobs.services import send

_STALE = timedelta(seconds=90)
_UNCLAIMED = timedelta(seconds=20)


def release_abandoned() -> None:
    now = timezone.now()
    for job in Job.objects.filter(state=State.RUNNING):
        same = Job.objects.filter(pk=job.pk, claim=job.claim, state=State.RUNNING)
        if not is_gone(job.host, job.pid):
            same = same.filter(heartbeat_at__lt=now - _STALE)
            if not same.exists():
                continue
            time.sleep(pulse.SECONDS + 1)  # a laptop that has just woken has not beaten yet
        if job.attempts < job.max_attempts or job.cancel_requested:
            same.update(state=State.QUEUED, claim=None, sent_at=None)
        else:
            error = (
                f"The process that ran this job stopped without finishing (attempt {job.attempts} "
                f"of {job.max_attempts}). Was it killed, or out of memory?"
            )
            same.update(state=State.FAILED, claim=None, error=error, finished_at=now)


def resend_unclaimed() -> None:
    recently = timezone.now() - _UNCLAIMED
    for job in Job.objects.filter(state=State.QUEUED).exclude(sent_at__gt=recently):
        send(job)


def release_after_shutdown() -> None:
    """Stopping the server on purpose costs a job none of its attempts."""
    for job in Job.objects.filter(state=State.RUNNING, max_attempts__gt=1):
        if is_gone(job.host, job.pid):
            Job.objects.filter(pk=job.pk, claim=job.claim).update(
                state=State.QUEUED, claim=None, sent_at=None, attempts=F("attempts") - 1
            )
