"""What a manager decides: who gets which documents, and how many are annotated twice."""

from collections.abc import Collection, Sequence

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.double_annotation import is_in_share
from annotator.annotations.leases import live_leases
from annotator.annotations.models import Hold, Lease
from annotator.annotations.reference_set import update_reference
from annotator.corpus.models import Document, Project, Status
from annotator.errors import UserError


def assign(*, project: Project, documents: Sequence[int], users: Collection[int]) -> int:
    """Each goes to all of them, in place of those that it was assigned to. It counts those that
    somebody has yet to do."""
    members = project.memberships.filter(user__in=users, user__is_active=True)
    if members.count() < len(set(users)):
        raise UserError("Documents can be assigned only to the project's active members.")
    return sum(_assign(project, pk, set(users)) for pk in documents)


def set_double_share(*, project: Project, percent: int) -> None:
    project.double_percent = percent
    project.save(update_fields=["double_percent"])
    waiting = project.documents.filter(is_doubled=True, status=Status.OPEN, is_disputed=False)
    for pk in list(waiting.exclude(leases__hold=Hold.ASSIGNED).values_list("id", flat=True)):
        _assign(project, pk, set())


@transaction.atomic
def release_all(user: User, project: Project | None = None) -> None:
    """Their unfinished documents go back to the queue."""
    held = Lease.objects.filter(user=user).exclude(hold=Hold.DONE)
    held = held.filter(document__project=project) if project else held
    begun = held.filter(document__is_doubled=True, document__annotation_sets__isnull=False)
    # An edit locks its document before its lease, and so must this.
    documents = Document.objects.filter(pk__in=begun.values("document")).order_by("id")
    locked = list(documents.select_for_update())
    held.delete()
    for document in locked:  # the others may have waited only for them
        update_reference(document)


@transaction.atomic
def _assign(project: Project, document_id: int, users: set[int]) -> bool:
    if (document := project.documents.select_for_update().filter(pk=document_id).first()) is None:
        return False
    own = list(document.annotation_sets.filter(annotator__isnull=False, reviewed_at=None))
    finished = {x.annotator_id for x in own if x.status != Status.OPEN}
    due = users - finished
    replaced = document.leases.filter(
        hold__in=[Hold.ASSIGNED, Hold.AHEAD] if due else [Hold.ASSIGNED]
    )
    (replaced | document.leases.filter(user__in=due)).delete()
    Lease.objects.bulk_create(Lease(document=document, user_id=x, hold=Hold.ASSIGNED) for x in due)
    is_second_reading = bool(due) and (document.status != Status.OPEN or bool(finished))
    at_work = set(live_leases().filter(document=document).values_list("user", flat=True))
    readers = [x for x in own if x.annotator_id in finished | at_work]
    stays = document.is_doubled and (len(readers) > 1 or is_in_share(document))
    is_doubled = len(due) > 1 or is_second_reading or stays
    if is_doubled != document.is_doubled:
        document.is_doubled = is_doubled
        document.save(update_fields=["is_doubled"])
        if not is_doubled:
            document.leases.filter(hold=Hold.DONE).delete()
    if own:
        update_reference(document)
    return bool(due)
