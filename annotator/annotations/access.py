"""Which annotation set a person gets on a document, and which others they may see.

An annotator sees their own, and what was loaded as unfinished and nobody's. A reviewer also sees
finished work and what people who have left did not finish, except on a document that they hold to
read. A reader whom a loaded file names counts as a colleague who has left.
"""

from collections.abc import Sequence

from django.db.models import Q

from annotator.accounts.models import Membership, Role, User
from annotator.annotations.double_annotation import is_due_twice
from annotator.annotations.leases import live_leases
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.annotations.selectors import sets_of
from annotator.corpus.models import Document, DocumentState, Project, Status

OWN = "own"


def set_for(document: Document, user: User, wanted: str = "") -> AnnotationSet:
    return resolve_annotation_set(sets_of(document), document, user, wanted)


def resolve_annotation_set(
    sets: Sequence[AnnotationSet], document: Document, user: User, wanted: str = ""
) -> AnnotationSet:
    """Return the set that the editor shows: for a reviewer finished work, and else their own.

    That may be a new one, which is not saved yet. `wanted` is the name of a set that they were
    shown before, which they keep if they still may.
    """
    own = own_set(sets, user)
    if wanted != OWN and (shown := _to_review(sets, document, user, own, wanted)):
        return shown
    if own:
        return own
    loaded = set_of_kind(sets, SetKind.LOADED)
    if (
        loaded
        and is_nobodys_yet(loaded)
        and loaded.is_reference
        and may_review(user, document.project)
    ):
        return loaded
    start = loaded if loaded and loaded.status != Status.ACCEPTED else None  # else it is a reading
    return AnnotationSet(
        document=document,
        kind=SetKind.OWN,
        skip_reason="",
        is_reference=document.state == DocumentState.UNREAD and not is_due_twice(document),
        copied_from=start.pk if start else None,
        revision=start.revision if start else 0,
        next_number=start.next_number if start else document.first_free_number,
    )


def own_set(sets: Sequence[AnnotationSet], user: User) -> AnnotationSet | None:
    return next((x for x in sets if x.kind == SetKind.OWN and x.annotator_id == user.pk), None)


def set_of_kind(sets: Sequence[AnnotationSet], kind: SetKind) -> AnnotationSet | None:
    """Return the reviewers' set, or the loaded one that is no named reader's."""
    return next((x for x in sets if x.kind == kind and not x.reader), None)


def is_nobodys_yet(work: AnnotationSet) -> bool:
    """Whether it was loaded as finished work, which the first reviewer to edit it makes theirs."""
    is_compared = work.document.is_doubled or work.document.state == DocumentState.DISPUTED
    is_nobodys = work.kind == SetKind.LOADED and not work.reader
    return is_nobodys and work.status != Status.OPEN and not is_compared


def is_own(work: AnnotationSet, user: User) -> bool:
    """Whether it is their own reading, or will be once they edit it."""
    is_theirs = work.kind == SetKind.OWN and work.annotator_id in (None, user.pk)
    return is_theirs or is_nobodys_yet(work)


def name_of(work: AnnotationSet, user: User) -> str:
    """The name by which a page stays with this set, also when a reviewer's edit copies it."""
    if is_own(work, user):
        return OWN
    return str((work.kind == SetKind.REVIEW and work.copied_from) or work.pk)


def may_review(user: User, project: Project) -> bool:
    return project.memberships.filter(user=user).exclude(role=Role.ANNOTATOR).exists()


def is_to_read(document: Document, user: User) -> bool:
    """Whether they hold the document for a reading of their own, which must stay blind."""
    return live_leases().filter(document=document, user=user).exists()


def has_left(work: AnnotationSet) -> bool:
    """Whether its annotator has been deactivated, taken out of the project, or never in it."""
    if work.reader:
        return True
    present = Membership.objects.filter(project=work.document.project_id, user__is_active=True)
    return work.kind == SetKind.OWN and not present.filter(user=work.annotator_id).exists()


def abandoned(sets: Sequence[AnnotationSet]) -> list[AnnotationSet]:
    """The unfinished sets of people who have left, unless they have been handed on."""
    copied = {x.copied_from for x in sets}
    return [x for x in sets if x.pk not in copied and _is_left_open(x)]


def _is_left_open(work: AnnotationSet) -> bool:
    return work.status == Status.OPEN and has_left(work)


def visible_sets(user: User, role: Role, path: str = "annotation_set__") -> Q:
    """The condition on rows, whose set is at `path`, that a member may know of in lists."""

    def having(**conditions: object) -> Q:
        return Q(**{f"{path}{name}": value for name, value in conditions.items()})

    anyones = having(kind=SetKind.OWN, annotator=user) | having(
        kind=SetKind.LOADED, reader="", status=Status.OPEN
    )
    if role == Role.ANNOTATOR:
        return anyones
    to_read = live_leases().filter(user=user, document__is_doubled=True)
    return anyones | ~having(document__in=to_read.values("document"))


def _to_review(
    sets: Sequence[AnnotationSet],
    document: Document,
    user: User,
    own: AnnotationSet | None,
    wanted: str,
) -> AnnotationSet | None:
    if (document.state == DocumentState.UNREAD and not wanted) or all(x == own for x in sets):
        return None
    review = set_of_kind(sets, SetKind.REVIEW)
    finished = [x for x in sets if x != own and x.status != Status.OPEN and not is_nobodys_yet(x)]
    shown = None
    if review and (not own or (own.is_reviewed and own.status != Status.OPEN)):
        shown = review
    elif finished and not own and not review:
        first = min(finished, key=lambda x: (not x.is_reference, x.status != Status.ACCEPTED, x.pk))
        if first.is_reference or _has_its_readers(document):
            shown = first
    if wanted:
        named = [x for x in sets if x != own and name_of(x, user) == wanted]
        shown = review if review in named else next((x for x in named if _is_left_open(x)), shown)
    if shown and may_review(user, document.project) and not is_to_read(document, user):
        return shown
    return None


def _has_its_readers(document: Document) -> bool:
    """Whether it needs no further reader, so that a reviewer who opens it has come to look."""
    if document.state == DocumentState.AWAITING_SECOND:
        return live_leases().filter(document=document).exists()
    return document.state != DocumentState.IN_PROGRESS
