"""Making one reference of several people's work."""

import hashlib
import uuid
from collections.abc import Sequence
from itertools import count

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations.content import Content, content_of, contents_of, operations_between
from annotator.annotations.differences import Finding, compare, findings_of, merged
from annotator.annotations.leases import live_leases
from annotator.annotations.models import AnnotationSet, Decision, Hold
from annotator.annotations.reference_set import sides_among, update_reference
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Document, Project, Status
from annotator.editing.new_sets import begin, copy_for_review, copy_rows
from annotator.editing.services import locked, write
from annotator.errors import ConflictError, UserError
from annotator.formats.brat.lines import parse


def sides_for(document: Document, reviewer: User) -> list[AnnotationSet]:
    """Not for someone who has yet to finish their own, blind."""
    sets = list(document.annotation_sets.select_related("annotator"))
    own = [x for x in sets if x.annotator == reviewer and not x.reviewed_at]
    held = live_leases().filter(document=document, user=reviewer)
    is_begun = any(x.status == Status.OPEN for x in own)
    is_second = document.is_doubled and document.status == Status.OPEN and not document.is_disputed
    if held.filter(hold=Hold.ASSIGNED).exists() or (
        (is_begun or is_second) and held.exclude(hold=Hold.DONE).exists()
    ):
        raise ConflictError("Finish or skip your own work on this document first.")
    if not (sides := sides_among(sets)):
        raise ConflictError("Nobody has accepted this document yet.")
    return sides


def name_of(side: AnnotationSet) -> str:
    if side.reviewed_at:
        return "The reference so far"
    return side.annotator.username if side.annotator else "The loaded file"


def basis_of(sides: Sequence[AnnotationSet]) -> str:
    labels = sides[0].document.project.labels.values_list("id", "name")  # they order differences
    state = [(side.pk, side.revision) for side in sides], list(labels)
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:16]


@transaction.atomic
def adjudicate(
    *, project: Project, document_id: int, user: User, basis: str, choices: Sequence[Sequence[int]]
) -> None:
    """`choices` has, for each difference, the sides whose mentions are kept."""
    document = locked(project, document_id)
    sides = sides_for(document, user)
    if basis != basis_of(sides):
        raise ConflictError("This work has been changed meanwhile. Look at it again.")
    agreed, differences = compare(document.text, contents_of(sides))
    if len(choices) != len(differences) or any(x >= len(sides) for some in choices for x in some):
        raise UserError(f"Choose among {len(sides)} sides for {len(differences)} differences.")
    kept = [finding for same in agreed for finding in same[::-1]]
    kept += [
        x for one, some in zip(differences, choices, strict=True) for n in some for x in one[n]
    ]
    work = sides[-1] if sides[-1].reviewed_at else copy_for_review(sides[0], user)
    begin(work)
    # Beyond every set's, so that no edit which was made on another can pass for one on this.
    work.revision = document.annotation_sets.aggregate(last=Max("revision"))["last"]
    work.annotator, work.is_aided = user, any(side.is_aided for side in sides)
    work.reviewed_at = max(timezone.now(), *(side.changed_at for side in sides))
    now = content_of(work)
    operations = operations_between(now, _with_ids(kept, work, now))
    work.status = Status.OPEN  # choosing among the sides is no late change to one of them
    accepting = {"kind": "set_status", "status": "accepted"}
    write(work, user, uuid.uuid4(), [*operations, accepting], sides)
    _take_decisions(sides, work)
    update_reference(document)
    record(Action.ADJUDICATED, user, document)


def _with_ids(kept: list[Finding], work: AnnotationSet, now: Content) -> Content:
    """A mention keeps the id that it has here, or has in the loaded file, whose lines name it."""
    document, spans = work.document, {finding.span for finding in kept}
    here = {x.span: x.mention.id for x in findings_of(document.text, now) if x.span in spans}
    free = {x.id for x in parse(document.ann, document.name) if x.kind == "T"} - set(here.values())
    numbers = count(work.next_number)

    def id_for(same: list[Finding]) -> str:
        loaded = (finding.mention.id for finding in same if finding.mention.id in free)
        id_ = here.get(same[0].span) or next(loaded, None) or f"T{next(numbers)}"
        free.discard(id_)
        return id_

    return merged(kept, id_for)


def _take_decisions(sides: Sequence[AnnotationSet], work: AnnotationSet) -> None:
    """So that no suggestion which someone has decided comes back when it is reopened."""
    rows = Decision.objects.filter(annotation_set__in=[work, *sides])
    first: dict[object, tuple[int, bool]] = {}
    for row in sorted(rows, key=lambda row: row.annotation_set_id != work.pk):
        first.setdefault(
            (row.label_id, str(row.fragments)), (row.pk, row.annotation_set_id != work.pk)
        )
    copy_rows(rows.filter(pk__in=[pk for pk, is_new in first.values() if is_new]), work)
