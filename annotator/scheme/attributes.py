"""Adding, changing, merging and deleting types of attribute."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, TextField, Value, When
from django.db.models.functions import Coalesce

from annotator.accounts.models import User
from annotator.annotations.detail_rules import Rule
from annotator.corpus.models import AttributeType, Origin, Project
from annotator.errors import UserError
from annotator.projects.labels import listed_labels, united
from annotator.projects.naming import Entry, inherit_names, names_of, set_values, values_of
from annotator.projects.options import fill_options
from annotator.projects.scheme import ANY
from annotator.scheme.changing import begin, called, name_type, note
from annotator.scheme.rewriting import rewrite
from annotator.scheme.usage import Usage, usage_of
from annotator.scheme.values import absorb, rows_of, value_in, with_new

_KINDS = ["attribute"]


@transaction.atomic
def add_attribute(
    *, project: Project, user: User, name: str, values: Sequence[str] = (), **settings: Any
) -> None:
    """With no values it is a flag, which is only on or off."""
    begin(type_ := AttributeType(project=project, origin=Origin.DECLARED, applies_to=ANY))
    name_type(type_, name)
    set_values(type_, with_new([], values) or [Entry()])
    _save(type_, settings)
    note(project, user, f"Added {called(type_)}")


@transaction.atomic
def change_attribute(
    *, type_: AttributeType, user: User, name: str | None = None, **settings: Any
) -> None:
    """Its annotations stay, also on labels that it no longer applies to."""
    project = begin(type_)
    old, before = type_.name, called(type_)
    if name is not None and name != old:
        name_type(type_, name)
    _save(type_, settings)
    if settings:
        note(project, user, f"Changed {called(type_)}")
    if type_.name != old:
        rule = Rule(_KINDS, old, new_name=type_.name)
        rewrite(project, user, f"Renamed {before} to “{type_.name}”", [rule], [rows_of(type_)])


@transaction.atomic
def merge_attributes(
    *, type_: AttributeType, into: AttributeType, user: User, value: str | None = None
) -> None:
    """`value` is that of `into` which a flag's marks get.

    Without it they get the one that means the same, or else one that is named after the flag.
    """
    project = begin(type_, into)
    values, names = _united_values(type_, into, value)
    set_values(into, values)
    into.applies_to = united(into.applies_to, type_.applies_to)
    inherit_names(into, type_)
    into.save()
    rule, rows = Rule(_KINDS, type_.name, new_name=into.name, new_values=names), rows_of(type_)
    text = f"Merged {called(type_)} into “{into.name}”"
    updates = [(rows, {"type": into, "value": mapped_value(names)})]
    rewrite(project, user, text, [rule], [rows], rivals=[rows_of(into)], updates=updates)
    type_.delete()


@transaction.atomic
def delete_attribute(*, type_: AttributeType, user: User) -> None:
    project, rule = begin(type_), Rule(_KINDS, type_.name, deletes=True)
    rewrite(project, user, f"Deleted {called(type_)}", [rule], [rows_of(type_)])
    type_.delete()


def attribute_usage(
    type_: AttributeType, into: AttributeType | None = None, value: str | None = None
) -> Usage:
    usage = usage_of([rows_of(type_)])
    if into is None:
        return usage
    place = {"place": Coalesce("event", 0)}
    others = rows_of(into).annotate(**place).filter(~Q(value=OuterRef("new")))
    rows = rows_of(type_).annotate(new=mapped_value(_united_values(type_, into, value)[1]), **place)
    rivals = others.filter(mention=OuterRef("mention"), place=OuterRef("place"))
    return usage._replace(conflicts=rows.filter(Exists(rivals)).count())


def mapped_value(names: dict[str, str]) -> Case:
    changes = (When(value=old, then=Value(new)) for old, new in names.items() if old != new)
    return Case(*changes, default=F("value"), output_field=TextField())


def _united_values(
    type_: AttributeType, into: AttributeType, value: str | None
) -> tuple[list[Entry], dict[str, str]]:
    """Return the values after a merge, and what each of the merged type's becomes."""
    fill_options([into, type_])
    values, own = values_of(into), values_of(type_)
    if into.values == [""] != type_.values:
        raise UserError(f"“{into.name}” is only on or off. Merge it into “{type_.name}” instead.")
    flag = next((x for x in own if not x.name and "" not in into.values), None)
    names = absorb(values, (x for x in own if x != flag))
    if flag:
        meaning = flag.rest["meaning"]
        alike = next((x for x in values if meaning and x.rest.get("meaning") == meaning), None)
        if value is None and alike:
            value = alike.name
        elif value is None:
            value = absorb(values, [Entry(type_.name, rest=flag.rest)])[type_.name]
        heir = value_in(values, value)
        heir.rest["flags"] = [*heir.rest.get("flags", ()), *names_of(type_)]
        names[""] = heir.name
    return values, names


def _save(type_: AttributeType, settings: dict[str, Any]) -> None:
    if "applies_to" in settings:
        type_.applies_to = listed_labels(type_.project, settings["applies_to"])
        type_.origin = Origin.DECLARED
    if "default" in settings:
        wanted = settings["default"]
        type_.default = None if wanted is None else value_in(values_of(type_), wanted).name
    type_.is_required = settings.get("is_required", type_.is_required)
    if type_.is_required and type_.values == [""]:
        raise UserError("An attribute that is only on or off can't be required. Give it values.")
    type_.save()
