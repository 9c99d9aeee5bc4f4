"""Choosing what a version reads by itself: what people will meet next, and a stock for the queue.

Say that 20,000 posts are open when version 7 is promoted. It reads the two that Ann has in her
editor and the next ten of the holdout. For the queue to choose from, it reads the 50 that earlier
versions ranked highest and the 50 that have gone unread longest. If Ann takes 40 of those before
there is a version 8, it reads some 100 more. The other posts keep the suggestions that they have.
"""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, zip_longest

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.annotations import leases
from annotator.annotations.documents import not_accepted
from annotator.corpus.models import IS_DISPUTED, WANTS_TWO, Document, Project, Split, Status
from annotator.learning.models import ModelVersion, Turn, Urgency
from annotator.learning.queue.next_document import queue_settings
from annotator.learning.suggestions.due import due_in, line_up
from annotator.learning.suggestions.selectors import outdated_documents
from ml.selection import Strategy

SMALL_PROJECT = 150  # documents that are not accepted. So few are all read.
STOCK, _LARGEST_STOCK = 100, 1000  # documents
_STOCK_FOR_EACH_TAKEN = 4
_LOW_STOCK = 0.5
_AT_HAND = 50
_NEXT_OF_A_KIND, _NEXT_IN_ORDER = 10, 40
_LATELY = timedelta(hours=12)


def line_up_what_comes_next(version: ModelVersion) -> None:
    """It adds nothing while enough has been read ahead, so it can be called at any time."""
    project, outdated = version.project, outdated_documents(version)

    def add(ids: list[int], urgency: Urgency) -> None:
        lacking = set(_ids(outdated.filter(pk__in=ids)))
        # Until people come near the gap, so that a worker reads batches and not single documents.
        if urgency == Urgency.OPENED or lacking.intersection(ids[: len(ids) // 2 + 1]):
            line_up(project, (pk for pk in ids if pk in lacking), urgency)

    at_hand = _turns(project).filter(document__status=Status.OPEN).order_by("-noted_at")
    add(list(at_hand.values_list("document", flat=True)[:_AT_HAND]), Urgency.OPENED)
    strategy = Strategy(queue_settings(project).strategy)
    for ids in _known_orders(project, strategy):
        add(ids, Urgency.NEXT)
    if strategy not in (Strategy.LOAD_ORDER, Strategy.RANDOM):
        line_up(project, _more_stock(version, strategy), Urgency.STOCK)
    if not not_accepted(project).order_by()[SMALL_PROJECT:].exists():
        line_up(project, _ids(outdated), Urgency.STOCK)


def _known_orders(project: Project, strategy: Strategy) -> Iterator[list[int]]:
    """The beginning of each run of documents that the queue gives out whatever the model thinks."""
    assigned = leases.assignments(project).filter(document__status=Status.OPEN)
    for user in assigned.values_list("user", flat=True).distinct():
        own = assigned.filter(user=user).order_by("document")
        yield list(own.values_list("document", flat=True)[:_NEXT_OF_A_KIND])
    yield _ids(project.documents.filter(WANTS_TWO).order_by("id"), _NEXT_OF_A_KIND)
    untaken = _untaken(project)
    if strategy == Strategy.LOAD_ORDER:
        last = _turns(project).order_by("noted_at").values_list("document", flat=True).last() or 0
        later = _ids(untaken.filter(id__gt=last).order_by("id"), _NEXT_IN_ORDER)
        yield later + _ids(untaken.filter(id__lt=last).order_by("id"), _NEXT_IN_ORDER - len(later))
        return
    at_random = untaken.order_by("text_hash")
    yield _ids(at_random.filter(split=Split.HOLDOUT), _NEXT_OF_A_KIND)
    if strategy == Strategy.RANDOM:
        yield _ids(at_random.filter(split=Split.TRAIN), _NEXT_IN_ORDER)


def _more_stock(version: ModelVersion, strategy: Strategy) -> list[int]:
    """The stock grows with what has been taken, so a team has as much choice as one person."""
    project = version.project
    training = project.documents.filter(split=Split.TRAIN)
    untaken = _untaken(project).filter(split=Split.TRAIN)
    is_read = Q(preannotation__model_version=version)
    read = untaken.filter(is_read)[:_LARGEST_STOCK].count()
    if read == _LARGEST_STOCK:
        return []
    due = due_in(project).filter(urgency__lte=Urgency.STOCK).values("document")
    stock = read + untaken.filter(pk__in=due).exclude(is_read).count()
    taken = training.filter(is_read)[: 2 * _LARGEST_STOCK].count() - read
    full = min(max(STOCK, _STOCK_FOR_EACH_TAKEN * taken), _LARGEST_STOCK)
    if stock > _LOW_STOCK * full:
        return []
    wanted, others = full - stock, untaken.exclude(is_read).exclude(pk__in=due)
    read_before = others.filter(preannotation__isnull=False)
    column = "doubt" if strategy == Strategy.UNCERTAIN else "worth"
    best = _ids(read_before.order_by(f"-preannotation__{column}", "text_hash"), wanted // 2)
    sample = _ids(others.filter(preannotation=None).order_by("text_hash"), wanted - len(best))
    oldest = read_before.exclude(pk__in=best).order_by("preannotation__model_version", "text_hash")
    sample += _ids(oldest, wanted - len(best) - len(sample))
    # In turns, since the queue chooses among the first ones while the others are being read.
    return [pk for pk in chain.from_iterable(zip_longest(best, sample)) if pk is not None]


def _untaken(project: Project) -> QuerySet[Document]:
    """The open documents that nobody holds, or has lately left open."""
    is_held = Exists(leases.live_leases().filter(document=OuterRef("pk")))
    left = _turns(project).filter(seen_at__isnull=False).values("document")
    return project.documents.filter(~is_held, ~IS_DISPUTED, status=Status.OPEN).exclude(pk__in=left)


def _turns(project: Project) -> QuerySet[Turn]:
    return Turn.objects.filter(document__project=project, noted_at__gt=timezone.now() - _LATELY)


def _ids(documents: QuerySet[Document], most: int | None = None) -> list[int]:
    return list(documents.values_list("id", flat=True)[:most])
