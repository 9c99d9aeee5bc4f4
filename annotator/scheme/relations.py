"""Adding, changing, merging and deleting types of relation."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce

from annotator.accounts.models import User
from annotator.annotations.detail_rules import Rule
from annotator.annotations.models import Equivalence, FieldLink, Relation
from annotator.corpus.models import Origin, Project, RelationType, by_any_name
from annotator.errors import UserError
from annotator.projects.labels import listed_labels, united
from annotator.projects.naming import inherit_names
from annotator.projects.scheme import ANY
from annotator.scheme.changing import begin, called, name_type, note
from annotator.scheme.rewriting import Rows, rewrite
from annotator.scheme.usage import Usage, usage_of

_KINDS = ["relation", "equivalence", "field_link"]
_RESERVED = ("<OVERLAP>", "ENTITY-NESTING")  # brat reads these relations as rules


@transaction.atomic
def add_relation(*, project: Project, user: User, name: str, **settings: Any) -> None:
    begin(type_ := RelationType(project=project, origin=Origin.DECLARED, sources=ANY, targets=ANY))
    name_type(type_, name)
    _save(type_, settings)
    note(project, user, f"Added {called(type_)}")


@transaction.atomic
def change_relation(
    *, type_: RelationType, user: User, name: str | None = None, **settings: Any
) -> None:
    """Its annotations stay, also between labels that it no longer joins."""
    project = begin(type_)
    old, before = type_.name, called(type_)
    if name is not None and name != old:
        name_type(type_, name)
    is_turned = settings.get("is_equivalence", type_.is_equivalence) != type_.is_equivalence
    if is_turned and any(rows.exists() for rows in _rows(type_)):
        raise UserError("It is in use, so it can't become or cease to be an equivalence.")
    _save(type_, settings)
    if settings:
        note(project, user, f"Changed {called(type_)}")
    if type_.name != old:
        rule = Rule(_KINDS, old, new_name=type_.name)
        rewrite(project, user, f"Renamed {before} to “{type_.name}”", [rule], _rows(type_))


@transaction.atomic
def merge_relations(*, type_: RelationType, into: RelationType, user: User) -> None:
    project = begin(type_, into)
    if type_.is_equivalence != into.is_equivalence:
        raise UserError("An equivalence has no direction, so it merges only with another.")
    for end in ("sources", "targets", "target_fields"):
        setattr(into, end, united(getattr(into, end), getattr(type_, end)))
    inherit_names(into, type_)
    into.save()
    rule, rows = Rule(_KINDS, type_.name, new_name=into.name), _rows(type_)
    text, updates = (
        f"Merged {called(type_)} into “{into.name}”",
        [(x, {"type": into}) for x in rows],
    )
    rewrite(project, user, text, [rule], rows, rivals=_rows(into), updates=updates)
    type_.delete()


@transaction.atomic
def delete_relation(*, type_: RelationType, user: User | None) -> None:
    project, rule = begin(type_), Rule(_KINDS, type_.name, deletes=True)
    rewrite(project, user, f"Deleted {called(type_)}", [rule], _rows(type_))
    type_.delete()


def relation_usage(type_: RelationType, into: RelationType | None = None) -> Usage:
    """By one type, a mention points at one field at most."""
    links = FieldLink.objects.annotate(place=Coalesce("event", 0))
    rivals = links.filter(type=into, mention=OuterRef("mention"), place=OuterRef("place"))
    clashing = links.filter(Exists(rivals.exclude(field=OuterRef("field"))), type=type_)
    return usage_of(_rows(type_))._replace(conflicts=clashing.count() if into else 0)


def _rows(type_: RelationType) -> Rows:
    return [
        Relation.objects.filter(type=type_),
        Equivalence.objects.filter(type=type_),
        FieldLink.objects.filter(type=type_),
    ]


def _save(type_: RelationType, settings: dict[str, Any]) -> None:
    project = type_.project
    if type_.name in _RESERVED:
        raise UserError(f"{type_.name} has a meaning of its own in brat. Choose another name.")
    for end in settings.keys() & {"sources", "targets"}:
        setattr(type_, end, listed_labels(project, settings[end]))
    if "target_fields" in settings:
        fields = by_any_name(list(project.field_types.all()))
        if unknown := [name for name in settings["target_fields"] if name not in fields]:
            raise UserError(f"This project has no field “{unknown[0]}”.")
        type_.target_fields = list(dict.fromkeys(fields[x].name for x in settings["target_fields"]))
    if settings.keys() & {"sources", "targets", "target_fields"}:
        type_.origin = Origin.DECLARED
    type_.is_equivalence = settings.get("is_equivalence", type_.is_equivalence)
    type_.is_required = settings.get("is_required", type_.is_required)
    if type_.is_equivalence:
        if settings.get("target_fields"):
            raise UserError("An equivalence joins mentions, and can't point at a field.")
        type_.targets, type_.target_fields = type_.sources, []
    type_.save()
