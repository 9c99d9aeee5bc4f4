"""Making and finding projects."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import IntegrityError, transaction

from annotator.accounts.models import Membership, User
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.errors import ConflictError, UserError
from annotator.projects.labels import add_labels
from annotator.projects.templates import apply_template, copy_scheme

_LONGEST_NAME = 100


def create_project(
    *,
    name: str,
    labels: Sequence[str] = (),
    template: str = "blank",
    like: Project | None = None,
    creator: User | None = None,
    is_demo: bool = False,
) -> Project:
    """Its scheme is that of the project that it is `like`, or else a template's, with `labels`."""
    name = _checked(name)
    try:
        with transaction.atomic():
            project = Project.objects.create(name=name, is_demo=is_demo)
            # A project belongs to whoever made it; one made by a command, to the administrators.
            users = [creator] if creator else User.objects.filter(is_superuser=True, is_active=True)
            Membership.objects.bulk_create(Membership(project=project, user=x) for x in users)
            if like:
                copy_scheme(like, project)
            else:
                apply_template(project, template)
            add_labels(project=project, names=labels)
            record(Action.CONFIGURED, creator, project, "Created the project")
    except IntegrityError as error:
        raise ConflictError(f"There is already a project named “{name}”.") from error
    return project


def rename_project(*, project: Project, name: str, user: User) -> None:
    if (name := _checked(name)) == project.name:
        return
    try:
        with transaction.atomic():
            Project.objects.filter(pk=project.pk).update(name=name)
    except IntegrityError as error:
        raise ConflictError(f"There is already a project named “{name}”.") from error
    former, project.name = project.name, name
    record(Action.CONFIGURED, user, project, f"Renamed the project “{former}” to “{name}”")


def _checked(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.replace("\xa0", " ").isprintable():
        raise UserError(f"A project's name has 1 to {_LONGEST_NAME} printable characters.")
    return name


def find_project(name: str) -> Project:
    """For commands, which act for whoever may read the data folder."""
    if project := Project.objects.filter(name=name.strip()).first():
        return project
    known = ", ".join(Project.objects.order_by("name").values_list("name", flat=True))
    advice = f"The projects are: {known}." if known else "`suture load` makes one."
    raise UserError(f"There is no project named “{name}”. {advice}")


def find_or_create_project(name: str) -> Project:
    if not Project.objects.filter(name=name.strip()).exists():
        with suppress(ConflictError):  # another command has just made it
            create_project(name=name)
    return find_project(name)
