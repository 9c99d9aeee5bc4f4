"""Queries over a project's documents."""

from collections.abc import Iterable, Iterator

from django.db.models import Count, F, FilteredRelation, Q, QuerySet
from django.db.models.functions import Length

from annotator.accounts.models import User
from annotator.annotations.authors import LoadedReader
from annotator.annotations.models import SetKind
from annotator.corpus.models import Document, Project, Status


def with_work(project: Project, person: User | LoadedReader | None = None) -> QuerySet[Document]:
    """Each with its reference set or the person's own as `work`, and that one's `set_id`."""
    which = Q(annotation_sets__is_reference=True)
    if isinstance(person, LoadedReader):
        which = Q(annotation_sets__reader=person.name)
    elif person:
        which = Q(annotation_sets__annotator=person, annotation_sets__kind=SetKind.OWN)
    return project.documents.annotate(
        work=FilteredRelation("annotation_sets", condition=which), set_id=F("work__id")
    ).order_by("id")


def accepted(project: Project) -> QuerySet[Document]:
    return with_work(project).filter(status=Status.ACCEPTED)


def not_accepted(project: Project) -> QuerySet[Document]:
    return with_work(project).filter(status__in=[Status.OPEN, Status.SKIPPED])


def count_by_status(project: Project) -> dict[str, int]:
    counts = project.documents.values_list("status").annotate(Count("id"))
    return dict.fromkeys(Status.values, 0) | dict(counts)


def in_batches(documents: QuerySet[Document], *, most: int, characters: int) -> Iterator[list[int]]:
    """Ids in order, with no cursor left open in between: a download may take minutes."""
    last = 0
    while sizes := list(documents.filter(id__gt=last).values_list("id", Length("text"))[:most]):
        yield from batched(sizes, most, characters)
        last = sizes[-1][0]


def batched(sizes: Iterable[tuple[int, int]], most: int, characters: int) -> Iterator[list[int]]:
    """From ids with their texts' lengths."""
    batch: list[int] = []
    room = characters
    for pk, size in sizes:
        if batch and (size > room or len(batch) == most):
            yield batch
            batch, room = [], characters
        batch.append(pk)
        room -= size
    if batch:
        yield batch
