"""How far two people agree.

F1 is symmetric, so neither is taken for the truth. Strict wants the same label and characters.
Overlap wants the same label and one character in common, where a gap has none, and pairs each
mention with one other at most. Kappa is Cohen's, over the mentions that both have, and have coded.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby
from typing import NamedTuple

from django.db.models import Count, QuerySet

from annotator.annotations.authors import IS_PERSONAL, author
from annotator.annotations.background import Background, backgrounds_of
from annotator.annotations.content import Content, contents_of
from annotator.annotations.findings import Finding, records_of
from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Document, Project, Status
from annotator.review.coefficients import f1_of, kappa_of
from annotator.review.detail_agreement import DetailTallies, Rated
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
    codings: Counter[tuple[Hashable, Hashable]] = field(default_factory=Counter)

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
        return f1_of(self.same, self.first + self.second)

    @property
    def overlap_f1(self) -> float | None:
        return f1_of(self.overlapping, self.first + self.second)

    @property
    def coded(self) -> int:
        return self.codings.total()

    @property
    def kappa(self) -> float | None:
        return kappa_of(self.codings)


@dataclass
class Pair:
    first: str
    second: str
    details: DetailTallies
    documents: int = 0
    all: Tally = field(default_factory=Tally)
    by_label: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))


class SharedWork(NamedTuple):
    document: Document
    background: Background
    contents: dict[str, Content]  # by their people's names, in the order of those


def own_accepted(project: Project) -> QuerySet[AnnotationSet]:
    sets = AnnotationSet.objects.filter(IS_PERSONAL, document__project=project)
    return sets.filter(status=Status.ACCEPTED)


def shared_work(project: Project, sets: QuerySet[AnnotationSet]) -> Iterator[SharedWork]:
    """Yield the last documents that have several of these sets."""
    several = sets.values("document").annotate(sets=Count("id")).filter(sets__gt=1)
    ids = list(several.order_by("-document").values_list("document", flat=True)[:MOST_DOCUMENTS])
    for start in range(0, len(ids), _AT_ONCE):
        some = sets.filter(document__in=ids[start : start + _AT_ONCE]).order_by("-document")
        rows, names = list(some.select_related("document")), dict(some.values_list("id", author()))
        backgrounds = backgrounds_of(project, [x.document for x in rows])
        both = zip(rows, contents_of(rows), strict=True)
        for document, works in groupby(both, key=lambda pair: pair[0].document):
            contents = {names[work.pk]: content for work, content in works}
            yield SharedWork(document, backgrounds[document.pk], dict(sorted(contents.items())))


def agreement(project: Project) -> list[Pair]:
    pairs: dict[tuple[str, str], Pair] = {}
    rated = Rated.of(project)
    for _, background, contents in shared_work(project, own_accepted(project)):
        for names in combinations(contents, 2):
            pair = pairs.setdefault(names, Pair(*names, DetailTallies(rated)))
            records = records_of(background, [contents[name] for name in names])
            own, other = (record.findings for record in records)
            pair.documents += 1
            pair.details.add(background, *records)
            pair.all.add(own, other)
            for label in {finding.span.label for finding in (*own, *other)}:
                pair.by_label[label].add(
                    *([x for x in side if x.span.label == label] for side in (own, other))
                )
    return [pairs[names] for names in sorted(pairs)]


def _codes(finding: Finding) -> dict[str, Codes]:
    """By terminology."""
    names = sorted(x.name.casefold() for x in finding.claims if x.kind == "code")
    return {x: frozenset(some) for x, some in groupby(names, lambda name: name.partition(":")[0])}
