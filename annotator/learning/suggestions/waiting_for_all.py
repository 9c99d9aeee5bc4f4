"""Holding a request while the workers read the documents that it needs."""

import threading
import time

from annotator.annotations.documents import not_accepted
from annotator.corpus.models import Project
from annotator.errors import UnavailableError
from annotator.jobs.kinds import KINDS
from annotator.jobs.models import ACTIVE, State
from annotator.jobs.presence import has_worker
from annotator.learning.services import ask_for_all_suggestions
from annotator.learning.suggestions.selectors import current_version, latest_job
from annotator.wording import count

_LOOK_SECONDS = 1
_one_request = threading.Lock()  # or a client that keeps trying would hold all the server's threads


def wait_for_all_suggestions(project: Project) -> None:
    """Return once every open document has been read by the version in use, or by a later one."""
    version = current_version(project)
    if version is None:
        return
    versions = {version.pk}
    lacking = not_accepted(project).exclude(preannotation__model_version=version)
    if not lacking.exists():
        return

    def refusal(cause: str) -> UnavailableError:
        return UnavailableError(
            f"The current model has yet to read {count(lacking.count(), 'document')}, and {cause}. "
            "Try again later, or add anyway=true for the suggestions as they are."
        )

    ask_for_all_suggestions(project=project)
    first = latest_job(project, "preannotate")
    jobs = project.jobs.filter(kind="preannotate", id__gte=first.pk if first else 0)
    if not _one_request.acquire(blocking=False):
        raise refusal("another export is waiting already")
    try:
        while lacking.exists():
            if stopped := jobs.filter(state__in=[State.FAILED, State.CANCELLED]).first():
                raise refusal(f"it was stopped ({stopped.error or 'cancelled'})")
            if not has_worker(KINDS["preannotate"].queue):
                raise refusal("no worker is running")
            # A job may end just as documents are lined up, and more may be loaded or reopened.
            if not jobs.filter(state__in=ACTIVE).exists():
                ask_for_all_suggestions(project=project, among=lacking)
            time.sleep(_LOOK_SECONDS)
            version = current_version(project) or version
            versions.add(version.pk)
            lacking = not_accepted(project).exclude(preannotation__model_version__in=versions)
    finally:
        _one_request.release()
