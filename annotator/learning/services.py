"""Asking for training and for suggestions."""

from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.annotations.documents import accepted
from annotator.coding.models import Binding
from annotator.corpus.models import Document, Project, Split
from annotator.database.faults import unless_unwritable
from annotator.errors import UserError
from annotator.jobs.models import ACTIVE, Job, State
from annotator.jobs.services import AlreadyRunningError, start_job
from annotator.learning.models import Urgency
from annotator.learning.suggestions import terms
from annotator.learning.suggestions.due import drop_the_rest, line_up, line_up_the_rest
from annotator.learning.suggestions.read_ahead import line_up_what_comes_next
from annotator.learning.suggestions.selectors import (
    current_version,
    latest_job,
    outdated_documents,
    unread_by,
    waiting_documents,
    was_stopped,
)
from annotator.terminology.indexes import discard_indexes
from annotator.terminology.models import Terminology


def check_accepted(project: Project) -> None:
    if not accepted(project).exists():
        raise UserError(
            "No document is accepted yet. Accept a few, or load finished work as accepted."
        )


def check_trainable(project: Project) -> None:
    if not accepted(project).filter(split=Split.TRAIN).exists():
        check_accepted(project)
        raise UserError(
            "Every accepted document is in the holdout, which is never trained on. "
            "Accept a few more."
        )


def start_training(*, project: Project, user: User | None = None, by_itself: bool = False) -> Job:
    check_trainable(project)
    return start_job(project=project, kind="train", parameters={}, user=user, gives_way=by_itself)


def ask_for_suggestions(*, project: Project) -> None:
    """Have a worker pre-annotate what people will meet next, and whatever else waits."""
    ask_for_terms(project=project, again=False)
    if version := current_version(project):
        line_up_what_comes_next(version)
        if waiting_documents(version).exists():
            _start_reading(project)


def ask_for_all_suggestions(*, project: Project, among: QuerySet[Document] | None = None) -> None:
    """Have a worker pre-annotate every document that the current version has not read."""
    if version := current_version(project):
        outdated = outdated_documents(version)
        if among is not None:
            outdated = outdated.filter(pk__in=among.values("id"))
        # Together, so that `catch_up` never takes these for what a cancelled job has left.
        with transaction.atomic():
            line_up_the_rest(project, outdated)
            ask_for_suggestions(project=project)


def ask_for_document(*, project: Project, pk: int) -> None:
    """Have a worker read this one before all others, since someone has opened it."""
    version = current_version(project)
    if not version or not unread_by(version).filter(pk=pk).exists():
        return
    with unless_unwritable():
        line_up(project, [pk], Urgency.OPENED)
        if not project.jobs.filter(kind="preannotate", state__in=ACTIVE).exists():
            _start_reading(project)


def _start_reading(project: Project) -> None:
    with suppress(AlreadyRunningError):
        start_job(project=project, kind="preannotate", parameters={})


def ask_for_terms(*, project: Project, again: bool = True) -> None:
    """Have a worker ready its terminologies. `again` tries even if that failed or was cancelled."""
    last = None if again else latest_job(project, terms.KIND)
    if last and last.state in (State.FAILED, State.CANCELLED):
        releases = Terminology.objects.filter(loaded_at__gt=last.created_at)
        versions = project.model_versions.filter(is_current=True, created_at__gt=last.created_at)
        if not releases.filter(bindings__label__project=project).exists() and not versions.exists():
            return
    if terms.is_due(project):
        with suppress(AlreadyRunningError):
            start_job(project=project, kind=terms.KIND, parameters={})


def _go_on_without_the_rest(project: Project) -> None:
    """Keep the annotators' suggestions coming after the reading of all documents has stopped.

    That is when it was cancelled, or when a command that did it failed or was killed.
    """
    last = latest_job(project, "preannotate")
    if last and last.state == State.FAILED and last.is_run_by_a_command:
        drop_the_rest(project)
        _start_reading(project)
    elif last and last.state == State.CANCELLED and drop_the_rest(project):
        _start_reading(project)


def catch_up() -> None:
    """Read further ahead as people use up what has been read, and what a job has just missed."""
    for project in Project.objects.filter(model_versions__is_current=True):
        _go_on_without_the_rest(project)
        if not was_stopped(project):
            ask_for_suggestions(project=project)
    for project in Project.objects.filter(labels__bindings__isnull=False).distinct():
        ask_for_terms(project=project, again=False)
    discard_indexes(lambda: [x.index for x in Binding.objects.select_related() if x.index])
