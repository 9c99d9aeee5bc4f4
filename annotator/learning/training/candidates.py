"""A new model version, trained or imported, on its way past the holdout and into the project."""

import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Max

from annotator.jobs.runner import Run
from annotator.learning.detail_scheme import detail_scheme
from annotator.learning.models import ModelVersion, models_folder
from annotator.learning.services import ask_for_suggestions
from annotator.learning.suggestions.selectors import current_version
from annotator.learning.training.snapshots import Snapshot
from annotator.learning.training.trainer_process import run_trainer
from annotator.learning.training.versions import bring_labels, prune


@contextmanager
def candidate(run: Run, snapshot: Snapshot) -> Iterator[tuple[ModelVersion, Path]]:
    """A version that is not saved yet, and where its files wait until it is."""
    project = run.project
    version = ModelVersion(
        project=project,
        parent=current_version(project),
        folder_name=uuid.uuid4().hex,
        snapshot=snapshot.ids,
        words=snapshot.words,
    )
    # One place for each project's unfinished model, so that what a killed run left is cleared.
    workshop = models_folder() / f".{run.job.kind}-{project.pk}"
    shutil.rmtree(workshop, ignore_errors=True)
    folder = workshop / version.folder_name
    try:
        yield version, folder / "model"
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    prune(project)
    ask_for_suggestions(project=project)


def examine(
    run: Run,
    version: ModelVersion,
    folder: Path,
    snapshot: Snapshot,
    request: dict[str, Any],
    unread: Collection[int] = (),
) -> None:
    """Has the trainer do `request` and judge the model in `folder`, and saves the version.

    `unread` are the documents whose texts the request offers for self-training.
    """
    shared = {
        "folder": str(folder),
        "holdout": [work.example for work in snapshot.holdout],
        "aided": [work.is_aided for work in snapshot.holdout],
        "current": version.parent and str(version.parent.folder),
        "rival": version.parent and f"version {version.parent.number}",
        "renamed": version.project.renamed_labels(),
        "scheme": asdict(detail_scheme(version.project)),
    }
    result = run_trainer(request | shared, run)
    if result["report"]["unread_tokens"]:
        version.self_trained_on = sorted({*version.self_trained_on, *unread})
    with transaction.atomic():
        run.confirm()
        _register(version, result)
        folder.rename(version.folder)


def _register(version: ModelVersion, result: dict[str, Any]) -> None:
    version.is_current, version.verdict, version.gain = result["verdict"]
    version.report = result["report"] | {"labels": result["labels"]}
    version.scores = result["scores"]
    if not result["continued"]:
        version.continued_from = version.origin = None
    version.project.lock()
    versions = version.project.model_versions
    version.number = (versions.aggregate(last=Max("number"))["last"] or 0) + 1
    chosen = versions.filter(is_current=True).defer("snapshot").first()
    if version.is_current and chosen and (chosen.is_pinned or chosen != version.parent):
        version.is_current = False
        why = "is pinned" if chosen.is_pinned else "came into use meanwhile"
        version.verdict += f" Version {chosen.number} {why}, and stays."
    if version.is_current:
        versions.filter(is_current=True).update(is_current=False)
        bring_labels(version)
    version.was_promoted = version.is_current
    version.save()
