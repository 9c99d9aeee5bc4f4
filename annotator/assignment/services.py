"""What a manager decides: who gets which documents, and how many are annotated twice."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.http import Http404

from annotator.accounts.models import Membership, User
from annotator.annotations.double_annotation import is_due_twice, is_in_share
from annotator.annotations.leases import hold_begun, live_leases
from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet, Hold, Lease, SetKind
from annotator.annotations.reference_set import update_state
from annotator.assignment.planning import LEFT_ALONE, Effect, Situation, plan_assignment
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import WANTS_TWO, Document, Project, Status
from annotator.errors import UserError
from annotator.wording import count

_DONE = {
    Effect.ASSIGNED: "Assigned {} to {}",
    Effect.REASSIGNED: "Reassigned {} to {}",
    Effect.SECOND_READING: "Assigned {} to {} for a further reading",
    Effect.TAKEN_BACK: "Took back {}",
    Effect.CANCELLED: "Cancelled the second reading of {}",
}


def assign(
    *,
    project: Project,
    documents: Sequence[int],
    users: Collection[int],
    by: User,
    cancel_second_readings: bool = False,
    preview: bool = False,
) -> Counter[Effect]:
    """Assign each document to all of them, or with no users take it back, and count the effects."""
    members = project.memberships.filter(user__in=users, user__is_active=True)
    names = list(members.order_by("user__username").values_list("user__username", flat=True))
    if len(names) < len(set(users)):
        raise UserError("Documents can be assigned only to the project's active members.")
    if preview:
        listed = project.documents.filter(pk__in=documents).only("state", "is_doubled", "project")
        plans = (
            plan_assignment(x, users, cancel=cancel_second_readings)
            for x in _situations(list(listed))
        )
        return Counter(plan.effect for plan in plans)
    effects = Counter[Effect]()
    try:
        for pk in documents:
            with suppress(Http404):  # it has just been deleted
                effects[_assign(project, pk, users, cancel=cancel_second_readings)] += 1
    finally:
        _note(project, by, effects, " and ".join(names))
    return effects


def set_double_share(*, project: Project, percent: int, by: User) -> None:
    """Documents that leave the share lose their second reading, unless it is assigned or begun."""
    before, project.double_percent = project.double_percent, percent
    project.save(update_fields=["double_percent"])
    record(Action.CONFIGURED, by, project, f"Chose to have {percent}% annotated twice")
    assigned = Lease.objects.filter(document=OuterRef("pk"), hold=Hold.ASSIGNED)
    waiting = project.documents.filter(WANTS_TWO, ~Exists(assigned), status=Status.OPEN)
    leaving = [
        x.pk
        for x in waiting.only("text_hash", "project")
        if is_in_share(x, before) and not is_in_share(x, percent)
    ]
    assign(project=project, documents=leaving, users=(), by=by, cancel_second_readings=True)


def release_all(user: User, project: Project | None = None) -> None:
    """Put the documents that they hold back into the queue, with any promised second reading."""
    held = Lease.objects.filter(user=user)
    held = held.filter(document__project=project) if project else held
    begun = Exists(AnnotationSet.objects.filter(document=OuterRef("document")))
    rows = held.filter(begun).order_by("document").values_list("document__project", "document")
    with transaction.atomic():
        # An edit locks its document before its lease, and so must this.
        locked = [lock_document(Project.objects.get(pk=own), pk) for own, pk in list(rows)]
        held.delete()
        for document in locked:  # the others may have waited only for them
            update_state(document)


@transaction.atomic
def _assign(project: Project, document_id: int, users: Collection[int], *, cancel: bool) -> Effect:
    document = lock_document(project, document_id)
    [now] = _situations([document])
    effect, assigned, is_doubled = plan_assignment(now, users, cancel=cancel)
    if effect in LEFT_ALONE:
        return effect
    released = now.assigned - assigned
    document.leases.filter(user__in=released | assigned).delete()
    if assigned:
        document.leases.filter(hold=Hold.AHEAD).delete()
    Lease.objects.bulk_create(
        Lease(document=document, user_id=x, hold=Hold.ASSIGNED) for x in assigned
    )
    for user_id in released & now.at_work:  # what they have begun stays theirs
        hold_begun(document, user_id)
    document.is_doubled = is_doubled or (bool(assigned) and is_due_twice(document))
    document.save(update_fields=["is_doubled"])
    update_state(document)
    return effect


def _situations(documents: Sequence[Document]) -> list[Situation]:
    finished: dict[int, set[int | str | None]] = defaultdict(set)
    at_work: dict[int, set[int]] = defaultdict(set)
    present = Membership.objects.filter(
        project=OuterRef("document__project"), user=OuterRef("annotator"), user__is_active=True
    )
    readings = AnnotationSet.objects.filter(document__in=documents).exclude(kind=SetKind.REVIEW)
    columns = readings.values_list("document", "annotator", "reader", "status", Exists(present))
    for pk, user, reader, status, is_present in columns:
        if status != Status.OPEN:
            finished[pk].add(reader or user)
        elif is_present:
            at_work[pk].add(user)
    assigned: dict[int, set[int]] = defaultdict(set)
    leases = live_leases().filter(document__in=documents)
    for pk, user, hold in leases.values_list("document", "user", "hold"):
        if hold == Hold.OPEN:
            at_work[pk].add(user)
        if hold == Hold.ASSIGNED:
            assigned[pk].add(user)
    return [
        Situation(x.state, x.is_doubled, finished[x.pk], at_work[x.pk], assigned[x.pk])
        for x in documents
    ]


def _note(project: Project, by: User, effects: Counter[Effect], names: str) -> None:
    said = [_DONE[x].format(count(effects[x], "document"), names) for x in _DONE if effects[x]]
    if said and (left := sum(effects[effect] for effect in LEFT_ALONE)):
        said.append(f"left {count(left, 'document')} alone")
    if said:
        record(Action.CONFIGURED, by, project, "; ".join(said))
