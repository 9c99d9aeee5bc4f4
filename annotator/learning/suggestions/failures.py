"""The documents that a model failed on, and passed over."""

from django.db import transaction
from django.db.models import QuerySet

from annotator.corpus.models import Project, Status
from annotator.learning.models import Preannotation
from annotator.learning.suggestions.due import line_up_the_rest
from annotator.learning.suggestions.selectors import current_version


def unread_documents(project: Project) -> QuerySet[Preannotation]:
    """Those of the current version that are not accepted."""
    marked = Preannotation.objects.filter(model_version=current_version(project))
    return marked.exclude(failure="").exclude(document__status=Status.ACCEPTED).order_by("pk")


@transaction.atomic
def try_again(project: Project) -> None:
    """Make them wait for the current version again."""
    line_up_the_rest(
        project, project.documents.filter(pk__in=unread_documents(project).values("pk"))
    )
    unread_documents(project).delete()
