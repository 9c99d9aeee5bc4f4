"""Which documents are annotated twice."""

from collections.abc import Iterable

from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Document, Status


def is_in_share(document: Document) -> bool:
    # Other digits than those that decide the split, the random order and the blind holdout.
    return int(document.text_hash[-16:-8], 16) % 100 < document.project.double_percent


def is_due_twice(document: Document, sets: Iterable[AnnotationSet]) -> bool:
    """It is doubled, or will be as soon as someone takes it."""
    is_untouched = document.status == Status.OPEN and not any(x.annotator_id for x in sets)
    return document.is_doubled or (is_untouched and is_in_share(document))


def double_if_due(document: Document, sets: Iterable[AnnotationSet]) -> None:
    """The caller holds the document's lock."""
    if not document.is_doubled and is_due_twice(document, sets):
        document.is_doubled = True
        document.save(update_fields=["is_doubled"])
