"""Finding a person's work, and what they should open next."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q

from annotator.corpus.models import Document, Project
from annotator.editing.models import AnnotationSet, Mention, Status
from annotator.formats.records import FileMention
from annotator.team.models import User
from ml.mentions import as_fragments


def set_for(document: Document, user: User) -> AnnotationSet:
    """Their own; else what a file brought; else a new one that is not saved yet."""
    sets = {found.annotator_id: found for found in document.annotation_sets.all()}
    return (
        sets.get(user.pk)
        or sets.get(None)
        or AnnotationSet(
            document=document, is_reference=not sets, next_number=document.first_free_number
        )
    )


def mentions_by_set(set_ids: Iterable[int | None]) -> dict[int | None, list[FileMention]]:
    """An id that has no mentions, and None, give an empty list."""
    found: dict[int | None, list[FileMention]] = defaultdict(list)
    rows = Mention.objects.filter(annotation_set__in=[id_ for id_ in set_ids if id_]).order_by("id")
    for set_id, brat_id, label, fragments, flag in rows.values_list(
        "annotation_set", "brat_id", "label__name", "fragments", "flag"
    ):
        found[set_id].append(FileMention(brat_id, label, as_fragments(fragments), flag))
    return found


def next_document(*, project: Project, user: User, after: int = 0) -> int | None:
    """The next open document in the order of loading, starting over at the end."""
    finished = AnnotationSet.objects.filter(
        Q(is_reference=True) | Q(annotator=user), document=OuterRef("pk")
    ).exclude(status=Status.OPEN)
    ids = project.documents.filter(~Exists(finished)).order_by("id").values_list("id", flat=True)
    return ids.filter(id__gt=after).first() or ids.filter(id__lt=after).first()
