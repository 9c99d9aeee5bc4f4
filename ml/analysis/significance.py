"""Scores by fold, and whether two systems differ by more than chance."""

import math
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import combinations
from statistics import mean, stdev
from typing import Any

import numpy as np

from ml.analysis.cases import Case, Query, counts_of, hits
from ml.analysis.tables import Cell, Row, Table
from ml.scoring import Counts
from ml.systems import EXTRA

_RESAMPLES = 2000
_FEWEST_DOCUMENTS = 10  # with gold. A bootstrap over fewer gives too narrow an interval.
Documents = Sequence[tuple[int, Sequence[Case]]]  # each with its fold


def by_fold(documents: Documents, systems: Sequence[str]) -> Table:
    folds = _folds_with_gold(documents)
    scores = {system: _fold_scores(documents, system) for system in systems}
    every = [verdict for some in hits(relaxed=False) for verdict in some]

    def row(title: str, group: str, values: Sequence[float]) -> Row:
        examples = ([Query([group], {system: every})] for system in systems)
        return Row(title, list(map(Cell, values, examples)))

    rows = [
        row(f"Fold {x + 1}", f"fold {x}", [own[at] for own in scores.values()])
        for at, x in enumerate(folds)
    ]
    for title, measure in [("Mean", mean), ("Standard deviation", stdev)] if len(folds) > 1 else []:
        rows.append(row(title, "all", [measure(own) for own in scores.values()]))
    note = "A fold with no gold mention is left out. The other tables count all folds together."
    return Table("Strict F1 by fold", note, list(systems), rows)


def significance(documents: Documents, systems: Sequence[str], *, over: str) -> Table:
    columns = ["Ahead", "Difference in F1", "At least", "At most", "Kruskal-Wallis p", "t-test p"]
    note = (
        "The first system's strict F1 less the second's, and its 95% interval by a paired "
        "bootstrap over documents. One is ahead if that interval leaves out 0. The two tests are "
        f"the 2017 paper's, of the F1 in {over}; only the t-test is paired, and both are weak with "
        "few. None of this is corrected for the number of pairs, or covers another seed."
    )
    table = Table("Is the difference real?", note, columns)
    if not find_spec("scipy"):
        table.note = f"These tests need SciPy. {EXTRA}"
        return table
    found, missed, _ = hits(relaxed=False)
    for first, second in combinations(systems, 2):
        apart = [Query([], {a: found, b: missed}) for a, b in ((first, second), (second, first))]
        counts = [
            [counts_of(cases, system) for _, cases in documents] for system in (first, second)
        ]
        tests = p_values(*(_fold_scores(documents, system) for system in (first, second)))
        difference, low, high = bootstrap(*counts)
        if low is None or high is None or sum(x.gold > 0 for x in counts[0]) < _FEWEST_DOCUMENTS:
            ahead = "too few documents"
        else:
            ahead = first if low > 0 else second if high < 0 else "unclear"
        values = [ahead, difference, low, high, *(_shown(p) for p in tests)]
        table.rows.append(Row(f"{first} and {second}", [Cell(value, apart) for value in values]))
    return table


def bootstrap(
    first: Sequence[Counts], second: Sequence[Counts]
) -> tuple[float, float | None, float | None]:
    """The difference in F1, and its interval."""
    from scipy import stats

    def difference(*columns: Any, axis: int) -> Any:
        right, every, other_right, other_every = (column.sum(axis) for column in columns)
        return 200 * (right / np.maximum(every, 1) - other_right / np.maximum(other_every, 1))

    rows = [
        (a.right, a.gold + a.predicted, b.right, b.gold + b.predicted)
        for a, b in zip(first, second, strict=True)
    ]
    columns = tuple(np.array(rows).T)
    if len(rows) < 2:
        return float(difference(*columns, axis=0)), None, None
    options = {"n_resamples": _RESAMPLES, "batch": 100, "method": "percentile", "rng": 0}
    low, high = stats.bootstrap(columns, difference, paired=True, **options).confidence_interval
    return float(difference(*columns, axis=0)), float(low), float(high)


def p_values(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    """Not a number where the scores are too few, or all the same."""
    from scipy import stats

    if len(first) < 2 or len({*first, *second}) < 2:
        return math.nan, math.nan
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of equal scores
        return stats.kruskal(first, second).pvalue, stats.ttest_rel(first, second).pvalue


def _shown(p: float) -> str | None:
    return None if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def _fold_scores(documents: Documents, system: str) -> list[float]:
    totals: dict[int, Counts] = {}
    for fold, cases in documents:
        totals[fold] = totals.get(fold, Counts()) + counts_of(cases, system)
    return [totals[fold].f1 for fold in _folds_with_gold(documents)]


def _folds_with_gold(documents: Documents) -> list[int]:
    return sorted({fold for fold, cases in documents if any("gold" in x.groups for x in cases)})
