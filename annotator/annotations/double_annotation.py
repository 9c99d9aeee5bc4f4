"""Which documents are annotated twice."""

from annotator.corpus.models import Document, DocumentState


def is_in_share(document: Document, percent: int) -> bool:
    # Other digits than those that decide the split, the random order and the blind holdout.
    return int(document.text_hash[-16:-8], 16) % 100 < percent


def is_due_twice(document: Document) -> bool:
    """Whether it is doubled, or will be as soon as someone takes it."""
    is_unread = document.state == DocumentState.UNREAD
    return document.is_doubled or (
        is_unread and is_in_share(document, document.project.double_percent)
    )


def double_if_due(document: Document) -> None:
    """The caller holds the document's lock."""
    if not document.is_doubled and is_due_twice(document):
        document.is_doubled = True
        document.save(update_fields=["is_doubled"])
