"""How far two people agree.

F1 is symmetric, so neither is taken for the truth. Strict wants the same label and characters.
Overlap wants the same label and one character in common, where a gap has none, and pairs each
mention with one other at most. Kappa is Cohen's, over the mentions that both have, and have coded.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby

from django.db.models import Count, QuerySet

from annotator.annotations.content import Content, contents_of
from annotator.annotations.differences import Finding, findings_of
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.corpus.models import Project, Status
from ml.scoring import most_pairs

MOST_DOCUMENTS = 2000
_AT_ONCE = 100

Codes = frozenset[str]


@dataclass
class Tally:
    first: int = 0  # mentions
    second: int = 0
    same: int = 0
    overlapping: int = 0
    codings: Counter[tuple[Codes, Codes]] = field(default_factory=Counter)

    def add(self, first: Sequence[Finding], second: Sequence[Finding]) -> None:
        own, other = ({finding.span: finding for finding in side} for side in (first, second))
        self.first, self.second = self.first + len(own), self.second + len(other)
        self.same += len(own.keys() & other.keys())
        self.overlapping += len(most_pairs(list(own), list(other)))
        for span in own.keys() & other.keys():
            one, two = _codes(own[span]), _codes(other[span])
            self.codings.update((one[system], two[system]) for system in one.keys() & two.keys())

    @property
    def strict_f1(self) -> float | None:
        return self._f1(self.same)

    @property
    def overlap_f1(self) -> float | None:
        return self._f1(self.overlapping)

    @property
    def coded(self) -> int:
        return self.codings.total()

    @property
    def kappa(self) -> float | None:
        """None if nothing is coded, or if both only ever use one code."""
        own: Counter[Codes] = Counter()
        other: Counter[Codes] = Counter()
        for (one, two), uses in self.codings.items():
            own[one] += uses
            other[two] += uses
        seen = self.coded * sum(uses for (one, two), uses in self.codings.items() if one == two)
        by_chance = sum(uses * other[codes] for codes, uses in own.items())
        room = self.coded**2 - by_chance
        return (seen - by_chance) / room if room else None

    def _f1(self, pairs: int) -> float | None:
        return 200 * pairs / (self.first + self.second) if self.first + self.second else None


@dataclass
class Pair:
    first: str
    second: str
    documents: int = 0
    all: Tally = field(default_factory=Tally)
    by_label: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))


def own_accepted(project: Project) -> QuerySet[AnnotationSet]:
    sets = AnnotationSet.objects.filter(document__project=project, kind=SetKind.OWN)
    return sets.filter(status=Status.ACCEPTED)


def shared_work(sets: QuerySet[AnnotationSet]) -> Iterator[list[tuple[AnnotationSet, Content]]]:
    """For each of the last documents that have several of these sets, those by their usernames."""
    several = sets.values("document").annotate(sets=Count("id")).filter(sets__gt=1)
    ids = list(several.order_by("-document").values_list("document", flat=True)[:MOST_DOCUMENTS])
    for start in range(0, len(ids), _AT_ONCE):
        some = sets.filter(document__in=ids[start : start + _AT_ONCE]).order_by("-document")
        rows = list(some.select_related("document", "annotator"))
        both = zip(rows, contents_of(rows), strict=True)
        for _, works in groupby(both, key=lambda pair: pair[0].document_id):
            yield sorted(works, key=lambda pair: str(pair[0].annotator))


def agreement(project: Project) -> list[Pair]:
    pairs: dict[tuple[str, str], Pair] = {}
    for works in shared_work(own_accepted(project)):
        read = [(str(x.annotator), findings_of(x.document.text, content)) for x, content in works]
        for (first, own), (second, other) in combinations(read, 2):
            pair = pairs.setdefault((first, second), Pair(first, second))
            pair.documents += 1
            pair.all.add(own, other)
            for label in {finding.span.label for finding in (*own, *other)}:
                pair.by_label[label].add(
                    *([x for x in side if x.span.label == label] for side in (own, other))
                )
    return [pairs[names] for names in sorted(pairs)]


def _codes(finding: Finding) -> dict[str, Codes]:
    """By terminology."""
    names = sorted(x.name.casefold() for x, _ in finding.details if x.kind == "code")
    return {x: frozenset(some) for x, some in groupby(names, lambda name: name.partition(":")[0])}
