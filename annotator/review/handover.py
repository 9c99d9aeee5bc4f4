"""Handing on the unfinished work of someone who has left."""

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.access import abandoned, is_to_read, own_set
from annotator.annotations.authors import author_of
from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet, Hold, SetKind
from annotator.annotations.reference_set import update_state
from annotator.annotations.selectors import sets_of
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import DocumentState, Project, Status
from annotator.editing.new_sets import save_copy
from annotator.errors import ConflictError, UserError


@transaction.atomic
def hand_on(*, project: Project, document_id: int, work: str, to: int, by: User) -> None:
    """Give a member a copy of it as their own, and assign it to them. The original stays."""
    document = lock_document(project, document_id)
    sets = sets_of(document)
    source = next((x for x in abandoned(sets) if str(x.pk) == work), None)
    if source is None or (is_to_read(document, by) and by.pk != to):
        raise ConflictError("That is no unfinished work of someone who has left.")
    member = project.memberships.filter(user=to, user__is_active=True).first()
    if member is None:
        raise UserError("Work can be handed on only to the project's active members.")
    if own_set(sets, member.user):
        raise UserError(f"{member.user} has their own work on this document already.")
    same = ("document", "revision", "next_number", "is_aided")
    copy = AnnotationSet(
        kind=SetKind.OWN,
        annotator=member.user,
        copied_from=source.pk,
        skip_reason="",
        **{name: getattr(source, name) for name in same},
    )
    save_copy(copy, source)
    document.leases.update_or_create(
        user=member.user, defaults={"hold": Hold.ASSIGNED, "until": None}
    )
    if document.status != Status.OPEN or document.state == DocumentState.DISPUTED:
        document.is_doubled = True  # it is finished, so this becomes a further reading
        document.save(update_fields=["is_doubled"])
    update_state(document)
    record(
        Action.CONFIGURED, by, document, f"Handed {author_of(source)}’s work on to {member.user}"
    )
