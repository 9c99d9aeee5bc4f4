"""One-time links, for a new account or a new password."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotator.accounts import throttling
from annotator.accounts.models import Invitation, Role, User, digest_of
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.errors import ConflictError, UserError
from annotator.team.members import set_role

_INVITATION, _RESET = timedelta(days=7), timedelta(days=1)


def pending_invitations() -> QuerySet[Invitation]:
    """A link is only as good as the administrator who made it."""
    return Invitation.objects.filter(
        expires_at__gt=timezone.now(), created_by__is_active=True, created_by__is_superuser=True
    )


def invitation_for(token: str) -> Invitation | None:
    return pending_invitations().filter(digest=digest_of(token)).first()


def invite(
    *, by: User, note: str = "", project: Project | None = None, role: str = Role.ANNOTATOR
) -> str:
    """The link's path. It is not stored, and so can't be shown again."""
    record(Action.ACCESS, by, project, f"Invited {note or 'someone'}")
    return _link(Invitation(created_by=by, note=note, project=project, role=role), _INVITATION)


def check_may_have_password(user: User) -> None:
    if user.identity or not user.is_active:
        why = "logs in through single sign-on" if user.identity else "is deactivated"
        raise UserError(f"{user.username} {why}, and so can't be given a password.")


def reset_password(*, by: User, user: User) -> str:
    """The old password works until the link is used."""
    check_may_have_password(user)
    Invitation.objects.filter(user=user).delete()
    record(Action.ACCESS, by, detail=f"Made a link for a new password of {user.username}")
    return _link(Invitation(created_by=by, user=user, note=user.username), _RESET)


def _link(invitation: Invitation, lasting: timedelta) -> str:
    token = secrets.token_urlsafe(32)
    invitation.digest, invitation.expires_at = digest_of(token), timezone.now() + lasting
    invitation.save()
    return f"{settings.SUTURE_URL}{reverse('join', args=[token])}"


def use_invitation(*, invitation: Invitation, user: User) -> None:
    """`user` has the new password, and is not saved yet. Their logins and tokens end."""
    try:
        with transaction.atomic():
            if not pending_invitations().filter(pk=invitation.pk).delete()[0]:
                raise ConflictError("This link has just been used.")
            user.save(update_fields=["password"] if user.pk else None)
            user.tokens.all().delete()
            throttling.forgive(user.username)
            what = "Set a new password" if invitation.user_id else "Accepted an invitation"
            record(Action.ACCESS, user, detail=f"{what} by {invitation.created_by.username}’s link")
            if invitation.project:
                role = Role(invitation.role)
                set_role(project=invitation.project, user=user, role=role, by=invitation.created_by)
    except IntegrityError as error:
        raise ConflictError("Someone has just taken that username.") from error
