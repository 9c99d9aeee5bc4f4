"""The list of accepted annotations that a model disputes: the job that makes it, and reading it."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.db import transaction

import ml
from annotator.annotations.context import in_context
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.models import AnnotationSet
from annotator.annotations.selectors import mentions_by_set
from annotator.corpus.models import Project, Status
from annotator.formats.learnable import learnable
from annotator.jobs.runner import Run
from annotator.learning.detail_scheme import detail_scheme
from annotator.learning.models import LabelError
from annotator.learning.training.model_settings import settings_for
from annotator.learning.training.snapshots import take_snapshot
from annotator.learning.training.trainer_process import run_trainer
from ml.details.scoring import distinct_details
from ml.mentions import as_details, as_fragments, as_mentions
from ml.scoring import distinct

MOST = 100


def run(run: Run) -> dict[str, Any]:
    project = run.project
    snapshot = take_snapshot(project)
    # Whoever saw a model's reading of a blind document could no longer mend it blind.
    blind = AnnotationSet.objects.filter(
        document__project=project, is_aided=False, annotator__isnull=False
    )
    unseen = set(blind.values_list("id", flat=True))
    snapshot = snapshot._replace(holdout=[x for x in snapshot.holdout if x.set_id not in unseen])
    disputes = LabelError.objects.filter(annotation_set__document__project=project)
    request = {
        "task": "dispute",
        "train": [work.example for work in snapshot.train],
        "holdout": [work.example for work in snapshot.holdout],
        "settings": asdict(settings_for(project, system="transition")),
        "most": MOST + disputes.filter(is_dismissed=True).count(),
    }
    found = run_trainer(request, run)["disputes"]
    works = [*snapshot.train, *snapshot.holdout]
    ids = [work.set_id for work in works]
    with transaction.atomic():
        run.confirm()
        disputes.filter(is_dismissed=False).delete()
        upheld = {_place(x.annotation_set_id, x.annotated, x.proposed, x.details) for x in disputes}
        there = AnnotationSet.objects.filter(pk__in=[ids[at] for at, *_ in found])
        existing = set(there.values_list("id", flat=True))
        new = [
            LabelError(
                annotation_set_id=ids[at],
                strength=strength,
                annotated=own,
                proposed=other,
                details=details,
                neighbours=_touching(as_mentions(works[at].mentions), as_mentions(other)),
            )
            for at, strength, own, other, details in found
            if ids[at] in existing and _place(ids[at], own, other, details) not in upheld
        ]
        LabelError.objects.bulk_create(new[:MOST])
    return {"disputes": len(new[:MOST])}


def open_label_errors(project: Project) -> list[dict[str, Any]]:
    """The strongest first. Those that are mended, or in reopened documents, are left out."""
    disputes = LabelError.objects.filter(
        annotation_set__document__project=project,
        annotation_set__status=Status.ACCEPTED,
        annotation_set__document__status=Status.ACCEPTED,
        is_dismissed=False,
    )
    rows = list(disputes.select_related("annotation_set").order_by("-strength"))
    # A reviewer's correction is in a set of its own.
    references = AnnotationSet.objects.filter(
        document__in=[row.annotation_set.document_id for row in rows], is_reference=True
    )
    set_ids = dict(references.values_list("document", "id"))
    mentions = mentions_by_set(set_ids.values())
    renamed, shown = project.renamed_labels(), []
    labels = project.label_ids()
    # Many disputes may be in one long note, which is then fetched and sorted out once.
    documents = project.documents.only("name", "text").in_bulk(set_ids)
    own_mentions = {
        pk: [ml.Mention(m.label, m.fragments) for m in mentions[set_ids[pk]]] for pk in documents
    }
    standing = {pk: distinct(documents[pk].text, own) for pk, own in own_mentions.items()}
    details = details_by_set(set_ids.values())
    said = {
        pk: distinct_details(x.text, learnable(mentions[set_ids[pk]], details[set_ids[pk]]))
        for pk, x in documents.items()
    }
    scheme = detail_scheme(project)
    for row in rows:
        if (document := documents.get(row.annotation_set.document_id)) is None:
            continue
        text, now = document.text, standing[document.pk]
        annotated, proposed = (as_mentions(x, renamed) for x in (row.annotated, row.proposed))
        if any(mention.label not in labels for mention in proposed):
            continue  # its label has been deleted
        if not now.issuperset(annotated) or not now.isdisjoint(proposed):
            continue
        if _touching(own_mentions[document.pk], proposed) > row.neighbours:
            continue  # mended in a way of their own
        had, wanted = [as_details(side, renamed) for side in row.details] or ([], [])
        has = said[document.pk]
        if (
            not has.issuperset(had)
            or not has.isdisjoint(wanted)
            or not all(map(scheme.allows, wanted))
        ):
            continue
        sides = [[_quoted(text, x) for x in side] for side in (annotated, proposed)]
        if row.details:
            sides = [[_quoted(text, annotated[0], _worded(text, side))] for side in (had, wanted)]
        every = [fragment for mention in (*annotated, *proposed) for fragment in mention.fragments]
        first = (annotated or proposed)[0].fragments
        shown.append(
            {
                "id": row.pk,
                "document": document.pk,
                "name": document.name,
                "start": first[0][0],
                "end": first[-1][1],
                "annotated": sides[0],
                "proposed": sides[1],
                **in_context(text, min(every)[0], max(end for _, end in every)),
            }
        )
    return shown


def _touching(mentions: Iterable[ml.Mention], others: Iterable[ml.Mention]) -> int:
    pieces = [piece for other in others for piece in other.fragments]
    return sum(any(a < d and c < b for a, b in m.fragments for c, d in pieces) for m in mentions)


def _place(set_id: int, annotated: list[Any], proposed: list[Any], details: list[Any]) -> object:
    """What a dismissal is about: the annotations, or the words that have none."""
    words = frozenset(as_fragments(pairs) for _, pairs in annotated or proposed)
    return set_id, words, frozenset(x.type for side in details for x in as_details(side))


def _quoted(text: str, mention: ml.Mention, details: str = "") -> dict[str, str]:
    words = " … ".join(text[start:end] for start, end in mention.fragments)
    return {"label": mention.label, "words": words, "details": details}


def _worded(text: str, details: Iterable[ml.Detail]) -> str:
    def worded(x: ml.Detail) -> str:
        if x.kind == "attribute":
            return f"{x.name}: {x.value}" if x.value else x.name
        return f"{x.name} → {x.target.quote(text) if x.target else x.value}"

    return ", ".join(map(worded, details)) or "without that"
