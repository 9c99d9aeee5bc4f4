"""How quickly a project learns on CADEC, what an update costs, and how well bad work is caught.

SPLIT=dev scores dev instead, for tuning. Runs are independent, so several processes may share them
out with ONLY=; one last process then takes the kept runs and prints every figure.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import ml
from benchmarks import corpora, guarding
from benchmarks.curves import Curve, mean_curve, plot
from benchmarks.harness import CHECKOUT, chosen, report
from benchmarks.simulation import Simulation, update_against_afresh
from benchmarks.trained import folder_for
from ml.selection import DEFAULT_STRATEGY, Strategy

SPLIT = os.environ.get("SPLIT", "test")
SEEDS = (0, 1)
_SIMULATED = (
    *("benchmarks/simulation.py", "ml/memory.py", "ml/selection.py"),
    *(f"ml/parser/{name}.py" for name in ("decoding", "readings", "search")),
)
_GUARDED = (
    *("benchmarks/corrupting.py", "benchmarks/guarding.py", "ml/label_errors.py"),
    *_SIMULATED[3:],
)
Result = dict[str, Any]


def kept(name: str, files: tuple[str, ...], run: Callable[[Path], Result]) -> Result:
    """Made once for the code that trains and these files. `run` may keep a model at its path."""
    code = hashlib.sha256(b"".join((CHECKOUT / file).read_bytes() for file in files)).hexdigest()
    folder = folder_for(f"{name}-{code[:8]}", corpora.cadec_splits().train, ml.Settings())
    file = folder.with_suffix(".json")
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(run(folder) | {"model": folder.name}))
    return dict(json.loads(file.read_text()))


def simulated(strategy: Strategy, seed: int) -> Result:
    def run(folder: Path) -> Result:
        simulation = Simulation(corpora.cadec_splits(), strategy, seed, folder)
        return {"points": simulation.run(), "served": simulation.served}

    return kept(f"{strategy}_{seed}", _SIMULATED, run)


def updated(seed: int) -> Result:
    """From the end of the default's run, whose model has been continued through every round."""

    def run(folder: Path) -> Result:
        before = simulated(DEFAULT_STRATEGY, seed)
        model = folder.with_name(before["model"])
        simulation = Simulation(corpora.cadec_splits(), DEFAULT_STRATEGY, seed, model)
        simulation.resume(before["served"])
        return update_against_afresh(simulation, 25)

    return kept(f"update_{seed}", _SIMULATED, run)


def curve_of(result: Result, split: str) -> Curve:
    return Curve([(point["words"], point[split]) for point in result["points"]])


def learning(results: dict[str, Result]) -> dict[str, float]:
    runs = {x: [results[f"{x}_{seed}"] for seed in SEEDS] for x in (DEFAULT_STRATEGY, "random")}
    default, random = (mean_curve([curve_of(x, SPLIT) for x in some]) for some in runs.values())
    figures = {"f1_at_quarter": default.last_f1, "random_f1_at_quarter": random.last_f1}
    if reached := default.words_for(random.last_f1):
        figures["words_vs_random"] = reached / random.last_words
    else:
        print("The default never reached random order's final F1.", file=sys.stderr)
    # A noisy curve may pass its own last value early, which flatters the figure above as much.
    figures["random_vs_itself"] = (random.words_for(random.last_f1) or 0) / random.last_words
    for strategy, some in runs.items():
        prefix = "" if strategy == DEFAULT_STRATEGY else f"{strategy}_"
        for documents in (10, 50):
            at = [p for result in some for p in result["points"] if p["documents"] == documents]
            figures[f"{prefix}f1_after_{documents}"] = mean(point[SPLIT] for point in at)
        figures[f"{prefix}documents_at_quarter"] = mean(len(x["served"]) for x in some)
    picture = CHECKOUT / ".venv/benchmarks/learning.svg"
    picture.write_text(plot({f"{DEFAULT_STRATEGY} (the default)": default, "random": random}))
    print(f"The plot is in {picture.relative_to(CHECKOUT)}.", file=sys.stderr)
    return figures


def summary(results: dict[str, Result]) -> dict[str, float]:
    figures = {}
    for strategy in Strategy:
        if result := results.get(f"{strategy}_0"):
            figures[f"dev_mean_f1_{strategy}"] = curve_of(result, "dev").mean_f1()
    if all(f"{x}_{seed}" in results for x in (DEFAULT_STRATEGY, "random") for seed in SEEDS):
        figures |= learning(results)
    if updates := [results[name] for seed in SEEDS if (name := f"update_{seed}") in results]:
        figures["update_vs_full"] = mean(x["update_seconds"] / x["afresh_seconds"] for x in updates)
        f1 = f"{SPLIT}_model"
        figures["update_f1_loss"] = mean(x[f"afresh_{f1}"] - x[f"update_{f1}"] for x in updates)
    for name in ("second_look", "promotion"):
        figures |= {key: x for key, x in results.get(name, {}).items() if key != "model"}
    return {name: round(value, 2 if "f1" in name else 3) for name, value in figures.items()}


def main() -> None:
    if SPLIT not in ("dev", "test"):
        sys.exit("SPLIT is dev or test.")
    splits = corpora.cadec_splits()
    simulations = [(x, 0) for x in Strategy] + [(DEFAULT_STRATEGY, 1), (Strategy.RANDOM, 1)]
    runs: dict[str, Callable[[], Result]] = {
        **{f"{x}_{seed}": partial(simulated, x, seed) for x, seed in simulations},
        **{f"update_{seed}": partial(updated, seed) for seed in SEEDS},
        "second_look": lambda: kept(
            "second_look", _GUARDED, lambda _: guarding.second_look(splits)
        ),
        "promotion": lambda: guarding.promotion(splits, getattr(splits, SPLIT)),
    }
    report(summary({name: runs[name]() for name in chosen(runs)}))


if __name__ == "__main__":
    main()
