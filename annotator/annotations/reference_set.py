"""Storing a document's state and its reference, after anything that bears on them."""

from collections.abc import Sequence

from django.utils import timezone

from annotator.annotations.access import has_left
from annotator.annotations.disputes import compare_sides
from annotator.annotations.models import AnnotationSet, Hold, SetKind
from annotator.annotations.selectors import sets_of
from annotator.annotations.state import SetFacts, decide_state
from annotator.corpus.models import Document, Status


def update_state(document: Document, sets: Sequence[AnnotationSet] | None = None) -> None:
    """The caller holds the document's lock, and gives all of its sets if it has them at hand."""
    sets = sets_of(document) if sets is None else sets
    by_id = {x.pk: x for x in sorted(sets, key=lambda x: (x.changed_at, x.pk))}
    has_rivals = sum(x.kind == SetKind.OWN for x in sets) > 1 and not document.is_doubled
    facts = [
        SetFacts(
            x.pk,
            x.kind,
            x.status,
            x.is_reference,
            x.is_reviewed,
            was_reviewed=x.reviewed_revision is not None,
            is_abandoned=has_rivals and x.status == Status.OPEN and has_left(x),
            is_named=bool(x.reader),
        )
        for x in by_id.values()
    ]
    state, chosen = decide_state(
        facts,
        is_doubled=document.is_doubled,
        is_assigned=document.is_doubled and document.leases.filter(hold=Hold.ASSIGNED).exists(),
        differ=lambda ids: compare_sides(document, [by_id[pk] for pk in ids]).needs_a_reviewer,
    )
    for work in sorted(sets, key=lambda x: x.pk == chosen):  # never two at once
        if work.is_reference != (work.pk == chosen):
            work.is_reference = not work.is_reference
            AnnotationSet.objects.filter(pk=work.pk).update(is_reference=work.is_reference)
    reference = by_id[chosen] if chosen else None
    status = reference.status if reference else Status.OPEN
    if (state, status) != (document.state, document.status) or status != Status.OPEN:
        document.state, document.status = state, status
        document.finished_at = reference.changed_at if reference else timezone.now()
        document.save(update_fields=["state", "status", "finished_at"])
