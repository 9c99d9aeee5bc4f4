"""When the queue serves a document of the holdout.

A first model is always promoted, so its ten documents all go to training. The holdout then catches
up: one annotator gets it at turns 11, 14, 17, 20, 23 and 26, and then at 31, 36 and so on.
"""

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from annotator.accounts.models import User
from annotator.annotations.leases import live_leases
from annotator.annotations.models import Hold
from annotator.corpus.models import Project, Split, Status
from annotator.learning.models import FIRST_AFTER, Turn

_CAUGHT_UP, _ENOUGH = 6, 40  # accepted documents of the holdout


def is_holdouts_turn(project: Project, user: User) -> bool:
    holdout = _accepted(project, Split.HOLDOUT, most=_ENOUGH)
    every = 3 if holdout < _CAUGHT_UP else 5 if holdout < _ENOUGH else 10
    # A program may finish the documents that it is given, and never say that it is at one.
    had = Q(seen_at__isnull=False) | ~Q(document__status=Status.OPEN)
    turns = Turn.objects.filter(had, user=user, document__project=project)
    latest = turns.order_by(Coalesce("seen_at", "noted_at").desc())
    splits = list(latest.values_list("document__split", flat=True)[: every - 1])
    if len(splits) < every - 1 or Split.HOLDOUT in splits:
        return False
    return not _first_model_lacks_documents(project)


def _first_model_lacks_documents(project: Project) -> bool:
    """A model that is there already, such as an imported one, needs a holdout to defend it."""
    lacking = FIRST_AFTER - _accepted(project, Split.TRAIN, most=FIRST_AFTER)
    return lacking > 0 and not project.model_versions.exists() and _under_way(project) < lacking


def _accepted(project: Project, split: Split, *, most: int) -> int:
    return project.documents.filter(status=Status.ACCEPTED, split=split)[:most].count()


def _under_way(project: Project) -> int:
    """Count the open training documents, one for each person however many they have looked at."""
    held = live_leases().filter(
        hold=Hold.OPEN,
        document__project=project,
        document__split=Split.TRAIN,
        document__status=Status.OPEN,
    )
    counts = held.aggregate(
        people=Count("user", distinct=True), documents=Count("document", distinct=True)
    )
    return int(min(counts.values()))
