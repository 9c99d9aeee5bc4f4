"""Where words stand in a project's texts, and whether they can be labelled there."""

import time
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.annotations.access import may_review
from annotator.annotations.context import in_context
from annotator.annotations.documents import in_batches
from annotator.annotations.models import Decision, Verdict
from annotator.annotations.selectors import mentions_in, sets_of
from annotator.corpus.models import Document, Label
from annotator.editing.bulk_targets import target_among
from annotator.search.text_index import may_hold_any
from annotator.search.wording import Wording
from ml.mentions import Fragment, Fragments, as_fragments, components

PAGE = 200  # matches
_SECONDS = 2  # after which a page ends, however short it is
Place = tuple[int, int]  # a document's id, and an offset in it


def find_places(
    documents: QuerySet[Document],
    wording: Wording,
    *,
    label: Label,
    user: User,
    since: Place = (0, 0),
) -> tuple[list[dict[str, Any]], Place | None]:
    """A page of matches, and where the next one begins."""
    documents = documents.filter(may_hold_any(wording.pieces), id__gte=since[0]).order_by("id")
    matches: list[dict[str, Any]] = []
    ends_at, reviews = time.monotonic() + _SECONDS, may_review(user, label.project)
    for ids in in_batches(documents, most=200, characters=2_000_000):
        batch = label.project.documents.filter(pk__in=ids).order_by("id")
        for document in batch.defer("ann", "ann_as_loaded"):
            text, first = document.text, since[1] if document.pk == since[0] else 0
            if time.monotonic() > ends_at and document.pk > since[0]:
                return matches, (document.pk, 0)
            if not (places := [x for x in wording.places(text) if x[0] >= first]):
                continue
            sets = sets_of(document)
            work, _, obstacle = target_among(sets, document, user, may_review=reviews)
            mentions = mentions_in(work) if work else []
            marked = _spelled(text, (x for x in mentions if x.label == label.name))
            decided = Decision.objects.filter(annotation_set_id__in=[work and work.pk], label=label)
            rejected = _spelled(text, decided.filter(verdict=Verdict.REJECTED))
            for start, end in places:
                if len(matches) == PAGE:
                    return matches, (document.pk, start)
                matches.append(
                    {
                        "document": document.pk,
                        "name": document.name,
                        "status": document.status,
                        "obstacle": obstacle,
                        "start": start,
                        "end": end,
                        "state": _state((start, end), marked, rejected) if work else "blocked",
                        **in_context(text, start, end),
                    }
                )
    return matches, None


def _spelled(text: str, rows: Iterable[Any]) -> set[Fragments]:
    return {components(text, as_fragments(row.fragments)) for row in rows}


def _state(span: Fragment, marked: set[Fragments], rejected: set[Fragments]) -> str:
    if (span,) in marked:
        return "labelled"
    if any(start < span[1] and span[0] < end for mention in marked for start, end in mention):
        return "overlaps"
    return "rejected" if (span,) in rejected else "free"
