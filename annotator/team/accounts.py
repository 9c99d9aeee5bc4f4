"""What an administrator changes in an account."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from annotator.accounts.models import Invitation, Role, User
from annotator.accounts.sessions import SHUT_OUT, SessionStore
from annotator.assignment.services import release_all
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.errors import ConflictError, UserError
from annotator.team.members import is_last_manager, set_role
from annotator.wording import count


@transaction.atomic
def change_account(
    *,
    by: User,
    user: User,
    is_active: bool | None = None,
    is_administrator: bool | None = None,
    successor: User | None = None,
) -> None:
    """A `successor` takes over the projects that a deactivation would leave without a manager."""
    # Locked together, so that two administrators can't remove each other.
    both = User.objects.filter(pk__in=[by.pk, user.pk]).order_by("pk")
    now = {one.pk: one for one in both.select_for_update(no_key=True)}
    if user == by or not (now[by.pk].is_active and now[by.pk].is_superuser):
        raise UserError("Another administrator has to change your own account.")
    user = now[user.pk]
    if is_active is False:
        _hand_over_projects(user, successor, by)
    if is_administrator not in (None, user.is_superuser):
        user.is_superuser = not user.is_superuser
        what = "an administrator" if user.is_superuser else "an ordinary account"
        record(Action.ACCESS, by, detail=f"Made {user.username} {what}")
    if is_active not in (None, user.is_active):
        user.is_active = not user.is_active
        what = "Activated" if user.is_active else "Deactivated"
        for project in Project.objects.of(user) or [None]:
            record(Action.ACCESS, by, project, f"{what} {user.username}")
    user.save(update_fields=["is_active", "is_superuser"])
    if not user.is_active:
        user.tokens.all().delete()
        Invitation.objects.filter(user=user).delete()
        release_all(user)
        _end_logins(user)


def _hand_over_projects(user: User, successor: User | None, by: User) -> None:
    managed = Project.objects.filter(memberships__user=user, memberships__role=Role.MANAGER)
    orphans = [project for project in managed.order_by("id") if is_last_manager(project, user)]
    if orphans and successor in (None, user):
        raise ConflictError(
            f"{user.username} is the only manager of {count(len(orphans), 'project')}. "
            "Choose who takes over."
        )
    for project in orphans:
        assert successor
        set_role(project=project, user=successor, role=Role.MANAGER, by=by)


def _end_logins(user: User) -> None:
    """Each keeps only the reason, so that their open pages can tell them."""
    logins = Session.objects.filter(expire_date__gt=timezone.now())
    own = [x.pk for x in logins if x.get_decoded().get(SESSION_KEY) == str(user.pk)]
    logins.filter(pk__in=own).update(session_data=SessionStore().encode({SHUT_OUT: True}))
