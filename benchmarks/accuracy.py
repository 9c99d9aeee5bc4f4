"""The presets' accuracy, the action set's reach, and the worth of confidence and alternatives.

SPLIT=dev scores the dev splits instead, for tuning. Runs are independent, so several processes
may share them out with ONLY=; one last process then takes the kept models and prints every figure.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

import ml
from benchmarks import corpora, folds, gap_errors, measures
from benchmarks.harness import chosen, report
from benchmarks.trained import trained
from ml.presets import PRESETS
from ml.scoring import distinct
from ml.transitions.reach import out_of_reach
from ml.transitions.system import TransitionSystem

SPLIT = os.environ.get("SPLIT", "test")
SEEDS = (0, 1, 2)
Figures = dict[str, float]


def run(name: str, splits: corpora.Splits, preset: str, seed: int = 0) -> Figures:
    model = trained(name, splits, ml.Settings(preset=preset, seed=seed))
    scored = getattr(splits, SPLIT)
    found = model.predict([example.text for example in scored])
    pairs = zip(scored, measures.mentions(found), strict=True)
    each = [ml.score(example.text, example.mentions, some) for example, some in pairs]
    scores, on_dev = sum(each, ml.Scores()), found
    rescued, near = measures.rescue(scored, found)
    whole, total = measures.crossings(scored, found)
    if SPLIT == "test":
        on_dev = model.predict([example.text for example in splits.dev])
        more = measures.crossings(splits.dev, on_dev)
        whole, total = whole + more[0], total + more[1]
    figures = {
        **measures.with_interval("f1", [x.all for x in each]),
        "sentences_with_discontinuous_f1": scores.sentences_with_discontinuous.f1,
        **measures.with_interval("discontinuous_f1", [x.discontinuous_only for x in each]),
        "calibration_error": measures.calibration_error(scored, found),
        "alternatives_rescue": rescued / max(near, 1),
        "crossing_coordinations_found": whole,
        "crossing_coordinations": total,
    }
    errors = gap_errors.by_cause(splits.dev, measures.mentions(on_dev))
    figures |= {f"dev_gaps_{cause}": count for cause, count in errors.items()}
    print(f"{name}: {_rounded(figures)}", file=sys.stderr)
    return figures


def coverage(scratch: Path) -> Figures:
    """The share of all labels' mentions that the oracle's actions give back exactly."""
    every = {"cadec": [example for split in corpora.cadec_splits(None) for example in split]}
    for name in ("case-reports", "drug-events", "drug-labels"):
        texts = sorted(corpora.unpacked(name, scratch).rglob("*.txt"))
        every[name.replace("-", "_")] = corpora.examples(texts, None, None)
    figures = {}
    preset = PRESETS["fast"]
    for name, examples in every.items():
        labels = sorted({mention.label for example in examples for mention in example.mentions})
        total = sum(len(distinct(example.text, example.mentions)) for example in examples)
        for actions in (preset.action_set, "six"):
            system = TransitionSystem(actions, labels)
            lost = sum(len(out_of_reach(e, system, preset.passage_tokens)) for e in examples)
            figures[f"{actions}_{name}"] = 1 - lost / total
    return figures


def summary(results: dict[str, Figures]) -> Figures:
    figures: Figures = {}
    seeds = [results[name] for seed in SEEDS if (name := f"fast_{seed}") in results]
    if len(seeds) == len(SEEDS):
        for name in seeds[0]:
            values = [result[name] for result in seeds]
            figures[f"fast_{name}" if "f1" in name else name] = mean(values)
            if name.endswith("f1"):
                figures[f"fast_{name}_spread"] = max(values) - min(values)
        results = {name: x for name, x in results.items() if not name.startswith("fast_")}
    if reach := results.get("coverage"):
        figures["oracle_coverage"] = min(x for name, x in reach.items() if "six" not in name)
    for prefix, result in results.items():
        figures |= {f"{prefix}_{name}": value for name, value in result.items()}
    return _rounded(figures)


def _rounded(figures: Figures) -> Figures:
    return {name: round(value, 2 if "f1" in name else 4) for name, value in figures.items()}


def main() -> None:
    if SPLIT not in ("dev", "test"):
        sys.exit("SPLIT is dev or test.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def on_cadec(name: str, preset: str, seed: int = 0) -> Figures:
            return run(name, corpora.cadec_splits(), preset, seed)

        runs: dict[str, Callable[[], Figures]] = {
            "coverage": partial(coverage, scratch),
            **{f"fast_{seed}": partial(on_cadec, f"fast_{seed}", "fast", seed) for seed in SEEDS},
            "paper": partial(on_cadec, "paper", "paper"),
            "accurate": partial(on_cadec, "accurate", "accurate"),
            "drug_labels": lambda: run("drug_labels", corpora.drug_labels_splits(scratch), "fast"),
            "drug_events": lambda: run("drug_events", corpora.drug_events_splits(scratch), "fast"),
        }
        # They score the test posts too, so they are for a final figure.
        crossed = {
            f"{side}fold_{number}": partial(folds.fold, number, released=bool(side))
            for side in (("", "released_") if SPLIT == "test" else ())
            for number in folds.FOLDS
        }
        names = chosen([*runs, *crossed])
        figures = summary({name: runs[name]() for name in names if name in runs})
        by_fold = {name: crossed[name]() for name in names if name in crossed}
        report(figures | _rounded(folds.pooled(by_fold)))


if __name__ == "__main__":
    main()
