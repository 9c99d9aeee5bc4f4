"""From a beam's summed probability to the chance that a suggestion is right.

That sum is overconfident, so a logistic curve is laid over it (Platt scaling), with a shift for
discontinuous mentions. The curve is fitted to suggestions on documents that did not train.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch

_PRIOR_WEIGHT = 3.0  # a few dozen suggestions outweigh the default


class Calibration(NamedTuple):
    """The defaults, for a model without a holdout, suit `fast` on forum posts."""

    slope: float = 0.9
    shift: float = -0.25
    discontinuous: float = 0.0

    def confidence(self, chance: float, is_discontinuous: bool) -> float:
        features = _features(chance, is_discontinuous)
        return 1 / (1 + math.exp(-sum(w * x for w, x in zip(self, features, strict=True))))


class Outcome(NamedTuple):
    chance: float
    is_discontinuous: bool
    is_right: bool


def calibrate(outcomes: Sequence[Outcome]) -> Calibration:
    if not outcomes:
        return Calibration()
    rows = [_features(chance, is_discontinuous) for chance, is_discontinuous, _ in outcomes]
    features = torch.tensor(rows, dtype=torch.float64)
    right = torch.tensor([outcome.is_right for outcome in outcomes], dtype=torch.float64)
    prior = torch.tensor(Calibration(), dtype=torch.float64)
    weights = prior.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        # A slope below zero would put the surest suggestions last.
        fitted = features @ torch.cat([weights[:1].abs(), weights[1:]])
        misfit = torch.nn.functional.binary_cross_entropy_with_logits(
            fitted, right, reduction="sum"
        )
        total = misfit + _PRIOR_WEIGHT / 2 * (weights - prior).square().sum()
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    slope, *shifts = weights.tolist()
    return Calibration(abs(slope), *shifts)


def _features(chance: float, is_discontinuous: bool) -> tuple[float, float, float]:
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance)), 1.0, float(is_discontinuous)
