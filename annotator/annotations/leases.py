"""Taking documents, so that two people never get the same one by accident."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.double_annotation import double_if_due
from annotator.annotations.models import AnnotationSet, Hold, Lease
from annotator.corpus.models import Document, DocumentState, Project, Status

_SEEN = timedelta(minutes=30)  # an open editor renews it
_BEGUN = timedelta(days=7)


def live_leases() -> QuerySet[Lease]:
    return Lease.objects.filter(Q(until=None) | Q(until__gt=timezone.now()))


def assignments(project: Project) -> QuerySet[Lease]:
    return Lease.objects.filter(document__project=project, hold=Hold.ASSIGNED)


def is_taken(user: User) -> Exists:
    """The condition on documents that others hold all the readings which they still need."""
    others = live_leases().exclude(user=user)
    another = others.filter(document=OuterRef("document"), pk__gt=OuterRef("pk"))
    needs_one = Q(document__is_doubled=False) | Q(document__state=DocumentState.AWAITING_SECOND)
    return Exists(others.filter(needs_one | Exists(another), document=OuterRef("pk")))


def readers_needed(document: Document) -> int:
    if document.state in (DocumentState.UNREAD, DocumentState.IN_PROGRESS):
        return 2 if document.is_doubled else 1
    return 1 if document.state == DocumentState.AWAITING_SECOND else 0


@transaction.atomic
def take(*, project: Project, document_id: int, user: User, hold: Hold) -> bool:
    """Lease a document to them, or renew their lease. False if it needs no reading of theirs."""
    documents = project.documents.select_for_update(no_key=True).defer(
        "text", "ann", "ann_as_loaded"
    )
    if (document := documents.filter(pk=document_id).first()) is None:
        return False
    leases = {lease.user_id: lease for lease in live_leases().filter(document=document)}
    own, until = leases.get(user.pk), timezone.now() + _SEEN
    if own and own.until is None:
        return True
    if not readers_needed(document):
        return False
    if document.state != DocumentState.UNREAD:
        sets = document.annotation_sets.filter(annotator=user)
        # Someone who opens finished work from the list may have seen it, and is no second reader.
        is_looking = hold == Hold.OPEN and not own and document.status != Status.OPEN
        if is_looking or sets.exclude(status=Status.OPEN).exists():
            return False
    double_if_due(document)
    if own and own.until:
        hold, until = Hold.OPEN if own.hold == Hold.OPEN else hold, max(until, own.until)
    elif len(leases) >= readers_needed(document):
        return False
    _set(Lease(document=document, user=user, hold=hold, until=until))
    return True


def release_ahead(*, project: Project, user: User, but: int) -> None:
    """What was chosen for them earlier, and never opened."""
    ahead = Lease.objects.filter(user=user, hold=Hold.AHEAD, document__project=project)
    if ids := list(ahead.exclude(document=but).values_list("id", flat=True)):
        Lease.objects.filter(pk__in=ids, hold=Hold.AHEAD).delete()


def note_work(*, document: Document, user: User, status: str) -> None:
    """They have begun, reopened or finished their reading. The caller holds the document's lock."""
    own = document.leases.filter(user=user)
    if status != Status.OPEN:
        own.delete()
    elif not own.filter(hold=Hold.ASSIGNED).exists():
        hold_begun(document, user.pk)


def hold_begun(document: Document, user_id: int) -> None:
    _set(Lease(document=document, user_id=user_id, hold=Hold.OPEN, until=timezone.now() + _BEGUN))


def forget_old_leases() -> None:
    """Also shorten those that would outlast their term, because the clock was set back."""
    now = timezone.now()
    Lease.objects.filter(until__lt=now).delete()
    work = AnnotationSet.objects.filter(document=OuterRef("document"), annotator=OuterRef("user"))
    Lease.objects.filter(~Exists(work), until__gt=now + _SEEN).update(until=now + _SEEN)
    Lease.objects.filter(until__gt=now + _BEGUN).update(until=now + _BEGUN)


def _set(lease: Lease) -> None:
    Lease.objects.bulk_create(
        [lease],
        update_conflicts=True,
        unique_fields=["document", "user"],
        update_fields=["hold", "until"],
    )
