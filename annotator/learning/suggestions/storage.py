"""Storing what a model has made of documents. Each function runs in its caller's transaction."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

import ml
from annotator.corpus.models import Document
from annotator.database.rows import insert_rows
from annotator.learning.models import (
    Claim,
    DueDocument,
    ModelVersion,
    Piece,
    Preannotation,
    Suggestion,
)
from annotator.learning.suggestions import vectors
from ml.details.layout import TokenVectors
from ml.mentions import plain_detail
from ml.selection import Doubt, Variety, doubt_of


class Prediction(NamedTuple):
    """A model's opinion of a text, in the plain form that is stored."""

    doubt: Doubt
    suggestions: list[Any]  # each a mention, its confidence and its alternatives
    details: Sequence[Any] = ()  # as a pre-annotation has them
    vectors: TokenVectors | None = None

    @classmethod
    def of(
        cls,
        text: str,
        opinion: ml.Opinion,
        details: Sequence[ml.SuggestedDetail] = (),
        chances: Mapping[ml.Detail, float] | None = None,
    ) -> "Prediction":
        def plain(mention: ml.Mention) -> tuple[str, Any]:
            return mention.label, mention.fragments

        suggestions = [
            (plain(x.mention), x.confidence, [list(map(plain, some)) for some in x.alternatives])
            for x in opinion.suggestions
        ]
        said = [(plain_detail(x.detail), round(x.confidence, 4)) for x in details]
        kept = opinion.vectors if len(text) <= vectors.LONGEST else None
        return cls(doubt_of(text, opinion, chances), suggestions, said, kept)


def store_documents(
    version: ModelVersion,
    texts: Mapping[int, str],
    found: Mapping[int, Prediction],
    variety: Variety,
) -> None:
    version.project.lock()  # against a deletion
    there = list(Document.objects.filter(pk__in=list(found)).values_list("id", flat=True))
    vectors.keep_vectors(
        version,
        ((pk, 0, x) for pk in found if pk in there and (x := found[pk].vectors) is not None),
    )
    _cleared(version, there)
    _insert_preannotations(version, texts, {pk: found[pk] for pk in there}, variety)
    _insert_suggestions(version, ((pk, x) for pk in there for x in found[pk].suggestions))


def pieces_of(version: ModelVersion, pk: int) -> QuerySet[Piece]:
    return Piece.objects.filter(document=pk, model_version=version).order_by("end")


def read_so_far(version: ModelVersion, pk: int) -> tuple[int, int]:
    """The offset at which a long document's next piece begins, and the suggestions before it."""
    return pieces_of(version, pk).values_list("end", "suggestions_so_far").last() or (0, 0)


def store_piece(version: ModelVersion, pk: int, start: int, end: int, found: Prediction) -> bool:
    """False if the document is gone, or another worker was quicker."""
    version.project.lock()  # against a deletion
    read_to, before = read_so_far(version, pk)
    if read_to != start or not Document.objects.filter(pk=pk).exists():
        return False
    Piece.objects.create(
        document_id=pk,
        model_version=version,
        end=end,
        suggestions=found.suggestions,
        suggestions_so_far=before + len(found.suggestions),
        doubt=found.doubt,
        details=list(found.details),
    )
    if found.vectors is not None:
        vectors.keep_vectors(version, [(pk, start, found.vectors)])
    return True


def join_pieces(version: ModelVersion, pk: int, text: str, variety: Variety) -> None:
    """Turn a long document's pieces into its suggestions, which so appear all at once."""
    pieces = pieces_of(version, pk)
    doubts = [Doubt(*doubt) for doubt in pieces.values_list("doubt", flat=True)]
    total, worst = sum(x.total for x in doubts), max(doubts, key=lambda x: x.total)
    details = [x for some in pieces.values_list("details", flat=True) for x in some]
    _cleared(version, [pk])
    # Only a text's beginning counts for the interest, and the first piece holds that.
    whole = Prediction(Doubt(total, doubts[0].interest, worst.phrase), [], details)
    _insert_preannotations(version, {pk: text}, {pk: whole}, variety)
    for piece in pieces.only("suggestions").iterator(chunk_size=1):
        _insert_suggestions(version, ((pk, x) for x in piece.suggestions))
    Piece.objects.filter(document=pk).delete()


def store_failure(version: ModelVersion, pk: int, cause: str) -> None:
    """Mark a document as passed over, so that it no longer waits for this version."""
    if _cleared(version, [pk]):
        Preannotation.objects.create(document_id=pk, model_version=version, failure=cause)
        Piece.objects.filter(document=pk).delete()
        Claim.objects.filter(document=pk).delete()


def _cleared(version: ModelVersion, ids: list[int]) -> list[int]:
    """Remove earlier suggestions, and return the ids of the documents that still exist."""
    version.project.lock()  # against a merge of labels, and a deletion
    Preannotation.objects.filter(document__in=ids).delete()
    DueDocument.objects.filter(document__in=ids).delete()
    vectors.drop_older_vectors(version, ids)
    return list(Document.objects.filter(pk__in=ids).values_list("id", flat=True))


def _insert_preannotations(
    version: ModelVersion,
    texts: Mapping[int, str],
    found: Mapping[int, Prediction],
    variety: Variety,
) -> None:
    insert_rows(
        Preannotation,
        ("document_id", "model_version_id", "doubt", "worth", "interest", "phrase", "details"),
        (
            (
                pk,
                version.pk,
                x.doubt.total,
                variety.worth(texts[pk], x.doubt.interest),
                json.dumps(x.doubt.interest),
                x.doubt.phrase,
                json.dumps(x.details),
            )
            for pk, x in found.items()
        ),
    )


def _insert_suggestions(version: ModelVersion, suggestions: Iterable[tuple[int, Any]]) -> None:
    label_ids = version.project.label_ids()

    def by_id(readings: Any) -> str:
        known = (x for x in readings if all(label in label_ids for label, _ in x))
        return json.dumps([[(label_ids[label], pairs) for label, pairs in x] for x in known])

    insert_rows(
        Suggestion,
        ("preannotation_id", "label_id", "fragments", "confidence", "alternatives"),
        (
            (pk, label_ids[label], json.dumps(fragments), confidence, by_id(alternatives))
            for pk, ((label, fragments), confidence, alternatives) in suggestions
            if label in label_ids  # else it has been deleted since the model was trained
        ),
    )
