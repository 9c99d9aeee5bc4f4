"""The job that makes suggestions. It works in turns, so that other jobs get theirs in between."""

import json
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.db import transaction

import ml
from annotator.bulk import insert_rows
from annotator.corpus.documents import in_batches
from annotator.corpus.models import Document
from annotator.errors import UserError
from annotator.jobs.runner import Run
from annotator.learning.models import ModelVersion, Preannotation, Suggestion
from annotator.learning.suggestions import current_version, waiting_documents

_TURN_SECONDS = 10


@lru_cache(maxsize=3)
def _model(folder: Path) -> ml.Model:
    """A version's folder never changes, so a process loads it once."""
    return ml.load(folder)


def run(run: Run) -> dict[str, Any] | None:
    project = run.job.project
    version = current_version(project)
    if version is None:
        raise UserError(f"{project.name} has no model yet. Run `suture train` first.")
    done = run.job.done
    total = done + waiting_documents(version).count()
    run.progress(done, total, "Making suggestions")
    started = time.monotonic()
    for ids in in_batches(waiting_documents(version), most=64, characters=40_000):
        texts = dict(Document.objects.filter(pk__in=ids).values_list("id", "text"))
        found = _model(version.folder).predict(list(texts.values()))
        with transaction.atomic():
            run.confirm()
            _replace(version, dict(zip(texts, found, strict=True)))
        done += len(ids)
        run.progress(done, max(done, total), "Making suggestions")
        if time.monotonic() - started > _TURN_SECONDS:
            return None
    # A version may have been promoted meanwhile.
    return {"documents": done} if current_version(project) == version else None


def _replace(version: ModelVersion, found: dict[int, list[ml.Suggestion]]) -> None:
    version.project.lock()  # against a merge of labels
    label_ids = version.project.label_ids()
    Preannotation.objects.filter(document__in=list(found)).delete()
    insert_rows(
        Preannotation, ("document_id", "model_version_id"), ((x, version.pk) for x in found)
    )

    def alternatives(suggestion: ml.Suggestion) -> str:
        readings = suggestion.alternatives
        return json.dumps([[(label_ids[m.label], m.fragments) for m in x] for x in readings])

    insert_rows(
        Suggestion,
        ("preannotation_id", "label_id", "fragments", "confidence", "alternatives"),
        (
            (
                pk,
                label_ids[s.mention.label],
                json.dumps(s.mention.fragments),
                s.confidence,
                alternatives(s),
            )
            for pk, suggestions in found.items()
            for s in suggestions
        ),
    )
