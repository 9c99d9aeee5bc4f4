"""The scheduler's and the workers' part, done in this process while the annotator waits."""

import json
import sys
from collections.abc import Mapping
from typing import Any
from unittest.mock import patch

from annotator.errors import UserError
from annotator.jobs.models import Job, State
from annotator.jobs.runner import Run, run_job
from annotator.learning.services import catch_up
from annotator.learning.training import candidates, trainer, triggers


def do_what_is_due(training: Mapping[str, Any]) -> None:
    """Run jobs until none is queued. `training` has options, as `suture train` passes them."""
    triggers.start_what_is_due()
    catch_up()
    queued = Job.objects.filter(state=State.QUEUED).order_by("id")
    queued.filter(kind="train").update(parameters=training)
    with patch.object(candidates, "run_trainer", _train_here):
        while job := queued.first():
            ended = run_job(job.pk)
            if ended and ended.state == State.FAILED:
                sys.exit(f"The job “{job.kind}” failed. {ended.error}")


def _train_here(request: dict[str, Any], _: Run) -> dict[str, Any]:
    """A process of its own would import torch again for each training."""
    said: dict[str, Any] = {}
    trainer.answer(json.loads(json.dumps(request)), said.update)
    if "error" in said:
        raise UserError(said["error"])
    return dict(json.loads(json.dumps(said["result"])))
