"""A real project that learns from a simulated annotator. It runs in `suture shell`.

The queue, the phrase memory, the triggers, training, promotion and pre-annotation are the product's
own. The annotator waits for every job, as if training took no time.
"""

import json
import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import call_command

import ml
from annotator.corpus.models import Project, Split
from annotator.learning.models import ModelVersion
from annotator.learning.queue.next_document import set_queue_settings
from annotator.learning.suggestions.phrase_memory import memory_of
from annotator.learning.suggestions.predictor import model_of
from annotator.learning.suggestions.selectors import current_version
from annotator.tuning import tune_process
from benchmarks import corpora, measures
from benchmarks.inline_worker import do_what_is_due
from benchmarks.simulated_annotator import SimulatedAnnotator
from ml.selection import words_in


class Simulation:
    def __init__(
        self, pool: Sequence[ml.Example], scored: Sequence[ml.Example], strategy: str, seed: int
    ) -> None:
        """Load the texts of `pool` as a new project. `scored` stays outside it."""
        self._scored, self._seed, self._name = scored, seed, f"{strategy}_{seed}"
        gold = {f"{at:05}": example for at, example in enumerate(pool)}
        with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            for name, example in gold.items():
                # The holdout and the random order come from the texts' hashes, which blanks change.
                Path(folder, f"{name}.txt").write_bytes((example.text + " " * seed).encode())
            labels = sorted({mention.label for example in pool for mention in example.mentions})
            call_command("load", self._name, folder, "--labels", *labels)
        self._project = project = Project.objects.get(name=self._name)
        set_queue_settings(project=project, strategy=strategy, blind_percent=project.blind_percent)
        self._annotator = SimulatedAnnotator(project, gold)
        self._predictions: dict[int, measures.Found] = {}  # by version

    def run(self, documents: int) -> list[dict[str, Any]]:
        """Accept so many documents, and return a point of the curve for each training."""
        points: list[dict[str, Any]] = []
        for _ in range(documents):
            self._annotator.accept_next()
            do_what_is_due({"preset": "fast", "seed": self._seed})
            if trained := self._project.model_versions.filter(number__gt=len(points)).first():
                points.append(self._point(trained))
                print(f"{self._name}: {points[-1]}", file=sys.stderr)
        return points

    def prepare_update(self, more: int, folder: Path) -> dict[str, list[int]]:
        """Copy the current model, and return what it has learned and the next documents to learn.

        Both are indices into the pool.
        """
        version = self._current()
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(version.folder, folder)
        learned = len(version.snapshot["train"])
        while len(self._for_training()) < learned + more:
            self._annotator.accept_next()
        served = self._for_training()
        return {"learned": served[:learned], "new": served[learned : learned + more]}

    def _point(self, trained: ModelVersion) -> dict[str, Any]:
        if trained.report["notice"]:
            sys.exit(trained.report["notice"])
        accepted = self._annotator.accepted
        return {
            "documents": len(accepted),
            "holdout": len(trained.snapshot["holdout"]),
            "words": sum(words_in(document.text) for document in accepted),
            "f1": round(self._f1(), 2),
            "promoted": trained.was_promoted,
            "continued": trained.continued_from is not None,
        }

    def _f1(self) -> float:
        """Score what the editor would show: the current version's and the memory's suggestions."""
        version, memory = self._current(), memory_of(self._project)
        texts = [example.text for example in self._scored]
        if version.pk not in self._predictions:
            self._predictions = {version.pk: model_of(version).predict(texts)}
        shown = list(map(memory.suggest, texts, self._predictions[version.pk]))
        return measures.scores(self._scored, measures.mentions(shown)).all.f1

    def _current(self) -> ModelVersion:
        version = current_version(self._project)
        assert version is not None
        return version

    def _for_training(self) -> list[int]:
        return [int(x.name) for x in self._annotator.accepted if x.split == Split.TRAIN]


def simulate_cadec(
    strategy: str, seed: int, split: str, documents: int, more: int, folder: str
) -> None:
    """Print the run as JSON. With `more` documents, also prepare an update in `folder`."""
    tune_process()
    splits = corpora.cadec_splits()
    simulation = Simulation(splits.train, getattr(splits, split), strategy, seed)
    points = simulation.run(documents)
    update = simulation.prepare_update(more, Path(folder)) if more else {}
    print(json.dumps({"points": points, **update}))
