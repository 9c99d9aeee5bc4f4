"""The job that compares. Each turn trains one system on one fold, so other jobs get theirs."""

from dataclasses import asdict, astuple
from typing import Any

from django.db import transaction

import ml
from annotator.annotations.models import AnnotationSet
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.comparison.models import Compared, Comparison
from annotator.comparison.summary import summary_of
from annotator.errors import UserError
from annotator.jobs.runner import Run
from annotator.learning.models import models_folder
from annotator.learning.training.model_settings import settings_for
from annotator.learning.training.snapshots import take_snapshot
from annotator.learning.training.trainer_process import run_trainer
from annotator.wording import count
from ml.analysis.whole import Read, analyse, folds_of
from ml.mentions import as_mentions
from ml.systems import check

_STEPS = 1000  # of the progress bar, for each training


def run(run: Run) -> dict[str, Any] | None:
    given = run.job.parameters
    comparison = Comparison.objects.filter(job=run.job).first() or _begin(run)
    rows = list(comparison.documents.select_related("document").order_by("document"))
    folds = sorted({row.fold for row in rows if row.fold is not None})
    due = [(system, fold) for system in given["systems"] for fold in folds]
    finished = {(system, fold) for system, fold, _ in comparison.runs}
    for number, (system, fold) in enumerate(due):
        if (system, fold) not in finished:
            name = f"{system}, fold {fold + 1}" if len(folds) > 1 else system

            def progress(
                done: int, total: int, message: str, before: int = number, name: str = name
            ) -> None:
                share = _STEPS * done // max(total, 1)
                run.progress(before * _STEPS + share, len(due) * _STEPS, f"{name}: {message}")

            _train(run, comparison, rows, (system, fold), progress)
            return None
    run.progress(len(due), len(due), "Analysing")
    _finish(run, comparison, rows)
    return {"comparison": comparison.pk}


def _begin(run: Run) -> Comparison:
    project, given = run.project, run.job.parameters
    settings = asdict(settings_for(project, **given["settings"]))
    for system in given["systems"]:
        check(ml.Settings(**settings | {"system": system}))
    snapshot = take_snapshot(project)
    works = [*snapshot.train, *snapshot.holdout]
    folds: list[int | None] = [*[None] * len(snapshot.train), *[0] * len(snapshot.holdout)]
    if given["folds"]:
        folds = [*folds_of([work.text for work in works], given["folds"], settings["seed"])]
    gold = [[x for x in work.mentions if x[0] in (given["labels"] or x[:1])] for work in works]
    if given["systems"] and len({fold for fold, own in zip(folds, gold, strict=True) if own}) < 2:
        sides = "at least two folds" if given["folds"] else "the holdout and outside it"
        raise UserError(f"There are too few mentions: some have to be in {sides}.")
    with transaction.atomic():
        run.confirm()
        project.lock()  # against a deletion
        project.comparisons.filter(tables__isnull=True).delete()
        comparison = project.comparisons.create(job=run.job, settings=settings)
        documents = dict(
            AnnotationSet.objects.filter(document__project=project).values_list("id", "document")
        )
        Compared.objects.bulk_create(
            (
                Compared(
                    comparison=comparison,
                    document_id=documents[work.set_id],
                    fold=fold,
                    gold=own,
                )
                for work, fold, own in zip(works, folds, gold, strict=True)
                if work.set_id in documents
            ),
            batch_size=500,
        )
    what = f"Began to compare {count(len(given['systems']), 'system')}"
    record(Action.TRAINED, run.job.created_by, project, what)
    return comparison


def _train(
    run: Run, comparison: Comparison, rows: list[Compared], which: tuple[str, int], progress: Any
) -> None:
    system, fold = which
    scored = [row for row in rows if row.fold == fold]
    unseen = {row.document.text_hash for row in scored}  # a given split may have a text twice
    request = {
        "task": "read",
        "train": [
            [row.document.text, row.gold] for row in rows if row.document.text_hash not in unseen
        ],
        "texts": [row.document.text for row in scored],
        "settings": comparison.settings | {"system": system},
        "checkpoint": str(models_folder() / f".checkpoint-{run.project.pk}.compared.safetensors"),
    }
    try:
        result = run_trainer(request, run, progress)
    except UserError as error:
        raise UserError(f"{system}: {error}") from error
    for row, mentions in zip(scored, result["found"], strict=True):
        row.found[system] = mentions
    comparison.runs.append([system, fold, result["report"]])
    with transaction.atomic():
        run.confirm()
        Compared.objects.bulk_update(scored, ["found"], batch_size=100)
        comparison.save(update_fields=["runs"])


def _finish(run: Run, comparison: Comparison, rows: list[Compared]) -> None:
    systems = run.job.parameters["systems"]
    read = [
        Read(
            ml.Example(row.document.text, as_mentions(row.gold)),
            row.fold,
            {x: as_mentions(y) for x, y in row.found.items()},
        )
        for row in rows
    ]
    tables, cases = analyse(read, systems)
    for row, own in zip(rows, cases, strict=True):
        row.cases = [[*astuple(x.mention), sorted(x.groups), x.verdicts] for x in own]
    comparison.tables, comparison.summary = list(map(asdict, tables)), summary_of(comparison, rows)
    for start in range(0, len(rows), 100):  # in short transactions, since people are working
        Compared.objects.bulk_update(rows[start : start + 100], ["cases"])
    with transaction.atomic():
        run.confirm()
        comparison.save(update_fields=["tables", "summary"])
        for old in comparison.project.comparisons.exclude(pk=comparison.pk):
            if comparison.runs or not old.runs:
                old.delete()
