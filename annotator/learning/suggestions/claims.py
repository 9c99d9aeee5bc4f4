"""Claims on documents. They keep workers apart, and show which document a worker died on."""

import os
import socket
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from annotator.corpus.models import Document, Project
from annotator.jobs.clock import recent
from annotator.jobs.presence import is_gone
from annotator.learning.models import Claim, ModelVersion
from annotator.learning.suggestions.selectors import waiting_documents

_CLAIMED_FOR = timedelta(seconds=45)  # a worker on another machine then counts as dead
_unreleased: set[uuid.UUID] = set()  # this process's batches, until the database has let go of them


@contextmanager
def claimed(version: ModelVersion, ids: list[int]) -> Iterator[dict[int, str]]:
    """Yield the texts, by id, of those that no other worker has, or has read meanwhile."""
    batch = uuid.uuid4()
    held = {"batch": batch, "host": socket.gethostname(), "pid": os.getpid(), "claimed_at": Now()}
    with transaction.atomic():
        version.project.lock()  # against a deletion
        waiting = list(waiting_documents(version).filter(pk__in=ids).values_list("id", flat=True))
        Claim.objects.filter(pk__in=waiting, batch=None).update(**held)
        Claim.objects.bulk_create(
            [Claim(document_id=pk, **held) for pk in waiting], ignore_conflicts=True
        )
    try:
        own = Claim.objects.filter(batch=batch).values("document")
        yield dict(Document.objects.filter(pk__in=own).values_list("id", "text"))
    finally:
        _unreleased.add(batch)
        _release()


def _release() -> None:
    Claim.objects.filter(batch__in=_unreleased).delete()
    _unreleased.clear()


def count_deaths(project: Project) -> int:
    """Free the documents whose worker died while it read them, and count that against them.

    It returns how many there were.
    """
    _release()
    held = Claim.objects.filter(document__project=project, batch__isnull=False)
    this_process = socket.gethostname(), os.getpid()
    dead = list(held.exclude(recent("claimed_at", _CLAIMED_FOR)).values_list("batch", flat=True))
    for batch, host, pid in held.values_list("batch", "host", "pid").distinct():
        # This process holds none just now. In a container, its predecessor may have had its id.
        if is_gone(host, pid) or (host, pid) == this_process:
            dead.append(batch)
    return Claim.objects.filter(batch__in=dead).update(batch=None, deaths=F("deaths") + 1)


def deaths_by_document(project: Project) -> dict[int, int]:
    free = Claim.objects.filter(document__project=project, batch=None)
    return dict(free.values_list("document", "deaths"))
