"""The job that readies a project's terminologies, in turns.

It makes each binding's index, and tries on the holdout whether terms add to the model's mentions.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import ml
from annotator.annotations.documents import accepted
from annotator.annotations.models import AnnotationSet
from annotator.annotations.selectors import mentions_in
from annotator.coding.models import Binding
from annotator.coding.term_matching import TermFinder, beside
from annotator.corpus.models import Project, Split
from annotator.errors import UserError
from annotator.jobs.runner import Run
from annotator.learning.models import ModelVersion
from annotator.learning.suggestions.phrase_memory import memory_of
from annotator.learning.suggestions.predictor import model_of
from annotator.learning.suggestions.selectors import current_version
from annotator.terminology.indexes import TermIndex
from ml.scoring import distinct

KIND = "index_terms"
_TURN_SECONDS = 10
_JUDGED_ON = 60_000  # characters of the holdout


def is_due(project: Project) -> bool:
    return any(_due(project))


def run(run: Run) -> dict[str, Any] | None:
    indexed = list(_due(run.project))
    for binding, index in indexed:
        run.progress(
            run.job.done, run.job.total, f"Reading the terms of {binding.terminology.name}"
        )
        index.write_lexicon()
    _judge(
        run, [(x, index) for x, index in indexed if _awaits(x, index, current_version(run.project))]
    )
    started = time.monotonic()
    for binding, index in indexed:

        def on_progress(done: int, total: int, doing: str, binding: Binding = binding) -> bool:
            run.progress(done, total, f"{doing} the terms of {binding.terminology.name}")
            return time.monotonic() - started < _TURN_SECONDS

        index.embed(on_progress)
        if not index.is_whole:
            time.sleep(0.2)  # another project's job may be at it
            return None
    return {}


def _due(project: Project) -> Iterator[tuple[Binding, TermIndex]]:
    bindings = list(Binding.objects.filter(label__project=project).select_related())
    version = current_version(project) if bindings else None
    for binding in bindings:
        if (index := binding.index) and (not index.is_whole or _awaits(binding, index, version)):
            with suppress(UserError):  # its file or its branch is gone, which the picker will say
                if next(index.release.terms(binding.branch), None):
                    yield binding, index


def _mark(index: TermIndex, version: ModelVersion) -> str:
    return f"{version.pk} {index.folder.name}"


def _awaits(binding: Binding, index: TermIndex, version: ModelVersion | None) -> bool:
    return binding.finds_mentions and bool(version and binding.judged_for != _mark(index, version))


def _judge(run: Run, indexed: list[tuple[Binding, TermIndex]]) -> None:
    if not indexed or not (version := current_version(run.project)):
        return
    run.progress(0, 0, "Trying the terms beside the model")
    examples, renamed = list(_holdout(run.project)), run.project.renamed_labels()
    predicted = model_of(version).predict([x.text for x in examples]) if examples else []
    for binding, index in indexed:
        finder = TermFinder(binding, memory_of(run.project).documents, hurried=False)
        alone = together = ml.Counts()
        for example, some in zip(examples, predicted, strict=True):
            own = [x.renamed(renamed) for x in some]
            alone += _counts(example, own)
            together += _counts(example, beside(own, finder.suggest(example.text)))
        Binding.objects.filter(pk=binding.pk).update(
            helps_model=together.f1 > alone.f1, judged_for=_mark(index, version)
        )


def _holdout(project: Project) -> Iterator[ml.Example]:
    documents = accepted(project).filter(split=Split.HOLDOUT)
    sets = AnnotationSet.objects.filter(document__in=documents, is_reference=True)
    room = _JUDGED_ON
    for work in sets.select_related("document").order_by("-document__finished_at")[:500]:
        if len(text := work.document.text) <= room:
            room -= len(text)
            yield ml.Example(text, [ml.Mention(x.label, x.fragments) for x in mentions_in(work)])


def _counts(example: ml.Example, suggestions: list[ml.Suggestion]) -> ml.Counts:
    gold = distinct(example.text, example.mentions)
    own = distinct(example.text, (x.mention for x in suggestions))
    return ml.Counts(len(gold), len(own), len(gold & own))
