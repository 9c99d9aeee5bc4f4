"""How quickly a project learns on CADEC, what an update costs, and how well bad work is caught.

SPLIT=dev scores dev instead, for tuning. DOCUMENTS= is how many a simulated run accepts. Each part
but the timed `first_model` and `rereading` is kept when it ends, so several processes may share
them out with ONLY=; one last process then takes the kept parts and prints every figure.
Other strategies run only if ONLY= names them, as in ONLY=uncertain_0,uncertain_1,random_0,random_1.
"""

import json
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpora, guarding
from benchmarks.curves import mean_curve, plot, shared_words
from benchmarks.first_model import first_model
from benchmarks.harness import CHECKOUT, chosen, report, suture
from benchmarks.kept_runs import Result, kept_run
from benchmarks.learning_figures import Points, against_random, curve_of, of_strategy
from benchmarks.rereading import reread_growth
from benchmarks.update_cost import update_against_afresh
from ml.selection import DEFAULT_STRATEGY, Strategy

SPLIT = os.environ.get("SPLIT", "test")
DOCUMENTS = int(os.environ.get("DOCUMENTS", "110"))
SEEDS = range(5)
_UPDATE = 25  # documents
_SIMULATED = (
    *(f"benchmarks/{x}.py" for x in ("inline_worker", "simulated_annotator", "simulation")),
    *(f"ml/{x}.py" for x in ("memory", "promotion", "selection")),
    *("annotator/learning/models.py", "annotator/learning/services.py"),
    *(f"annotator/learning/{x}/*.py" for x in ("queue", "suggestions", "training")),
)
_GUARDED = ("benchmarks/corrupting.py", "benchmarks/guarding.py")
Figures = dict[str, float]
_splits = cache(corpora.cadec_splits)


def simulated(strategy: Strategy, seed: int) -> Result:
    """In a process and a data folder of its own. The default's first run keeps its last model."""
    more = _UPDATE if (strategy, seed) == (DEFAULT_STRATEGY, 0) else 0

    def run(folder: Path) -> Result:
        given = (strategy.value, seed, SPLIT, DOCUMENTS, more, str(folder))
        command = f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}); "
        command += f"from benchmarks.simulation import simulate_cadec; simulate_cadec{given!r}"
        with TemporaryDirectory() as home:
            suture(Path(home), "doctor", "--only", "database")
            said = suture(Path(home), "shell", "--command", command).output
        return dict(json.loads(said.splitlines()[-1]))

    return kept_run(f"{strategy}_{seed}-{SPLIT}-{DOCUMENTS}", _splits(), _SIMULATED, run)


def update() -> Figures:
    """From the end of the default's first run."""

    def run() -> Figures:
        before = simulated(DEFAULT_STRATEGY, 0)
        learned, new = ([_splits().train[at] for at in before[x]] for x in ("learned", "new"))
        return update_against_afresh(before["folder"], learned, new, getattr(_splits(), SPLIT))

    code = (*_SIMULATED, "benchmarks/update_cost.py")
    return kept_figures(f"update-{SPLIT}-{DOCUMENTS}", code, run)


def second_look() -> Figures:
    run = partial(guarding.second_look, _splits())
    return kept_figures("second_look", (*_GUARDED, "ml/label_errors.py"), run)


def promotion() -> Figures:
    run = partial(guarding.promotion, _splits(), getattr(_splits(), SPLIT))
    return kept_figures(f"promotion-{SPLIT}", (*_GUARDED, "ml/promotion.py"), run)


def kept_figures(name: str, code: tuple[str, ...], run: Callable[[], Figures]) -> Figures:
    return dict(kept_run(name, _splits(), code, lambda _: {"figures": run()})["figures"])


PARTS: dict[str, Callable[[], Figures]] = {
    "update": update,
    "second_look": second_look,
    "promotion": promotion,
    "first_model": first_model,
    "rereading": reread_growth,
}


def summary(runs: dict[Strategy, dict[int, Points]]) -> Figures:
    """`runs` are by strategy and seed. The default's figures have no prefix."""
    words = shared_words([curve_of(x) for by_seed in runs.values() for x in by_seed.values()])
    random = runs.get(Strategy.RANDOM, {})
    figures: Figures = {}
    for strategy, by_seed in runs.items():
        own = of_strategy(list(by_seed.values()), words)
        seeds = sorted(by_seed.keys() & random.keys())
        if strategy != Strategy.RANDOM and len(seeds) > 1:
            own |= against_random(*([curve_of(x[s]) for s in seeds] for x in (by_seed, random)))
        prefix = "" if strategy == DEFAULT_STRATEGY else f"{strategy}_"
        figures |= {prefix + name: value for name, value in own.items()}
    return figures


def draw(runs: dict[Strategy, dict[int, Points]]) -> None:
    names = {DEFAULT_STRATEGY: f"{DEFAULT_STRATEGY} (the default)", Strategy.RANDOM: "random"}
    if all(len(runs.get(strategy, ())) == len(SEEDS) for strategy in names):
        curves = {names[x]: mean_curve(list(map(curve_of, runs[x].values()))) for x in names}
        picture = CHECKOUT / ".venv/benchmarks/learning.svg"
        picture.write_text(plot(curves))
        print(f"The plot is in {picture.relative_to(CHECKOUT)}.", file=sys.stderr)


def main() -> None:
    if SPLIT not in ("dev", "test"):
        sys.exit("SPLIT is dev or test.")
    if DOCUMENTS < 30:
        sys.exit("DOCUMENTS is 30 or more, since a curve needs two trainings.")
    strategies = Strategy if os.environ.get("ONLY") else (DEFAULT_STRATEGY, Strategy.RANDOM)
    simulations = {f"{x}_{seed}": (x, seed) for seed in SEEDS for x in strategies}
    runs: dict[Strategy, dict[int, Points]] = {}
    figures: Figures = {}
    for name in chosen([*simulations, *PARTS]):
        if name in PARTS:
            figures |= PARTS[name]()
        else:
            strategy, seed = simulations[name]
            runs.setdefault(strategy, {})[seed] = simulated(strategy, seed)["points"]
    if runs:
        figures = summary(runs) | figures
        draw(runs)
    report({name: round(value, 2 if "f1" in name else 3) for name, value in figures.items()})


if __name__ == "__main__":
    main()
