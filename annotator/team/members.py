"""Who is in a project, and as what."""

from django.db import transaction

from annotator.accounts.models import Role, User
from annotator.assignment.services import release_all
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.errors import UserError


def is_last_manager(project: Project, user: User) -> bool:
    """Call it in a transaction, until whose end that stays so."""
    project.lock()
    managers = project.memberships.filter(role=Role.MANAGER, user__is_active=True)
    return list(managers.values_list("user", flat=True)) == [user.pk]


@transaction.atomic
def set_role(*, project: Project, user: User, role: Role | None, by: User | None) -> None:
    """With no role, they leave the project. Their work stays."""
    project.lock()
    if role != Role.MANAGER and is_last_manager(project, user):
        raise UserError(f"{user.username} is the only manager. Make another one first.")
    if role:
        project.memberships.update_or_create(user=user, defaults={"role": role})
    else:
        project.memberships.filter(user=user).delete()
        release_all(user, project)
    what = f"Made {user.username} {role}" if role else f"Removed {user.username}"
    record(Action.ACCESS, by, project, what)
