import json
import resource
import subprocess

import pytest

from annotator.comparison import job
from annotator.errors import UserError
from annotator.learning import label_errors
from annotator.learning.training import candidates, trainer, trainer_process


@pytest.fixture(autouse=True)
def trainer_in_this_process(monkeypatch):
    """A process of its own would import torch again for each training."""

    def run_trainer(request, run, show=None):
        said = {}
        trainer.answer(json.loads(json.dumps(request)), said.update)
        if "error" in said:
            raise UserError(said["error"])
        return json.loads(json.dumps(said["result"]))

    for module in (candidates, job, label_errors):
        monkeypatch.setattr(module, "run_trainer", run_trainer)


@pytest.fixture
def full_disk(monkeypatch):
    """The real trainer, in a process that can't write a file as large as a model."""

    class Cramped(subprocess.Popen):
        def __init__(self, *arguments, **options):
            def limit():
                resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

            super().__init__(*arguments, **options, preexec_fn=limit)

    monkeypatch.setattr(subprocess, "Popen", Cramped)
    monkeypatch.setattr(candidates, "run_trainer", trainer_process.run_trainer)
