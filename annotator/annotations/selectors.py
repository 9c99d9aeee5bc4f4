"""Loading a document's annotation sets, and their mentions."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import OuterRef, Q, QuerySet, Subquery

from annotator.annotations.models import AnnotationSet, Mention, Question
from annotator.corpus.models import Document
from annotator.database.rows import select_rows
from annotator.formats.records import FileMention
from ml.mentions import as_fragments


def sets_of(document: Document) -> list[AnnotationSet]:
    sets = select_rows(AnnotationSet, "document_id", document.pk)
    for work in sets:
        work.document = document
    return sets


def mentions_by_set(set_ids: Iterable[int | None]) -> dict[int | None, list[FileMention]]:
    """An id that has no mentions, and None, give an empty list."""
    found: dict[int | None, list[FileMention]] = defaultdict(list)
    if not (ids := [id_ for id_ in set_ids if id_]):
        return found
    rows = Mention.objects.filter(annotation_set__in=ids).order_by("id")
    for set_id, brat_id, label, fragments, flag in rows.values_list(
        "annotation_set", "brat_id", "label__name", "fragments", "flag"
    ):
        found[set_id].append(FileMention(brat_id, label, as_fragments(fragments), flag))
    return found


def mentions_in(work: AnnotationSet) -> list[FileMention]:
    """A set that is not saved yet has those of the set that it will begin as."""
    source = work.pk or work.copied_from
    return mentions_by_set([source])[source]


def flagged_mentions() -> QuerySet[Mention]:
    """The mentions with a `question`, or with a flag on their offsets."""
    questions = Question.objects.filter(mention=OuterRef("pk"))
    asked = Mention.objects.annotate(question=Subquery(questions.values("text")[:1]))
    return asked.filter(Q(question__isnull=False) | ~Q(flag=""))
