"""Making a label a type of event or a plain label again, and looking after its roles."""

from string import digits
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.accounts.models import User
from annotator.annotations.detail_rules import Rule
from annotator.annotations.locks import lock_all_work
from annotator.annotations.models import Event, EventArgument
from annotator.corpus.models import EventType, Project
from annotator.errors import ConflictError, UserError
from annotator.projects.labels import add_labels, listed_labels, refresh, united
from annotator.projects.naming import (
    Entry,
    find,
    give_name,
    inherit_names,
    namesake,
    rename,
    roles_of,
    set_roles,
    typed_name,
    without,
)
from annotator.projects.scheme import ANY
from annotator.scheme.changing import check_room, note
from annotator.scheme.rewriting import Rows, rewrite
from annotator.scheme.usage import Usage, usage_of


@transaction.atomic
def add_event_type(*, project: Project, label: str, user: User) -> None:
    """The label of its triggers is added if it is new."""
    lock_all_work(project)
    add_labels(project=project, names=[name := typed_name(label)])
    found = namesake(project.labels.all(), name)
    if not EventType.objects.get_or_create(label=found)[1]:
        raise ConflictError(f"“{name}” is a type of event already.")
    note(project, user, f"Added the event “{name}”")


@transaction.atomic
def delete_event_type(*, type_: EventType, user: User) -> None:
    """Its events go, with their arguments. The label stays, and so do the triggers."""
    project = _begin(type_)
    rule = Rule(["event", "argument"], label_ids=_label_ids(type_), deletes=True)
    rewrite(project, user, f"Deleted the event “{type_.label.name}”", [rule], _rows(type_))
    type_.delete()


def event_usage(type_: EventType, role: str | None = None) -> Usage:
    if role is None:
        return usage_of(_rows(type_))
    roles = roles_of(type_)
    return usage_of([_arguments(type_, _rule(type_, roles, _role_in(roles, role)))])


@transaction.atomic
def add_role(*, type_: EventType, name: str, user: User, **settings: Any) -> None:
    project, roles = _begin(type_), roles_of(type_)
    check_room(roles, "roles")
    role = Entry(rest={"takes": ANY, "is_required": False, "is_repeated": False})
    give_name(role, typed_name(name), roles)
    _configure(project, role, settings)
    _save(type_, [*roles, role])
    note(project, user, f"Added {_called(type_, role)}")


@transaction.atomic
def change_role(
    *, type_: EventType, role: str, user: User, name: str | None = None, **settings: Any
) -> None:
    project, roles = _begin(type_), roles_of(type_)
    own = _role_in(roles, role)
    rule, before = _rule(type_, roles, own), _called(type_, own)
    _configure(project, own, settings)
    if settings:
        note(project, user, f"Changed {before}")
    if name is not None and (name := typed_name(name)) != own.name:
        rename(own, name, without(roles, own))
        _move(type_, rule._replace(new_name=name), user, f"Renamed {before} to “{name}”")
    _save(type_, roles)


@transaction.atomic
def merge_roles(*, type_: EventType, role: str, into: str, user: User) -> None:
    _begin(type_)
    roles = roles_of(type_)
    gone, heir = _role_in(roles, role), _role_in(roles, into)
    if gone == heir:
        raise UserError("Choose another role to merge it into.")
    rule = _rule(type_, roles, gone)._replace(new_name=heir.name)
    rivals = _arguments(type_, _rule(type_, roles, heir))
    beside = rivals.filter(event=OuterRef("event")).exclude(other=OuterRef("other"))
    has_both = _arguments(type_, rule).filter(Exists(beside)).exists()
    heir.rest["is_repeated"] |= gone.rest["is_repeated"] or has_both
    heir.rest["takes"] = united(heir.rest["takes"], gone.rest["takes"])
    inherit_names(heir, gone)
    _move(type_, rule, user, f"Merged {_called(type_, gone)} into “{heir.name}”", [rivals])
    _save(type_, without(roles, gone))


@transaction.atomic
def delete_role(*, type_: EventType, role: str, user: User) -> None:
    project, roles = _begin(type_), roles_of(type_)
    gone = _role_in(roles, role)
    rule = _rule(type_, roles, gone)._replace(deletes=True)
    rewrite(project, user, f"Deleted {_called(type_, gone)}", [rule], [_arguments(type_, rule)])
    _save(type_, without(roles, gone))


def _begin(type_: EventType) -> Project:
    lock_all_work(project := type_.label.project)
    refresh(type_, type_.label)
    return project


def _save(type_: EventType, roles: list[Entry]) -> None:
    set_roles(type_, roles)
    type_.save()


def _configure(project: Project, role: Entry, settings: dict[str, Any]) -> None:
    role.rest |= settings
    if "takes" in settings:
        role.rest["takes"] = listed_labels(project, settings["takes"])
        role.rest.pop("is_learned", None)


def _role_in(roles: list[Entry], name: str) -> Entry:
    if found := find(roles, name):
        return found
    raise UserError(
        f"It has no role “{name}”. It has {', '.join(x.name for x in roles) or 'none'}."
    )


def _called(type_: EventType, role: Entry) -> str:
    return f"the role “{role.name}” of the event “{type_.label.name}”"


def _label_ids(type_: EventType) -> list[int]:
    return [type_.pk, *type_.label.merged_ids]


def _rows(type_: EventType) -> Rows:
    return [x.objects.filter(mention__label=type_.pk) for x in (Event, EventArgument)]


def _rule(type_: EventType, roles: list[Entry], role: Entry) -> Rule:
    spared = [x.name for x in without(roles, role) if x.name.rstrip(digits) == role.name]
    return Rule(["argument"], role.name, label_ids=_label_ids(type_), spared=spared)


def _arguments(type_: EventType, rule: Rule) -> QuerySet[EventArgument]:
    """Those of the rule's role, with or without a number."""
    rows = EventArgument.objects.filter(mention__label=type_.pk)
    used = set(rows.values_list("role", flat=True).distinct()) - {*rule.spared}
    return rows.filter(role__in=[x for x in used if rule.name in (x, x.rstrip(digits))])


def _move(type_: EventType, rule: Rule, user: User, text: str, rivals: Rows = ()) -> None:
    rows = _arguments(type_, rule)
    updates = [
        (rows.filter(role=old), {"role": f"{rule.new_name}{old.removeprefix(rule.name or '')}"})
        for old in rows.values_list("role", flat=True).distinct()
    ]
    rewrite(type_.label.project, user, text, [rule], [rows], rivals=rivals, updates=updates)
