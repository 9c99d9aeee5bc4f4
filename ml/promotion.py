"""Whether a new model replaces the current one.

Both read the same holdout, so they are compared mention by mention and detail by detail, and only
those on which they differ add noise. People tend to accept what they see, which favours the model
that they saw: so a loss on documents that were annotated with suggestions in view counts half.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ml.details.scoring import distinct_details
from ml.mentions import Detail, Example, Mention, Suggestion
from ml.scoring import Counts, distinct

SMALLEST_HOLDOUT = 10  # mentions and details
# Points of F1. A first holdout's noise is some 8, which a much worse model often stays within.
_MOST_NOISE = 2.0

Found = Sequence[Sequence[Suggestion]]  # by example
_Placed = set[tuple[int, Mention | Detail]]


class Verdict(NamedTuple):
    promote: bool
    reason: str
    gain: float | None = None  # in F1, if the holdout could tell


def judge(
    holdout: Sequence[Example],
    candidate: Found,
    current: Found | None,
    *,
    aided: Collection[int] = (),
    rival: str = "the previous model",
) -> Verdict:
    """A small loss within one standard error of the difference is noise. `aided` are indices."""
    if current is None:
        return Verdict(True, "There was no working model to compare it with.")
    gold = _placed(holdout, (([*x.mentions], [*x.details]) for x in holdout))
    new, old = (_placed(holdout, map(_parts, found)) for found in (candidate, current))
    what = "mentions and details" if any(x.details for x in holdout) else "mentions"
    after, before = (Counts(len(gold), len(found), len(gold & found)) for found in (new, old))
    if len(gold) < SMALLEST_HOLDOUT:
        if before.right >= 5 and 2 * after.right < before.right:
            found = f"It found {after.right} of the test documents' {what}"
            return Verdict(False, f"{found}, and {rival} found {before.right}.")
        return Verdict(
            True, f"The test documents have under {SMALLEST_HOLDOUT} {what}, too few to compare by."
        )
    # One more suggestion adds (200 - F1) / size to F1 if it is right, and -F1 / size if it is not.
    size = before.gold + before.predicted
    effects = {
        one: (200 * (one in gold) - before.f1) / size * (1 if one in new else -1)
        for one in new ^ old
    }
    noise, gain = min(math.hypot(*effects.values()), _MOST_NOISE), after.f1 - before.f1
    excused = max(-sum(effect for (at, _), effect in effects.items() if at in aided), 0) / 2
    said = f"It scored {after.f1:.0f}, and {rival} {before.f1:.0f}, on the same test documents"
    if what != "mentions":
        said += f", over {what}"
    if gain >= 0:
        return Verdict(True, f"{said}.", gain)
    if -gain <= noise:
        return Verdict(True, f"{said}. So small a loss may be chance.", gain)
    if -gain <= noise + excused:
        return Verdict(True, f"{said}, which favours the suggestions that people saw.", gain)
    return Verdict(False, f"{said}. That is too large a loss to risk.", gain)


def _parts(found: Sequence[Suggestion]) -> tuple[list[Mention], list[Detail]]:
    return [x.mention for x in found], [one.detail for x in found for one in x.details]


def _placed(
    holdout: Sequence[Example], parts: Iterable[tuple[list[Mention], list[Detail]]]
) -> _Placed:
    placed: _Placed = set()
    for at, (example, (mentions, details)) in enumerate(zip(holdout, parts, strict=True)):
        placed |= {(at, x) for x in distinct(example.text, mentions)}
        placed |= {(at, x) for x in distinct_details(example.text, details)}
    return placed
