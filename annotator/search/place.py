"""Where a document stands in a list, and how far a person is through a project."""

from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator.accounts.models import User
from annotator.annotations.documents import count_by_status
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.corpus.models import IS_DISPUTED, WANTS_TWO, Document, Project, Status

NEIGHBOURS = 100  # on each side, so that a page need not search again at every step


class Place(NamedTuple):
    position: int
    total: int
    before: list[int]
    after: list[int]


class Completion(NamedTuple):
    done: int
    total: int


def place_among(documents: QuerySet[Document], document_id: int) -> Place:
    """In the order of loading. The document counts, also if it is no longer one of them."""
    earlier, later = Q(id__lt=document_id), Q(id__gt=document_id)
    counts = documents.aggregate(
        before=Count("id", filter=earlier), after=Count("id", filter=later)
    )
    ids = documents.values_list("id", flat=True)
    return Place(
        position=counts["before"] + 1,
        total=counts["before"] + 1 + counts["after"],
        before=sorted(ids.filter(earlier).order_by("-id")[: min(counts["before"], NEIGHBOURS)]),
        after=list(ids.filter(later).order_by("id")[: min(counts["after"], NEIGHBOURS)]),
    )


def place_in(ids: list[int], document_id: int) -> Place:
    at = ids.index(document_id)
    return Place(at + 1, len(ids), ids[max(at - NEIGHBOURS, 0) : at], ids[at + 1 :][:NEIGHBOURS])


def completion_for(project: Project, user: User) -> Completion:
    """A document is done if it is finished, or if their reading is and it waits for others."""
    counts = count_by_status(project)
    own = AnnotationSet.objects.filter(document=OuterRef("pk"), kind=SetKind.OWN, annotator=user)
    has_read = Exists(own.exclude(status=Status.OPEN))
    still_open = Count("id", filter=Q(status=Status.OPEN))
    waiting = sum(
        project.documents.filter(condition, has_read).aggregate(n=still_open)["n"]
        for condition in (WANTS_TWO, IS_DISPUTED)  # each has an index
    )
    total = sum(counts.values())
    return Completion(total - counts[Status.OPEN] + waiting, total)
