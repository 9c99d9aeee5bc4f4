"""Whether annotating pays: the learning curve, what became of suggestions, and the time taken."""

from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Count, Q

from annotator.annotations.models import AnnotationSet, Decision, SetKind, Verdict
from annotator.corpus.models import Project, Status

STRETCH = 20  # documents
_PLATEAU_HOLDOUT = 100  # mentions
_PLATEAU_GROWTH = 1.5
_PLATEAU_GAIN = 1.0  # F1


class Point(NamedTuple):
    number: int
    words: int
    f1: float
    discontinuous_f1: float | None
    holdout_mentions: int
    was_promoted: bool
    gain: float | None


def curve(project: Project) -> list[Point]:
    versions = project.model_versions.filter(scores__isnull=False).order_by("number")
    versions = versions.filter(Q(source="") | Q(number=1))  # a later import is no step on the way
    return [
        Point(
            version.number,
            version.words,
            scores["all"]["f1"],
            scores["discontinuous_only"]["f1"] if scores["discontinuous_only"]["gold"] else None,
            scores["all"]["gold"],
            version.was_promoted,
            version.gain,
        )
        for version in versions.defer("snapshot")
        if (scores := version.scores) and scores["all"]["gold"]
    ]


def has_levelled(points: Sequence[Point]) -> bool:
    """Half as many words again have gained less than a point.

    The holdout grows, so two versions' scores don't compare. Each one's gain on its rival does.
    """
    if not points or points[-1].holdout_mentions < _PLATEAU_HOLDOUT:
        return False
    earlier = [x for x in points if 0 < x.words * _PLATEAU_GROWTH <= points[-1].words]
    since = [x for x in points if earlier and x.number > earlier[-1].number]
    if len(since) < 2 or any(x.gain is None for x in since):
        return False
    gains = [x.gain or 0 for x in since if x.was_promoted]
    return bool(gains) and sum(gains) < _PLATEAU_GAIN  # with none, bad work is the likelier cause


def effort(project: Project) -> dict[str, dict[str, Any]]:
    """Of the documents that people have accepted in the editor: the first, the latest, and all."""
    sets = AnnotationSet.objects.filter(
        document__project=project, status=Status.ACCEPTED, kind=SetKind.OWN
    ).order_by("changed_at", "id")
    rows = list(sets.values_list("id", "seconds"))
    stretches = {"first": rows[:STRETCH], "latest": rows[-STRETCH:], "all": rows}
    figures = {}
    for name, some in stretches.items():
        among = sets if name == "all" else [pk for pk, _ in some]
        decisions = Decision.objects.filter(annotation_set__in=among, was_suggested=True)
        verdicts = dict(decisions.values_list("verdict").annotate(Count("id")))
        timed = [seconds for _, seconds in some if seconds]
        figures[name] = {
            "documents": len(some),
            "median_seconds": median(timed) if timed else None,
            **{verdict: verdicts.get(verdict, 0) for verdict in Verdict.values},
        }
    return figures
