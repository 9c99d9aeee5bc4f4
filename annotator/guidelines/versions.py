"""Saving the guideline, and deciding when that makes a new version.

The last version is rewritten in place until someone accepts a document under it. From then on it
never changes, and the next save begins a new one.
"""

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.locks import lock_all_work
from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Project, Status
from annotator.errors import ConflictError


@transaction.atomic
def set_guideline(
    *, project: Project, guideline: str, previous: str | None = None, user: User | None = None
) -> None:
    """With `previous`, refuse to replace any other text. Saving the same twice is no conflict."""
    lock_all_work(project)  # an acceptance that is under way counts as a use
    project.refresh_from_db(fields=["guideline", "guideline_version"])
    if guideline == project.guideline:
        return
    if previous not in (None, project.guideline):
        raise ConflictError("The guideline was changed elsewhere since this text was begun.")
    number = project.guideline_version
    uses = AnnotationSet.objects.filter(document__project=project, guideline_version=number)
    if not number or uses.exists():
        number += 1
    project.guideline_versions.update_or_create(
        number=number, defaults={"text": guideline, "author": user, "created_at": timezone.now()}
    )
    project.guideline, project.guideline_version = guideline, number
    project.save(update_fields=["guideline", "guideline_version"])


def documents_by_version(project: Project) -> dict[int, int]:
    """Count the documents whose reference was accepted under each version."""
    references = AnnotationSet.objects.filter(
        document__project=project, is_reference=True, status=Status.ACCEPTED
    )
    return dict(references.values_list("guideline_version").annotate(Count("id")))
