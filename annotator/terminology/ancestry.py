"""Some concepts with all that lies above them, for filtering by a branch and for rolling up."""

from collections import deque
from collections.abc import Collection, Iterable
from functools import cache

from annotator.terminology.expressions import focus_of
from annotator.terminology.hierarchy import Hierarchy
from annotator.terminology.models import Terminology

MEDDRA_LEVELS = ("PT", "HLT", "HLGT", "SOC")


class Ancestry:
    """An expression is where its focus is. It raises UserError if the source can't tell."""

    def __init__(self, terminology: Terminology, codes: Iterable[str]) -> None:
        wanted = {x for code in codes for x in focus_of(code)}
        release = terminology.files
        self.nodes = release.ancestry(wanted) if release else Hierarchy(terminology).above(wanted)
        self.lineage = cache(self._lineage)

    def _lineage(self, code: str) -> frozenset[str]:
        """Its own concepts and their ancestors."""
        seen = {x for x in focus_of(code) if x in self.nodes}
        waiting = list(seen)
        while waiting:
            parents = self.nodes[waiting.pop()].parents
            waiting += (unseen := [x for x in parents if x not in seen and x in self.nodes])
            seen.update(unseen)
        return frozenset(seen)

    def steps_below(self, tops: Collection[str]) -> dict[str, int]:
        """For each concept at or below one of the tops, the length of its shortest way there."""
        children: dict[str, list[str]] = {code: [] for code in self.nodes}
        for code, node in self.nodes.items():
            for parent in node.parents:
                children.setdefault(parent, []).append(code)
        steps = {top: 0 for top in tops if top in self.nodes}
        waiting = deque(steps)
        while waiting:
            code = waiting.popleft()
            for child in (x for x in children[code] if x not in steps):
                steps[child] = steps[code] + 1
                waiting.append(child)
        return steps

    def primary_path(self, code: str) -> dict[str, str]:
        """By MedDRA's level, the codes above a term on the way to its primary SOC."""
        if (node := self.nodes.get(code)) is None or node.is_heading:
            return {}
        code = next((x for x in node.parents if not self.nodes[x].is_heading), code)
        paths = [[code]]
        for term in reversed(self.nodes[code].tag.split(" › ")[:-1]):  # its tag names that way
            paths = [[*x, y] for x in paths for y in self._parents_named(x[-1], term)]
        return dict(zip(MEDDRA_LEVELS, paths[0] if paths else [code], strict=False))

    def _parents_named(self, code: str, term: str) -> list[str]:
        return [x for x in self.nodes[code].parents if self.nodes[x].term == term]


def within(terminology: Terminology, codes: Collection[str], top: str) -> list[str]:
    """Those of the codes that are this concept or lie below it, by any of their parents."""
    ancestry = Ancestry(terminology, codes)
    return [x for x in codes if x == top or top in ancestry.lineage(x)]
