"""What continuing a model saves in time, and loses in F1, against training afresh."""

import time
from collections.abc import Sequence
from pathlib import Path

import ml
from benchmarks import measures
from benchmarks.kept_runs import fast_settings


def update_against_afresh(
    folder: Path,
    learned: Sequence[ml.Example],
    new: Sequence[ml.Example],
    scored: Sequence[ml.Example],
) -> dict[str, float]:
    """The model in `folder` has trained on `learned`. Time is the processor's."""

    def seconds_and_f1(start: ml.Start | None) -> tuple[float, float]:
        started = time.process_time()
        model = ml.train([*learned, *new], fast_settings(), start=start)
        seconds = time.process_time() - started
        found = model.predict([example.text for example in scored])
        return seconds, measures.scores(scored, measures.mentions(found)).all.f1

    update_seconds, update_f1 = seconds_and_f1(ml.Start(folder=folder, learned=len(learned)))
    afresh_seconds, afresh_f1 = seconds_and_f1(None)
    return {
        "update_vs_full": update_seconds / afresh_seconds,
        "update_f1_loss": afresh_f1 - update_f1,
    }
