"""The job that makes suggestions. It works in turns, so that other jobs get theirs in between.

It reads the documents that are due: see `read_ahead.py` for those that become so by themselves.
One worker runs the job, and asks the others to lend a hand for a turn. All claim their batches.
A long document is read in pieces that are saved as they end, so it may take many turns.
"""

import time
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Length

import ml
from annotator.corpus.models import Document, Project, Status
from annotator.errors import UserError
from annotator.jobs.models import ACTIVE, Job, State
from annotator.jobs.runner import Run
from annotator.jobs.services import ask_other_workers
from annotator.learning.models import ModelVersion, Parcel, Piece, Urgency
from annotator.learning.suggestions.claims import count_deaths, deaths_by_document
from annotator.learning.suggestions.due import due_in, line_up_the_rest
from annotator.learning.suggestions.failures import unread_documents
from annotator.learning.suggestions.predictor import Predictor
from annotator.learning.suggestions.read_ahead import line_up_what_comes_next
from annotator.learning.suggestions.selectors import (
    current_version,
    outdated_documents,
    unread_by,
    waiting_documents,
)
from annotator.learning.suggestions.vectors import drop_earlier_versions_vectors, drop_spent_vectors

_TURN_SECONDS = 10
_AHEAD = 1000  # documents that a turn lines up
_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 64, 40_000
_LONG = 20_000  # characters
_MOST_DEATHS = 3  # in a row, of which only the first may be in a batch with other documents
_KILLS = f"The worker stopped {_MOST_DEATHS} times while it read this. Has it too little memory?"
_SOMEONE_WAITS_FOR = ("load", "load_terminology")
_MESSAGE = "Making suggestions"


def run(run: Run) -> dict[str, Any] | None:
    """With `all`, it first lines up every document that the current version has not read."""
    project = run.project
    version = current_version(project)
    if version is None:
        raise UserError(f"{project.name} has no model yet. Run `suture train` first.")
    line_up_what_comes_next(version)
    if run.job.parameters.get("all") and not run.job.total:
        line_up_the_rest(project, outdated_documents(version))
    waiting = waiting_documents(version).count()
    total = max(run.job.total, run.job.done + waiting)
    done = total - waiting  # with what others have read
    run.progress(done, total, run.job.message if run.job.message.startswith(_MESSAGE) else _MESSAGE)
    if not waiting:
        if current_version(project) != version:  # one has been promoted meanwhile
            return None
        _tidy_up(version)
        return {"documents": done, "unread": unread_documents(project).count()}
    drop_spent_vectors(project)
    if count_deaths(project):
        run.forgive_attempts()
    if waiting > _BATCH_DOCUMENTS:
        ask_other_workers("suture.lend_a_hand", run.job)
    has_read = False
    for documents, message in _turn(version, run.confirm):
        done, has_read = done + documents, True
        run.progress(done, max(done, total), message)
    if not has_read:  # others have all that is left
        time.sleep(0.5)
    return None


def _tidy_up(version: ModelVersion) -> None:
    """Remove what is left of documents that were accepted meanwhile, and of earlier versions."""
    project = version.project
    due_in(project).exclude(document__in=waiting_documents(version).values("id")).delete()
    Piece.objects.filter(document__project=project).filter(
        Q(document__status=Status.ACCEPTED) | ~Q(model_version=version)
    ).delete()
    drop_earlier_versions_vectors(version)


def lend_a_hand(job_id: int) -> int:
    """For one turn. It counts the documents, and leaves any failure for the job itself to meet."""
    job = Job.objects.filter(pk=job_id, state__in=ACTIVE, cancel_requested=False)
    found = job.select_related("project").first()
    version = found and found.project and current_version(found.project)
    if not found or not version:
        return 0

    def confirm() -> None:
        if not job.exists() or current_version(version.project) != version:
            raise UserError("The job has ended.")

    documents = 0
    with suppress(UserError, ml.ModelError, Project.DoesNotExist):
        for read, _ in _turn(version, confirm):
            documents += read
    return documents


def _turn(version: ModelVersion, confirm: Callable[[], None]) -> Iterator[tuple[int, str]]:
    """After each batch or piece, yield how many documents it finished, and a message.

    Short documents come first, and leave half of the turn to long ones if there are any.
    """
    project, predictor = version.project, Predictor(version, confirm)
    started = time.monotonic()
    due = due_in(project).filter(Exists(unread_by(version).filter(pk=OuterRef("document"))))
    opened = due.filter(urgency=Urgency.OPENED)
    asked = list(opened.values_list("document", flat=True))

    def is_over(share: float) -> bool:
        is_wanted = Job.objects.filter(state=State.QUEUED, kind__in=_SOMEONE_WAITS_FOR).exists()
        is_wanted = is_wanted or Parcel.objects.filter(worker_key=None).exists()
        is_wanted = is_wanted or opened.exclude(document__in=asked).exists()
        return is_wanted or time.monotonic() - started > share * _TURN_SECONDS

    ahead = list(due.values_list("document", flat=True)[:_AHEAD])
    sizes = dict(Document.objects.filter(pk__in=ahead).values_list("id", Length("text")))
    deaths = deaths_by_document(project)
    lined_up = []
    # One that has killed a worker by itself waits for the others.
    for pk in sorted(filter(sizes.__contains__, ahead), key=lambda pk: deaths.get(pk, 0) > 1):
        if deaths.get(pk, 0) < _MOST_DEATHS:
            lined_up.append(pk)
        else:
            predictor.pass_over(pk, _KILLS)
            yield 1, _MESSAGE
    long = [pk for pk in lined_up if sizes[pk] > _LONG]
    short = {pk: sizes[pk] for pk in lined_up if sizes[pk] <= _LONG}
    for ids in _batches(short, alone=deaths.keys()):
        if documents := predictor.read_batch(ids):
            yield documents, _MESSAGE
            if is_over(0.5 if long else 1):
                break
    for pk in long:
        while (share := predictor.read_piece(pk)) is not None:
            if share == 1:
                yield 1, _MESSAGE
            else:  # the page's progress bar reads the share from these words
                yield 0, f"{_MESSAGE}: {share:.0%} of a long document"
            if is_over(1):
                return


def _batches(sizes: dict[int, int], *, alone: Container[int]) -> list[list[int]]:
    """The first batch is small, since someone may be waiting for it."""
    batches: list[list[int]] = []
    room = 0
    for pk, size in sizes.items():
        if not batches or size > room or len(batches[-1]) == _BATCH_DOCUMENTS or pk in alone:
            room = _BATCH_CHARACTERS if batches else _BATCH_CHARACTERS // 8
            batches.append([])
        batches[-1].append(pk)
        room = -1 if pk in alone else room - size
    return batches
