"""Asking for training and for suggestions."""

from contextlib import suppress

from annotator.accounts.models import User
from annotator.annotations.documents import accepted
from annotator.coding.models import Binding
from annotator.corpus.models import Project, Split
from annotator.errors import UserError
from annotator.jobs.models import Job, State
from annotator.jobs.services import AlreadyRunningError, start_job
from annotator.learning.suggestions import terms
from annotator.learning.suggestions.selectors import (
    current_version,
    latest_job,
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
    """Have a worker pre-annotate whatever waits, unless one has been asked already."""
    ask_for_terms(project=project, again=False)
    version = current_version(project)
    if version and waiting_documents(version).exists():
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


def catch_up() -> None:
    """For documents that were reopened, or that arrived just as a job finished."""
    for project in Project.objects.filter(model_versions__is_current=True):
        if not was_stopped(project):
            ask_for_suggestions(project=project)
    for project in Project.objects.filter(labels__bindings__isnull=False).distinct():
        ask_for_terms(project=project, again=False)
    discard_indexes(lambda: [x.index for x in Binding.objects.select_related() if x.index])
