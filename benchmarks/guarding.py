"""The two guards against bad work: the second look, and the rule of promotion."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import ml
from benchmarks import measures
from benchmarks.corpora import Splits
from benchmarks.corrupting import KINDS, Slip, corrupted
from benchmarks.kept_runs import fast_settings
from benchmarks.trained import folder_for
from ml.label_errors import LabelError, cross_examine
from ml.promotion import judge

_TOP = 50
_RUNS = 5
# The queue's documents for the first two versions, and the smallest holdout that judges any.
_FIRST, _SECOND, _HOLDOUT = 10, 24, 6
_AIDED = range(5)  # of the holdout: by default, three in four are annotated with suggestions
_SPOILED = 0.5  # share of a bad candidate's mentions
_OTHER_HOLDOUTS = 200


def second_look(splits: Splits) -> dict[str, float]:
    examples, slips = corrupted(splits.train, 0.05, random.Random(0))
    found = cross_examine(examples, [], fast_settings(), lambda _: None)
    every = [(x, own) for some, own in zip(found, slips, strict=True) for x in some]
    top = sorted(every, key=lambda pair: -pair[0].strength)[:_TOP]
    kinds = [next((s.kind for s in own if _is_about(x, s)), None) for x, own in top]
    figures = {f"second_look_{kind}": float(kinds.count(kind)) for kind in KINDS}
    return {"second_look_precision": sum(figures.values()) / _TOP, **figures}


def _is_about(dispute: LabelError, slip: Slip) -> bool:
    if slip.wrong:
        return slip.wrong in dispute.annotated
    return any(slip.right.characters & mention.characters for mention in dispute.proposed)


def promotion(splits: Splits, scored: Sequence[ml.Example]) -> dict[str, float]:
    """Each run has a holdout of its own from `scored`. Many more holdouts give steadier shares."""
    texts = [example.text for example in scored]
    figures: dict[str, float] = defaultdict(float)
    for seed in range(_RUNS):
        found = {name: ml.load(x).predict(texts) for name, x in rivals(splits, seed).items()}
        rng = random.Random(seed)
        holdouts = [rng.sample(range(len(scored)), _HOLDOUT) for _ in range(1 + _OTHER_HOLDOUTS)]
        f1 = {x: measures.scores(scored, measures.mentions(own)).all.f1 for x, own in found.items()}
        for name in ("bad", "careless", "good"):
            figures[f"{name}_model_f1_gain"] += (f1[name] - f1["current"]) / _RUNS
            own, *others = (
                judge(
                    [scored[at] for at in holdout],
                    [found[name][at] for at in holdout],
                    [found["current"][at] for at in holdout],
                    aided=_AIDED,
                ).promote
                for holdout in holdouts
            )
            figures[f"{name}_model_promoted"] += own
            figures[f"{name}_model_share"] += sum(others) / len(others) / _RUNS
    return figures


def rivals(splits: Splits, seed: int) -> dict[str, Path]:
    """A first model, one of its documents spoiled, and its updates with spoiled or good work."""
    rng, settings = random.Random(seed), fast_settings(seed)

    def kept(name: str, examples: Sequence[ml.Example], start: ml.Start | None = None) -> Path:
        folder = folder_for(f"{name}_{seed}", examples, settings)
        if not folder.exists():
            ml.train(examples, settings, start=start).save(folder)
        return folder

    examples = rng.sample(splits.train, _SECOND)
    current = kept("current", examples[:_FIRST])
    start = ml.Start(folder=current, learned=_FIRST)
    spoiled = corrupted(examples[_FIRST:], _SPOILED, random.Random(seed))[0]
    return {
        "current": current,
        "bad": kept("bad", corrupted(examples[:_FIRST], _SPOILED, rng)[0]),
        "careless": kept("careless", [*examples[:_FIRST], *spoiled], start),
        "good": kept("good", examples, start),
    }
