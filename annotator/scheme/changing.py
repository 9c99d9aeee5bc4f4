"""What every change of a type begins with."""

from collections.abc import Sequence
from typing import TypeVar

from annotator.accounts.models import User
from annotator.annotations.locks import lock_all_work
from annotator.annotations.models import Attribute
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import AttributeType, FieldType, Origin, Project, RelationType
from annotator.errors import UserError
from annotator.projects.labels import refresh
from annotator.projects.naming import give_name, rename, typed_name
from annotator.projects.scheme import offered_attribute_types

Type = TypeVar("Type", AttributeType, RelationType, FieldType)
MOST_TYPES = 1_000  # of one kind in a project; and the values or roles of one type
_NOUNS = {AttributeType: "attribute", RelationType: "relation", FieldType: "field"}


def begin(type_: Type, into: Type | None = None) -> Project:
    """Lock everyone's work, and read these types afresh."""
    project = type_.project
    lock_all_work(project)
    if isinstance(type_, AttributeType):
        keep_offered_attributes(project)
    refresh(*(x for x in (type_, into) if x and x.pk))
    if type_ == into:
        raise UserError(f"Choose another {_NOUNS[type(type_)]} to merge it into.")
    return project


def name_type(type_: Type, typed: str) -> None:
    """Name a new type, or rename one. The caller saves it."""
    others = list(type(type_).objects.filter(project=type_.project).exclude(pk=type_.pk or 0))
    if not type_.pk:
        check_room(others, f"{_NOUNS[type(type_)]}s")
    for changed in (rename if type_.pk else give_name)(type_, typed_name(typed), others):
        changed.save()


def check_room(others: Sequence[object], what: str) -> None:
    if len(others) >= MOST_TYPES:
        raise UserError(f"There can be at most {MOST_TYPES:,} {what}.")


def called(type_: AttributeType | RelationType | FieldType) -> str:
    return f"the {_NOUNS[type(type_)]} “{type_.name}”"


def note(project: Project, user: User | None, text: str) -> None:
    record(Action.CONFIGURED, user, project, text)


def keep_offered_attributes(project: Project) -> None:
    """What a manager sees stays as it is: the usual types, and the keys that were filled in."""
    offered = offered_attribute_types(project)
    for type_ in offered:
        type_.origin = Origin.DECLARED if type_.origin == Origin.USUAL else type_.origin
    AttributeType.objects.bulk_update(offered, ["origin", "options"])
    for hidden in project.attribute_types.filter(origin=Origin.USUAL):
        if Attribute.objects.filter(type=hidden).exists():
            project.attribute_types.filter(pk=hidden.pk).update(origin=Origin.USED)
        else:
            hidden.delete()
