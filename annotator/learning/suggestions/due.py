"""The line of documents that the model is to read. Whichever version reads one takes it out."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import QuerySet

from annotator.corpus.models import Document, Project
from annotator.learning.models import DueDocument, Urgency


def due_in(project: Project) -> QuerySet[DueDocument]:
    """In the order of reading."""
    return DueDocument.objects.filter(project=project).order_by("urgency", "id")


def line_up(project: Project, ids: Iterable[int], urgency: Urgency) -> None:
    """Add these documents, or move them forward. It writes nothing if they are in place."""
    wanted = dict.fromkeys(ids)
    there = DueDocument.objects.filter(document__in=list(wanted))
    urgencies = dict(there.values_list("document", "urgency"))
    if behind := [pk for pk, own in urgencies.items() if own > urgency]:
        there.filter(document__in=behind).update(urgency=urgency)
    new = (pk for pk in wanted if pk not in urgencies)
    DueDocument.objects.bulk_create(
        [DueDocument(project=project, document_id=pk, urgency=urgency) for pk in new],
        ignore_conflicts=True,
    )


def line_up_the_rest(project: Project, documents: QuerySet[Document]) -> None:
    """Add any number of documents behind all others, in one statement."""
    ids, parameters = documents.order_by("id").values("id").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {DueDocument._meta.db_table} (project_id, document_id, urgency) "
            f"SELECT %s, chosen.id, %s FROM ({ids}) chosen WHERE true ON CONFLICT DO NOTHING",
            [project.pk, Urgency.REST.value, *parameters],
        )


def drop_the_rest(project: Project) -> bool:
    """Leave only what people will meet soon. False if there was no more than that."""
    rest = due_in(project).filter(urgency=Urgency.REST)
    return rest.exists() and rest.delete()[0] > 0
