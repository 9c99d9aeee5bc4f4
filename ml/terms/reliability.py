"""How often each kind of match is a mention, at first and then in a project's accepted work."""

from collections import Counter
from collections.abc import Iterable

from ml.terms.finding import Match

# The shares that were marked among matches of each kind in medical abstracts, rounded down.
_AT_FIRST = {
    "exact": 0.85,
    "inflected": 0.85,
    "reordered": 0.75,
    "loose": 0.75,
    "coordinated": 0.65,
    "reworded": 0.6,
    "abbreviated": 0.55,
}
_INSIDE = 0.55  # times that, for a match inside another
_WEIGHT = 6  # matches that an expectation counts for
LEAST = 0.25  # a less likely match is not suggested


def _expected(kind: str, is_inside: bool) -> float:
    return _AT_FIRST[kind] * (_INSIDE if is_inside else 1)


class Reliability:
    def __init__(self, outcomes: Iterable[tuple[Match, bool]] = ()) -> None:
        """Each outcome says whether a match was marked."""
        self._seen, self._marked = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
        for match, was_marked in outcomes:
            self._seen[match.kind, match.is_inside] += 1
            self._marked[match.kind, match.is_inside] += was_marked

    def of(self, match: Match) -> float:
        """A kind that has seldom been met is trusted as far as the others have earned."""
        own = match.kind, match.is_inside
        others = [x for x in self._seen if x != own and x[1] == match.is_inside]
        marked = sum(self._marked[x] for x in others)
        due = sum(self._seen[x] * _expected(*x) for x in others)
        expected = min(_expected(*own) * (marked + _WEIGHT) / (due + _WEIGHT), 0.95)
        return (self._marked[own] + _WEIGHT * expected) / (self._seen[own] + _WEIGHT)
