"""Making one reference of several people's work."""

import hashlib
import uuid
from collections.abc import Sequence
from itertools import count

from django.db import transaction
from django.db.models import Min

from annotator.accounts.models import User
from annotator.annotations.access import is_to_read, set_of_kind
from annotator.annotations.authors import IS_PERSONAL, author_of
from annotator.annotations.background import background_of
from annotator.annotations.content import Content, content_of, operations_between
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.disputes import compare_sides, sides_among
from annotator.annotations.findings import Finding, spans_of
from annotator.annotations.leases import live_leases
from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet, Decision, SetKind
from annotator.annotations.reference_set import update_state
from annotator.annotations.rejections import Rejection
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, DocumentState, Project, Status
from annotator.editing.new_sets import copy_for_review, copy_rows, mark_reviewed
from annotator.editing.services import write
from annotator.errors import ConflictError
from annotator.review.merging import merged
from annotator.review.outcome import Choices, Outcome, check_choices, outcome_of

_KEYS = "123456789ABCDEGHIJKLMNOPQSTUVWXYZ"  # of people
_SHARED = {
    SetKind.LOADED.value: ("The loaded file", "F"),
    SetKind.REVIEW.value: ("The reference so far", "R"),
}


def sets_to_adjudicate(document: Document, reviewer: User) -> list[AnnotationSet]:
    """Return all of a document's sets, unless the reviewer has yet to read it blind."""
    if is_to_read(document, reviewer):
        raise ConflictError("Finish or skip your own work on this document first.")
    sets = list(document.annotation_sets.select_related("annotator"))
    if not sides_among(sets):
        raise ConflictError("Nobody has accepted this document yet.")
    is_awaited = document.state == DocumentState.AWAITING_SECOND and document.status == Status.OPEN
    if is_awaited and not live_leases().filter(document=document).exists():  # it may come to them
        raise ConflictError("This document still waits for its second reader.")
    return sets


def name_of(side: AnnotationSet) -> str:
    return author_of(side) if _person_of(side) else _SHARED[side.kind][0]


def _person_of(side: AnnotationSet) -> int | str | None:
    """An account's id, a loaded reader's name, or None for a set that is no one person's."""
    return side.annotator_id if side.kind == SetKind.OWN else side.reader or None


def keys_of(project: Project, sides: Sequence[AnnotationSet]) -> list[str]:
    """The key that chooses each side. A person has the same one on every document."""
    twice = AnnotationSet.objects.filter(
        IS_PERSONAL, document__project=project, document__is_doubled=True
    )
    firsts = twice.values_list("annotator", "reader").annotate(first=Min("id")).order_by("first")
    members = project.memberships.order_by("id").values_list("user", flat=True)
    own = [person for side in sides if (person := _person_of(side))]
    people = list(dict.fromkeys([*(pk or reader for pk, reader, _ in firsts), *members, *own]))
    if any(people.index(person) >= len(_KEYS) for person in own):
        people = own
    keys = dict(zip(people, _KEYS, strict=False))
    return [keys.get(who, "") if (who := _person_of(x)) else _SHARED[x.kind][1] for x in sides]


def basis_of(sets: Sequence[AnnotationSet]) -> str:
    """A digest of all that a reviewer's choices rest on."""
    document = sets[0].document
    project = document.project
    # Their names order the differences.
    types = (project.labels.all(), project.relation_types.all(), project.field_types.all())
    names = [list(some.values_list("id", "name")) for some in types]
    finished = [x for x in sets if x.status != Status.OPEN or x.kind == SetKind.REVIEW]
    state = sorted((x.pk, x.revision) for x in finished), names, background_of(document)[1:]
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:16]


def sets_as_seen(document: Document, reviewer: User, basis: str) -> list[AnnotationSet]:
    sets = sets_to_adjudicate(document, reviewer)
    if basis != basis_of(sets):
        raise ConflictError("This work has been changed meanwhile. Look at it again.")
    return sets


@transaction.atomic
def adjudicate(
    *,
    project: Project,
    document_id: int,
    user: User,
    basis: str,
    choices: Choices,
    skip: str | None = None,
) -> None:
    """`choices` has, for each difference, the sides that are kept. Or else `skip` is the
    reason for skipping the document."""
    document = lock_document(project, document_id)
    sets = sets_as_seen(document, user, basis)
    sides = sides_among(sets)
    kept = _chosen(document, sides, choices) if skip is None else None
    work = set_of_kind(sets, SetKind.REVIEW) or copy_for_review(sides[0], sets, user)
    # Beyond every set's, so that no edit which was made on another can pass for one on this.
    work.revision = max(x.revision for x in sets)
    work.annotator, work.is_aided = user, any(side.is_aided for side in sides)
    now = content_of(work)
    operations = [] if kept is None else operations_between(now, _with_ids(kept, work, now, sets))
    ending = {"status": "accepted"} if skip is None else {"status": "skipped", "reason": skip}
    work.status = Status.OPEN  # choosing among the sides is no late change to one of them
    write(work, user, uuid.uuid4(), [*operations, {"kind": "set_status", **ending}])
    _take_decisions(sides, work)
    # Choosing among the sides looks for no type that they did not.
    work.looked_for = sorted({mark for side in sides for mark in side.looked_for})
    rejections = (Rejection.stored(x) for one in (work, *sides) for x in one.rejected_details)
    work.rejected_details = list(dict.fromkeys(rejections))
    work.save(update_fields=["looked_for", "rejected_details"])
    mark_reviewed(sets)
    update_state(document, sets if work in sets else [*sets, work])
    record(Action.ADJUDICATED, user, document)


def _chosen(document: Document, sides: Sequence[AnnotationSet], choices: Choices) -> Outcome:
    dispute = compare_sides(document, sides)
    check_choices(dispute, choices)
    return outcome_of(dispute, choices)


def _with_ids(
    kept: Outcome, work: AnnotationSet, now: Content, sets: Sequence[AnnotationSet]
) -> Content:
    """A mention keeps the id that it has here, or else the one that the loaded file gave it."""
    document = work.document
    spans = reversed(spans_of(document.text, now).items())
    here = {span: id_ for id_, span in spans if span in kept.findings}
    ids = (finding.mention.id for same in kept.findings.values() for finding in same)
    loaded = {id_ for id_ in ids if _is_loaded(id_, document)}
    free, numbers = loaded - set(here.values()), count(work.next_number)

    def id_for(same: list[Finding]) -> str:
        own = (finding.mention.id for finding in same if finding.mention.id in free)
        id_ = here.get(same[0].span) or next(own, None) or f"T{next(numbers)}"
        free.discard(id_)
        return id_

    everyones = [x for own in details_by_set(x.pk for x in sets).values() for x in own]
    return merged(kept, now, everyones, id_for)


def _is_loaded(id_: str, document: Document) -> bool:
    number = id_[1:]
    is_numbered = number.isascii() and number.isdigit() and number[0] != "0" and len(number) < 9
    return not is_numbered or int(number) < document.first_free_number


def _take_decisions(sides: Sequence[AnnotationSet], work: AnnotationSet) -> None:
    """Copy the sides' decisions, so that no decided suggestion comes back when it is reopened."""
    rows = Decision.objects.filter(annotation_set__in=[work, *sides])
    first: dict[object, tuple[int, bool]] = {}
    for row in sorted(rows, key=lambda row: row.annotation_set_id != work.pk):
        first.setdefault(
            (row.label_id, str(row.fragments)), (row.pk, row.annotation_set_id != work.pk)
        )
    copy_rows(rows.filter(pk__in=[pk for pk, is_new in first.values() if is_new]), work)
