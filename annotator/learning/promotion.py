"""Whether a new model version replaces the current one."""

import math
from typing import NamedTuple

from ml import Counts

SMALLEST_HOLDOUT = 20  # mentions


class Verdict(NamedTuple):
    promote: bool
    reason: str


def judge(candidate: Counts, current: Counts | None) -> Verdict:
    """Both were scored on the same holdout. A loss within one standard error counts as noise."""
    if current is None:
        return Verdict(True, "There was no working model to compare it with.")
    if current.gold < SMALLEST_HOLDOUT:
        return Verdict(
            True, f"The holdout has fewer than {SMALLEST_HOLDOUT} mentions, too few to compare by."
        )
    noise = math.sqrt(current.f1 * (100 - current.f1) / current.gold)
    comparison = f"F1 {candidate.f1:.1f} against the previous model's {current.f1:.1f}"
    if candidate.f1 >= current.f1:
        return Verdict(True, f"{comparison}.")
    if candidate.f1 >= current.f1 - noise:
        return Verdict(True, f"{comparison}, which is within the holdout's noise of {noise:.1f}.")
    return Verdict(False, f"{comparison}, which is beyond the holdout's noise of {noise:.1f}.")
