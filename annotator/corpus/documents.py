"""Queries over a project's documents."""

import re
from collections.abc import Iterator

from django.db.models import Count, Exists, F, FilteredRelation, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from annotator.assigning.models import Hold, Lease
from annotator.corpus.metadata import is_withheld
from annotator.corpus.models import Document, Metadatum, Project, Status
from annotator.editing.models import Mention
from annotator.editing.reading import flagged_mentions
from annotator.team.models import User


def with_work(project: Project, person: User | None = None) -> QuerySet[Document]:
    """Each with its reference set or the person's own as `work`, and that one's `set_id`."""
    which = Q(annotation_sets__is_reference=True)
    if person:
        which = Q(annotation_sets__annotator=person, annotation_sets__reviewed_at=None)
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


def visible_to(user: User) -> Q:
    """The mentions that an annotator may know of: their own, and a file's unfinished work."""
    return Q(annotation_set__annotator=None, annotation_set__status=Status.OPEN) | Q(
        annotation_set__annotator=user
    )


def containing(field: str, words: str) -> Q:
    """In either case. SQLite's LIKE, and PostgreSQL in the C locale, know only ASCII's cases."""
    if words.isascii():
        return Q(**{f"{field}__icontains": words})
    cases = (sorted({y for y in (x, x.lower(), x.upper()) if len(y) == 1}) for x in words)
    pattern = "".join(f"[{''.join(x)}]" if len(x) > 1 else re.escape(x[0]) for x in cases)
    return Q(**{f"{field}__iregex": pattern})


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
    assignee: int | None = None,
    visible: Q | None = None,
) -> QuerySet[Document]:
    """Of the conditions on mentions, one mention must meet all."""
    documents = with_work(project)
    if status:
        documents = documents.filter(Q(status=status))
    if flagged or discontinuous or label:
        mentions = flagged_mentions() if flagged else Mention.objects.all()
        mentions = mentions.filter(visible or Q())
        mentions = mentions.filter(has_gap=True) if discontinuous else mentions
        mentions = mentions.filter(label=label) if label else mentions
        documents = documents.filter(Exists(mentions.filter(annotation_set=OuterRef("set_id"))))
    if search:
        documents = documents.filter(containing("name", search) | containing("text", search))
    if key and is_withheld(project, key, value or ""):
        documents = documents.none()
    elif key:
        cells = Metadatum.objects.filter(document=OuterRef("pk"), key=key)
        documents = documents.filter(Exists(cells.filter(value=value) if value else cells))
    if assignee is not None:
        assigned = Lease.objects.filter(document=OuterRef("pk"), hold=Hold.ASSIGNED)
        whose = Exists(assigned.filter(user=assignee)) if assignee else ~Exists(assigned)
        documents = documents.filter(whose)
    return documents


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
