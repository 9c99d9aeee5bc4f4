"""The job that trains: snapshot, train, score on the holdout, and promote."""

import shutil
import uuid
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Max

import ml
from annotator.corpus.documents import accepted, in_batches
from annotator.corpus.models import Project, Split
from annotator.editing.reading import mentions_by_set
from annotator.jobs.runner import Run
from annotator.learning.model_settings import settings_for
from annotator.learning.models import ModelVersion, models_folder
from annotator.learning.promotion import judge
from annotator.learning.services import ask_for_suggestions, check_trainable
from annotator.learning.suggestions import current_version
from annotator.learning.trainer_process import run_trainer
from annotator.learning.triggers import note_training
from annotator.learning.versions import prune


def run(run: Run) -> dict[str, Any]:
    project = run.job.project
    check_trainable(project)
    note_training(project)
    examples, snapshot = _snapshot(project)
    version = ModelVersion(
        project=project,
        parent=current_version(project),
        folder_name=uuid.uuid4().hex,
        settings=asdict(settings_for(project, **run.job.parameters)),
        snapshot=snapshot,
    )
    # One place for each project's unfinished model, so that what a killed run left is cleared.
    workshop = models_folder() / f".training-{project.pk}"
    shutil.rmtree(workshop, ignore_errors=True)
    unfinished = workshop / version.folder_name
    request = {
        **examples,
        "settings": version.settings,
        "folder": str(unfinished),
        # It outlives a failed or cancelled job, for the next one to resume from.
        "checkpoint": str(models_folder() / f".checkpoint-{project.pk}.safetensors"),
        "current": version.parent and str(version.parent.folder),
        "renamed": project.renamed_labels(),
    }
    try:
        result = run_trainer(request, run)
        with transaction.atomic():
            run.confirm()
            _register(version, result)
            unfinished.rename(version.folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    prune(project)
    ask_for_suggestions(project=project)
    return {"model_version": version.number}


def _snapshot(project: Project) -> tuple[dict[str, list[Any]], dict[str, list[Any]]]:
    """By split: the accepted reference work as examples, and its ids and revisions."""
    examples: dict[str, list[Any]] = {split: [] for split in Split.values}
    snapshot: dict[str, list[Any]] = {split: [] for split in Split.values}
    for ids in in_batches(accepted(project), most=500, characters=2_000_000):
        columns = ("set_id", "revision", "split", "text")
        rows = list(accepted(project).filter(pk__in=ids).values_list(*columns))
        mentions = mentions_by_set(row[0] for row in rows)
        for set_id, revision, split, text in rows:
            examples[split].append([text, [(m.label, m.fragments) for m in mentions[set_id]]])
            snapshot[split].append([set_id, revision])
    return examples, snapshot


def _register(version: ModelVersion, result: dict[str, Any]) -> None:
    scores = ml.Scores(**{name: ml.Counts(**counts) for name, counts in result["scores"].items()})
    rival = result.get("current_scores")
    version.is_current, version.verdict = judge(scores.all, rival and ml.Counts(**rival["all"]))
    version.report = result["report"]
    version.scores = scores.as_dict() if version.snapshot[Split.HOLDOUT] else None
    version.project.lock()
    versions = version.project.model_versions
    version.number = (versions.aggregate(last=Max("number"))["last"] or 0) + 1
    if version.is_current and (pinned := versions.filter(is_pinned=True).first()):
        version.is_current = False
        version.verdict += f" Version {pinned.number} is pinned, and stays."
    if version.is_current:
        versions.filter(is_current=True).update(is_current=False)
    version.save()
