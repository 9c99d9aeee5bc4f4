"""Adding, changing, merging and deleting document fields."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.accounts.models import User
from annotator.annotations.detail_rules import Rule
from annotator.annotations.models import FieldLink
from annotator.corpus.models import FieldType, Project
from annotator.errors import UserError
from annotator.projects.labels import replaced
from annotator.projects.metadata import is_withheld
from annotator.projects.naming import inherit_names, set_values, values_of
from annotator.scheme.attributes import mapped_value
from annotator.scheme.changing import begin, called, name_type, note
from annotator.scheme.rewriting import Rows, rewrite
from annotator.scheme.usage import Usage, usage_of
from annotator.scheme.values import absorb, rows_of, with_new

_NAMES_SHOWN = 5


@transaction.atomic
def add_field(
    *, project: Project, user: User, name: str, values: Sequence[str] = (), **settings: Any
) -> None:
    """With no values it takes free text."""
    begin(type_ := FieldType(project=project))
    name_type(type_, name)
    set_values(type_, with_new([], values))
    _save(type_, settings)
    note(project, user, f"Added {called(type_)}")


@transaction.atomic
def change_field(*, type_: FieldType, user: User, name: str | None = None, **settings: Any) -> None:
    project = begin(type_)
    old, before = type_.name, called(type_)
    if name is not None and name != old:
        name_type(type_, name)
    _save(type_, settings)
    if settings:
        note(project, user, f"Changed {called(type_)}")
    if type_.name != old:
        _retarget(project, old, type_.name)
        text = f"Renamed {before} to “{type_.name}”"
        rewrite(project, user, text, _renaming(old, type_.name, {}), _rows(type_))


@transaction.atomic
def merge_fields(*, type_: FieldType, into: FieldType, user: User) -> None:
    """Where both have a free text, those are joined. Two listed values can't be."""
    project = begin(type_, into)
    if into.values and not type_.values:
        raise UserError(f"“{type_.name}” takes free text. Merge “{into.name}” into it instead.")
    if type_.column and into.column and type_.column != into.column:
        raise UserError("Each is filled from a column of its own. Take one's column away first.")
    values = values_of(into)
    names = absorb(values, values_of(type_)) if values else {}
    clashes = _clashes(type_, into, names).values_list("annotation_set__document__name", flat=True)
    if values and (documents := sorted(set(clashes))):
        listed = ", ".join(documents[:_NAMES_SHOWN]) + (", …" if documents[_NAMES_SHOWN:] else "")
        raise UserError(f"The two have different values in {listed}. Make them agree first.")
    set_values(into, values)
    into.column = into.column or type_.column
    inherit_names(into, type_)
    into.save()
    _retarget(project, type_.name, into.name)
    own, links = rows = _rows(type_)
    rewrite(
        project,
        user,
        f"Merged {called(type_)} into “{into.name}”",
        _renaming(type_.name, into.name, names),
        rows,
        rivals=[rows_of(into)],
        updates=[(own, {"type": into, "value": mapped_value(names)}), (links, {"field": into})],
    )
    type_.delete()


@transaction.atomic
def delete_field(*, type_: FieldType, user: User) -> None:
    """The relations that point at it go too."""
    project = begin(type_)
    rules = [rule._replace(deletes=True) for rule in _renaming(type_.name, type_.name, {})]
    _retarget(project, type_.name, None)
    rewrite(project, user, f"Deleted {called(type_)}", rules, _rows(type_))
    type_.delete()


def field_usage(type_: FieldType, into: FieldType | None = None) -> Usage:
    usage = usage_of(_rows(type_))
    if into is None:
        return usage
    names = absorb(values_of(into), values_of(type_)) if into.values else {}
    documents = _clashes(type_, into, names).values("annotation_set__document").distinct()
    return usage._replace(conflicts=documents.count())


def _rows(type_: FieldType) -> Rows:
    return [rows_of(type_), FieldLink.objects.filter(field=type_)]


def _clashes(type_: FieldType, into: FieldType, names: dict[str, str]) -> QuerySet[Any]:
    rivals = rows_of(into).filter(annotation_set=OuterRef("annotation_set"))
    differing = rivals.filter(~Q(value=OuterRef("new")), ~Q(value=""))
    own = rows_of(type_).exclude(value="").annotate(new=mapped_value(names))
    clashes: QuerySet[Any] = own.filter(Exists(differing))
    return clashes


def _renaming(old: str, new: str, values: dict[str, str]) -> list[Rule]:
    return [
        Rule(["field"], old, new_name=new, new_values=values),
        Rule(["field_link"], value=old, new_values={old: new}),
    ]


def _retarget(project: Project, old: str, new: str | None) -> None:
    for relation in project.relation_types.all():
        if old in relation.target_fields:
            relation.target_fields = replaced(relation.target_fields, old, new)
            relation.save(update_fields=["target_fields"])


def _save(type_: FieldType, settings: dict[str, Any]) -> None:
    column = settings.get("column", type_.column)
    if column and column != type_.column and is_withheld(type_.project, column):
        raise UserError(f"The column “{column}” is withheld, so it can't fill a field.")
    type_.column, type_.is_required = column, settings.get("is_required", type_.is_required)
    type_.save()
