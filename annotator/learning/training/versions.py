"""Choosing a model version by hand, and removing the files of old ones."""

import shutil

from django.db import transaction

from annotator.corpus.models import Project
from annotator.errors import UserError
from annotator.learning.models import ModelVersion
from annotator.learning.services import ask_for_suggestions
from annotator.projects.labels import ensure_labels
from ml.errors import ModelError
from ml.storage import check_model

NEWEST_KEPT = 3


@transaction.atomic
def use_version(*, version: ModelVersion, pinned: bool) -> None:
    """While it is pinned, no training replaces it."""
    version.project.lock()
    version.refresh_from_db()
    if version.is_pruned:
        raise UserError(f"Version {version.number} is old, and its files have been removed.")
    version.project.model_versions.update(is_current=False, is_pinned=False)
    version.is_current, version.is_pinned = True, pinned
    version.save(update_fields=["is_current", "is_pinned"])
    bring_labels(version)
    ask_for_suggestions(project=version.project)


def _is_damaged(version: ModelVersion) -> bool:
    try:
        check_model(version.folder)
    except ModelError as error:
        cause = error.__cause__  # a disk that fails to answer may answer later
        return isinstance(cause, FileNotFoundError) or not isinstance(cause, OSError)
    return False


def bring_labels(version: ModelVersion) -> None:
    """An imported model may know some that the project lacks. The caller holds its lock.

    A label that has been deleted stays so, and what the model finds of it is left out.
    """
    version.project.refresh_from_db(fields=["deleted_labels"])
    deleted = {name for label in version.project.deleted_labels for name in label["names"]}
    wanted = (name for name in version.report.get("labels", ()) if name not in deleted)
    ensure_labels(version.project, dict.fromkeys(wanted, False))


def prune(project: Project) -> None:
    """The newest stay, the current one, the one that it replaced, and the imported ones that those
    go back to. Damaged ones go too, unless in use. All keep their rows."""
    versions = project.model_versions.defer("snapshot")
    damaged = {x.pk for x in versions.filter(is_pruned=False) if _is_damaged(x)}
    with transaction.atomic():
        project.lock()
        kept = set(versions.order_by("-number").values_list("id", flat=True)[:NEWEST_KEPT])
        for current, parent in versions.filter(is_current=True).values_list("id", "parent"):
            kept |= {current, parent or current}
        origins = versions.filter(pk__in=kept, origin__isnull=False)
        kept |= set(origins.values_list("origin", flat=True))
        versions.exclude(pk__in=kept - damaged).filter(is_current=False).update(is_pruned=True)
    for version in versions.filter(is_pruned=True):
        shutil.rmtree(version.folder, ignore_errors=True)
