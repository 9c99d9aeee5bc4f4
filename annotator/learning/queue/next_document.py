"""Which document a person gets next, and why."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations import leases
from annotator.annotations.models import AnnotationSet, Hold
from annotator.corpus.models import IS_DISPUTED, WANTS_TWO, Document, Project, Split, Status
from annotator.learning.models import Preannotation, QueueSettings, Turn
from annotator.learning.queue.holdout_turns import is_holdouts_turn
from annotator.learning.queue.variety import beginnings, variety_of, worths_of
from ml import selection
from ml.selection import Strategy

_PASSED_FOR = timedelta(hours=12)  # a document that was left open waits so long for another turn
_RANKED_BY = {Strategy.VARIED: "worth", Strategy.UNCERTAIN: "doubt"}
_LATELY = 10  # documents
_CLOCKS_DIFFER_BY = timedelta(minutes=1)  # at most, between two machines


class Choice(NamedTuple):
    document: int
    reason: str


def queue_settings(project: Project) -> QueueSettings:
    return QueueSettings.objects.filter(project=project).first() or QueueSettings(project=project)


@transaction.atomic
def set_queue_settings(*, project: Project, strategy: str, blind_percent: int) -> None:
    QueueSettings.objects.update_or_create(project=project, defaults={"strategy": strategy})
    Project.objects.filter(pk=project.pk).update(blind_percent=blind_percent)


def next_document(*, project: Project, user: User, after: int = 0) -> Choice | None:
    """`after` is the document that they are at, which then counts as seen. Both are leased."""
    if after:
        is_held = leases.take(project=project, document_id=after, user=user, hold=Hold.OPEN)
        # Looking into finished work is no turn.
        if is_held or Turn.objects.filter(user=user, document=after, document__project=project):
            _note(Turn(user=user, document_id=after, seen_at=timezone.now()), "seen_at")
    for choice in _Queue(project, user).choices(after):
        pk = choice.document
        if pk != after and leases.take(project=project, document_id=pk, user=user, hold=Hold.AHEAD):
            leases.release_ahead(project=project, user=user, but=pk)
            _note(Turn(user=user, document_id=pk, reason=choice.reason), "reason")
            return choice
    return None


def reason_for(document: Document, user: User) -> str:
    turn = Turn.objects.filter(user=user, document=document).first()
    return turn.reason if turn else ""


def rewind_turns() -> None:
    """After the clock was set back, move the turns that lie in the future to before now."""
    now = timezone.now()
    for field in ("seen_at", "noted_at"):
        ahead = Turn.objects.filter(**{f"{field}__gt": now})
        last = ahead.aggregate(last=Max(field))["last"]
        if last and last - now > _CLOCKS_DIFFER_BY:
            ahead.update(**{field: F(field) - (last - now)})


def _note(turn: Turn, field: str) -> None:
    Turn.objects.bulk_create(
        [turn],
        update_conflicts=True,
        unique_fields=["user", "document"],
        update_fields=[field, "noted_at"],
    )


def _first(documents: QuerySet[Document], reason: str) -> list[Choice]:
    ids = documents.order_by("id").values_list("id", flat=True)
    return [Choice(pk, reason) for pk in ids[: selection.SHORTLIST]]


class _Queue:
    def __init__(self, project: Project, user: User) -> None:
        self._project, self._user = project, user
        self._strategy = Strategy(queue_settings(project).strategy)
        own = AnnotationSet.objects.filter(annotator=user, document=OuterRef("pk"))
        available = project.documents.filter(
            ~Exists(own.exclude(status=Status.OPEN)), ~leases.is_taken(user)
        )
        self._open = available.filter(~IS_DISPUTED, status=Status.OPEN)
        self._doubled = available.filter(WANTS_TWO)  # some have an accepted reference already
        self._seen = Turn.objects.filter(
            user=user, document__project=project, seen_at__isnull=False
        ).order_by("-seen_at")
        self._passed = self._seen.filter(seen_at__gt=timezone.now() - _PASSED_FOR)
        self._is_unseen = ~Exists(self._passed.filter(document=OuterRef("pk")))
        self._unseen = self._open.filter(self._is_unseen)

    def choices(self, after: int) -> Iterator[Choice]:
        """The best first. A colleague may be taking any of them at this moment."""
        lately = list(self._seen.values_list("document", "reason")[:_LATELY])
        assigned = leases.assignments(self._project).filter(user=self._user).values("document")
        is_in_order = self._strategy == Strategy.LOAD_ORDER
        if not after and lately and not is_in_order:
            yield Choice(lately[0][0], lately[0][1] or "You were at it last")
        if assigned.exists():  # most projects have none, and this is the quicker question
            due = self._project.documents.filter(self._is_unseen, pk__in=assigned)
            yield from _first(due, "It is assigned to you")
        if self._project.documents.filter(WANTS_TWO).exists():
            yield from _first(
                self._doubled.filter(self._is_unseen), "It waits for a second annotator"
            )
        if is_in_order:
            for part in (Q(id__gt=after), Q(id__lt=after)):
                yield from _first(self._open.filter(part), "Next in the order of loading")
        else:
            yield from self._by_strategy([pk for pk, _ in lately])
        left = self._passed.filter(
            Exists(self._open.filter(pk=OuterRef("document")))
            | Exists(self._doubled.filter(pk=OuterRef("document")))
            | Q(document__in=assigned)
        )
        for pk in left.reverse().values_list("document", flat=True)[: selection.SHORTLIST]:
            yield Choice(pk, "You left it open earlier")

    def _by_strategy(self, lately: list[int]) -> Iterator[Choice]:
        served, alike = beginnings(lately)[::-1], []
        for candidates in self._shortlists():
            for start in range(0, len(candidates), _LATELY):
                some = candidates[start : start + _LATELY]
                for choice, text in zip(some, beginnings([x.document for x in some]), strict=True):
                    if selection.first_unlike([text], served) is None:
                        alike.append(choice)
                    else:
                        yield choice
        yield from alike

    def _shortlists(self) -> Iterator[list[Choice]]:
        """Each is asked only if those before it hold nothing but near-duplicates."""
        for_holdout = "Picked at random, to score the model"
        if is_holdouts_turn(self._project, self._user):
            yield self._at_random(Split.HOLDOUT, for_holdout)
        if self._strategy in _RANKED_BY:
            # Doubts compare only within a version. The current one reads the last one's top first.
            versions = self._project.model_versions.order_by("-is_current", "-number")
            yield from map(self._by_doubt, versions.values_list("id", flat=True))
        unread = self._at_random(Split.TRAIN, "Picked at random")
        if self._strategy == Strategy.VARIED:
            ranked = self._by_worth([choice.document for choice in unread])
            unread = [
                Choice(pk, "It has common words that nobody has annotated yet") for pk in ranked
            ]
        yield unread
        yield self._at_random(Split.HOLDOUT, for_holdout)

    def _at_random(self, split: Split, reason: str) -> list[Choice]:
        ids = self._unseen.filter(split=split).order_by("text_hash").values_list("id", flat=True)
        return [Choice(pk, reason) for pk in ids[: selection.SHORTLIST]]

    def _by_doubt(self, version: int) -> list[Choice]:
        candidates = self._unseen.filter(split=Split.TRAIN, pk=OuterRef("document"))
        # As a value and not as EXISTS, so that PostgreSQL walks the index, and joins no tables.
        read = Preannotation.objects.alias(found=Subquery(candidates.values("id")))
        best = read.filter(found__isnull=False, model_version=version)
        ranked = best.order_by(f"-{_RANKED_BY[self._strategy]}").values_list("document", "phrase")
        rows = list(ranked[: selection.SHORTLIST])
        if self._strategy == Strategy.VARIED and rows:
            worths = worths_of([pk for pk, _ in rows], version, self._variety)
            rows.sort(key=lambda row: -worths.get(row[0], 0))
        unsure = "The model is unsure whether to mark “{}”"
        return [Choice(pk, unsure.format(x) if x else "Still open") for pk, x in rows]

    def _by_worth(self, ids: list[int]) -> list[int]:
        texts = dict(zip(ids, beginnings(ids), strict=True))
        return sorted(texts, key=lambda pk: -self._variety.worth(texts[pk], None))

    @cached_property
    def _variety(self) -> selection.Variety:
        """The next document is asked for while the last is still open."""
        last = self._seen.filter(document__split=Split.TRAIN).values_list("document", flat=True)
        return variety_of(self._project, list(last[:1]))
