"""The job that trains: snapshot, train, score on the holdout, and promote."""

from dataclasses import asdict
from typing import Any

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.jobs.runner import Run
from annotator.learning.models import models_folder
from annotator.learning.services import check_trainable
from annotator.learning.training.candidates import candidate, examine
from annotator.learning.training.model_settings import settings_for
from annotator.learning.training.snapshots import take_snapshot
from annotator.learning.training.triggers import note_training
from annotator.learning.training.unlabelled import terms_by_label, to_learn_from, unread_sample
from annotator.learning.training.warm_start import outset
from annotator.wording import count


def run(run: Run) -> dict[str, Any]:
    project, parameters = run.project, dict(run.job.parameters)
    afresh = parameters.pop("afresh", False)
    check_trainable(project)
    note_training(project)
    snapshot = take_snapshot(project)
    documents = count(len(snapshot.train), "document")
    record(Action.TRAINED, run.job.created_by, project, f"Began a training on {documents}")
    with candidate(run, snapshot) as (version, folder):
        version.settings = asdict(settings_for(project, **parameters))
        start, learned, new = outset(
            version.parent, snapshot.train, version.settings, afresh=afresh
        )
        if start:
            version.continued_from = start.number
            version.origin = start if start.source else start.origin
        version.self_trained_on = start.self_trained_on if start else []
        sample = unread_sample(project)
        unread = to_learn_from(sample, but=version.self_trained_on)
        request = {
            "task": "train",
            "train": [work.example for work in (*learned, *new)],
            "unlabelled": {
                "texts": list(unread.values()),
                "terms": terms_by_label(project, sample),
            },
            "settings": version.settings,
            "start": start and {"folder": str(start.folder), "learned": len(learned)},
            # It outlives a failed or cancelled job, for the next one to resume from.
            "checkpoint": str(models_folder() / f".checkpoint-{project.pk}.safetensors"),
        }
        examine(run, version, folder, snapshot, request, unread=list(unread))
    return {"model_version": version.number}
