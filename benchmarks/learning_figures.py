"""The figures of simulated runs: means over seeds, and a strategy against random order.

A figure's `_margin` is half the width of its 95% interval over seeds, by Student's t.
"""

from collections.abc import Mapping, Sequence
from statistics import mean, stdev
from typing import Any

from scipy import stats

from benchmarks.curves import Curve, shared_words

Points = Sequence[Mapping[str, Any]]  # of one run, as `Simulation.run` gives them


def curve_of(points: Points) -> Curve:
    return Curve([(point["words"], point["f1"]) for point in points])


def with_margin(name: str, values: Sequence[float]) -> dict[str, float]:
    if len(values) < 2:
        return {name: mean(values)}
    quantile = float(stats.t.ppf(0.975, len(values) - 1))
    return {name: mean(values), f"{name}_margin": quantile * stdev(values) / len(values) ** 0.5}


def of_strategy(runs: Sequence[Points], words: tuple[float, float]) -> dict[str, float]:
    """The mean F1 is taken between the two numbers of `words`."""
    figures: dict[str, float] = {}
    every = [point for points in runs for point in points]
    for documents in sorted({10, 50, every[-1]["documents"]}):
        if there := [point for point in every if point["documents"] == documents]:
            figures |= with_margin(f"f1_after_{documents}", [point["f1"] for point in there])
            figures[f"words_after_{documents}"] = round(mean(point["words"] for point in there))
    figures |= with_margin("mean_f1", [curve_of(points).mean_f1(*words) for points in runs])
    figures["versions"] = len(every)
    figures["versions_turned_down"] = sum(not point["promoted"] for point in every)
    return figures


def against_random(own: Sequence[Curve], random: Sequence[Curve]) -> dict[str, float]:
    """Compare two or more runs of a strategy with random order's runs of the same seeds.

    The budget is the words of the shortest run. A seed's goal is the mean F1 that random order has
    with that budget under the other seeds. Each run needs some share of the budget to reach its
    goal, and all of it if it doesn't get there. A noisy curve touches a goal early by luck, so
    random order's own mean share is below 1. That is the control, and the strategy's share is
    divided by it.
    """
    first, budget = shared_words([*own, *random])
    finals = [curve.at(budget) for curve in random]
    goals = [mean(finals[:at] + finals[at + 1 :]) for at in range(len(finals))]

    def shares(curves: Sequence[Curve]) -> list[float]:
        needed = map(Curve.words_for, curves, goals)
        return [1.0 if words is None else min(words / budget, 1.0) for words in needed]

    own_shares, controls = shares(own), shares(random)
    control = mean(controls)
    # Their mean is the ratio of the means, and their spread is its error by the delta method.
    ratio = mean(own_shares) / control
    ratios = [ratio + (a - ratio * b) / control for a, b in zip(own_shares, controls, strict=True)]
    pairs = zip(own, random, strict=True)
    gains = [a.mean_f1(first, budget) - b.mean_f1(first, budget) for a, b in pairs]
    return {
        **with_margin("words_vs_random", ratios),
        **with_margin("random_vs_itself", controls),
        **with_margin("mean_f1_gain", gains),
        "words_compared": budget,
        "runs_short_of_random": own_shares.count(1.0),
    }
