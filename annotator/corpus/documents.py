"""Queries over a project's documents."""

import re
from collections.abc import Iterator

from django.db.models import Count, Exists, F, FilteredRelation, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce, Length

from annotator.corpus.models import Document, Metadatum, Project
from annotator.editing.models import AnnotationSet, Mention, Status
from annotator.editing.reading import flagged_mentions

_MOST_VALUES = 50


def with_status(project: Project) -> QuerySet[Document]:
    """Each with the `status`, `set_id` and `revision` of its reference set, if it has one."""
    reference = FilteredRelation("annotation_sets", condition=Q(annotation_sets__is_reference=True))
    return project.documents.annotate(
        reference=reference,
        status=Coalesce("reference__status", Value(Status.OPEN.value)),
        set_id=F("reference__id"),
        revision=F("reference__revision"),
    ).order_by("id")


def accepted(project: Project) -> QuerySet[Document]:
    return with_status(project).filter(Q(status=Status.ACCEPTED))


def not_accepted(project: Project) -> QuerySet[Document]:
    return with_status(project).exclude(Q(status=Status.ACCEPTED))


def count_by_status(project: Project) -> dict[str, int]:
    sets = AnnotationSet.objects.filter(document__project=project, is_reference=True)
    counts = dict(sets.exclude(status=Status.OPEN).values_list("status").annotate(Count("id")))
    still_open = project.documents.count() - sum(counts.values())
    return dict.fromkeys(Status.values, 0) | counts | {Status.OPEN.value: still_open}


def containing(field: str, words: str) -> Q:
    """In either case. SQLite's LIKE, which is the quicker, knows the cases of ASCII alone."""
    if words.isascii():
        return Q(**{f"{field}__icontains": words})
    return Q(**{f"{field}__iregex": re.escape(words)})


def filtered(
    project: Project,
    *,
    status: str | None = None,
    flagged: bool = False,
    discontinuous: bool = False,
    label: int | None = None,
    search: str = "",
    key: str | None = None,
    value: str | None = None,
) -> QuerySet[Document]:
    """Of the conditions on mentions, one mention must meet all."""
    documents = with_status(project)
    if status:
        documents = documents.filter(Q(status=status))
    if flagged or discontinuous or label:
        mentions = flagged_mentions() if flagged else Mention.objects.all()
        mentions = mentions.filter(has_gap=True) if discontinuous else mentions
        mentions = mentions.filter(label=label) if label else mentions
        documents = documents.filter(Exists(mentions.filter(annotation_set=OuterRef("set_id"))))
    if search:
        documents = documents.filter(containing("name", search) | containing("text", search))
    if key:
        cells = Metadatum.objects.filter(document=OuterRef("pk"), key=key)
        documents = documents.filter(Exists(cells.filter(value=value) if value else cells))
    return documents


def metadata_choices(project: Project) -> dict[str, list[str]]:
    """Each key's commonest values."""
    cells = Metadatum.objects.filter(document__project=project)
    return {
        key: sorted(
            value
            for value, _ in cells.filter(key=key)
            .values_list("value")
            .annotate(uses=Count("id"))
            .order_by("-uses", "value")[:_MOST_VALUES]
        )
        for key in sorted(cells.values_list("key", flat=True).distinct())
    }


def in_batches(documents: QuerySet[Document], *, most: int, characters: int) -> Iterator[list[int]]:
    """Ids in order, with no cursor left open in between: a download may take minutes."""
    last = 0
    while sizes := list(documents.filter(id__gt=last).values_list("id", Length("text"))[:most]):
        batch: list[int] = []
        room = characters
        for last, size in sizes:
            if batch and size > room:
                yield batch
                batch, room = [], characters
            batch.append(last)
            room -= size
        yield batch
