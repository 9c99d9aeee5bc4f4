"""Which set is a document's reference, and whether its sets need a reviewer."""

from collections.abc import Sequence

from django.utils import timezone

from annotator.annotations.content import contents_of
from annotator.annotations.differences import compare
from annotator.annotations.models import AnnotationSet, Hold
from annotator.corpus.models import Document, Status


def sides_among(sets: Sequence[AnnotationSet]) -> list[AnnotationSet]:
    """What a reviewer chooses among: accepted work, and last what reviewers have made so far."""
    sides = (x for x in sets if x.status == Status.ACCEPTED or x.reviewed_at)
    return sorted(sides, key=lambda x: (x.reviewed_at is not None, x.pk))


def update_reference(document: Document) -> None:
    """After a change to finished work, or to who is to do it. The caller holds the document's lock.

    The first work to be accepted is the reference. A doubled document has none until all have
    finished and agree. A reviewer's work replaces either.
    """
    sets = list(document.annotation_sets.order_by("changed_at", "id"))
    reference = chosen = next((x for x in sets if x.is_reference), None)
    finished = [x for x in sets if x.status != Status.OPEN]
    accepted = [x for x in finished if x.status == Status.ACCEPTED]
    is_awaited = document.is_doubled and (
        len(finished) < 2 or document.leases.filter(hold=Hold.ASSIGNED).exists()
    )
    reviewed_at = reference and reference.reviewed_at
    has_news = any(
        not reviewed_at or (x != reference and x.changed_at > reviewed_at) for x in accepted
    )
    is_disputed = has_news and not is_awaited and _differ(document, sides_among(sets))
    if reviewed_at and reference and reference.status == Status.OPEN:
        is_disputed = True  # only a reviewer can finish it
    if not reviewed_at and not (reference and reference.status == Status.ACCEPTED):
        if not document.is_doubled:
            chosen = next(iter(accepted), reference or next(iter(sets), None))
        elif not is_awaited and not is_disputed:
            chosen = (accepted or finished)[-1]  # the last to finish, who may yet undo that
        elif reference and reference.annotator_id:
            chosen = None
    if chosen != reference:
        document.annotation_sets.filter(is_reference=True).update(is_reference=False)
        if chosen:
            document.annotation_sets.filter(pk=chosen.pk).update(is_reference=True)
    document.status, document.is_disputed = chosen.status if chosen else Status.OPEN, is_disputed
    document.finished_at = chosen.changed_at if chosen else timezone.now()
    document.save(update_fields=["status", "is_disputed", "finished_at"])


def _differ(document: Document, sides: Sequence[AnnotationSet]) -> bool:
    """Also in their notes and questions, which adjudicating joins."""
    if len(sides) < 2:
        return False
    agreed, differences = compare(document.text, contents_of(sides))
    has_other_notes = any(len({reading.remarks for reading in same}) > 1 for same in agreed)
    return bool(differences) or (has_other_notes and not sides[-1].reviewed_at)
