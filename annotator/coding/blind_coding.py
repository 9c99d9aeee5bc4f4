"""The codes that must not inform a person who is reading the same document."""

from django.db.models import Q

from annotator.accounts.models import User
from annotator.annotations.access import set_for
from annotator.annotations.leases import live_leases
from annotator.corpus.models import Project, Status


def hidden_from(user: User, project: Project, document_id: int | None = None) -> Q:
    """The condition on codings that are colleagues' on a document which this person is reading.

    Without a document's id, that is any which they hold.
    """
    held = live_leases().filter(user=user, document__project=project).values("document")
    is_reading = Q(annotation_set__document__in=held)
    if document_id and (document := project.documents.filter(pk=document_id).first()):
        if set_for(document, user).is_reference:
            return Q()
        is_reading = Q(annotation_set__document=document)
    is_anothers = ~Q(annotation_set__annotator=user) & ~Q(annotation_set__status=Status.OPEN)
    return is_reading & is_anothers
