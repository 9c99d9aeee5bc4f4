"""Which set a bulk change writes to on a document, or why it leaves the document alone.

It changes the reference, and never a reading that is a colleague's or one of several. For those it
makes the reviewers' copy. A document that nobody has begun gets it in its loaded set, from which
every reader starts.
"""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.accounts.models import User
from annotator.annotations.access import is_to_read, own_set
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.corpus.models import Document, DocumentState, Status
from annotator.editing.new_sets import copy_for_review, log_beginning

_DISPUTED = "It waits to be adjudicated."


class Target(NamedTuple):
    work: AnnotationSet | None = None  # as it is now. It may not be saved yet.
    needs_a_copy: bool = False
    obstacle: str = ""  # why there is none


def target_among(
    sets: Sequence[AnnotationSet], document: Document, user: User, *, may_review: bool
) -> Target:
    reference = next((x for x in sets if x.is_reference), None)
    if document.state == DocumentState.UNREAD:
        number = document.first_free_number
        new = AnnotationSet(
            document=document, kind=SetKind.LOADED, is_reference=True, next_number=number
        )
        return Target(reference or new)
    has_rivals = document.is_doubled or document.state == DocumentState.DISPUTED
    if reference and reference == own_set(sets, user) and not has_rivals:
        return Target(reference)
    if document.state == DocumentState.IN_PROGRESS and not document.is_doubled:
        return Target(obstacle=f"{reference and reference.annotator} has not finished it.")
    if not reference or (reference.status == Status.OPEN and reference.kind != SetKind.REVIEW):
        is_disputed = document.state == DocumentState.DISPUTED
        return Target(obstacle=_DISPUTED if is_disputed else "It is being read twice.")
    if not may_review:
        return Target(obstacle="It is finished, and only a reviewer can change it.")
    if is_to_read(document, user):
        return Target(obstacle="You have yet to finish your own reading of it.")
    is_nobodys = reference.kind == SetKind.LOADED and not reference.reader
    if reference.kind == SetKind.REVIEW or (is_nobodys and not has_rivals):
        return Target(reference)
    if document.state == DocumentState.DISPUTED:
        return Target(obstacle=_DISPUTED)
    return Target(reference, needs_a_copy=True)


def made_editable(target: Target, sets: Sequence[AnnotationSet], user: User) -> AnnotationSet:
    work = target.work
    assert work
    if target.needs_a_copy:
        return copy_for_review(work, sets, user)
    if not work.pk:
        work.skip_reason = ""
        work.save()
    elif work.kind == SetKind.LOADED:
        log_beginning(work)
    elif work.kind == SetKind.REVIEW:
        work.annotator = user
    return work
