"""Adding, changing, merging and deleting document fields."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.content import setting
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.detail_rules import Rule
from annotator.annotations.fields import filled_documents
from annotator.annotations.models import FieldLink
from annotator.corpus.models import FieldType, Project
from annotator.errors import UserError
from annotator.formats.records import Detail
from annotator.projects.labels import replaced
from annotator.projects.metadata import is_withheld
from annotator.projects.naming import inherit_names, set_values, values_of
from annotator.scheme.attributes import mapped_value
from annotator.scheme.changing import begin, called, name_type, note
from annotator.scheme.rewriting import Rows, batches, log_change, rewrite, store
from annotator.scheme.usage import Usage, usage_of
from annotator.scheme.values import absorb, only_filled, rows_of, with_new

_NAMES_SHOWN = 5


class _Difference(NamedTuple):
    """A set in which two fields have different values. One may be blank."""

    set_id: int
    document_id: int
    is_clash: bool  # neither is blank
    filled: Detail | None  # the value that comes from metadata, if one does


@transaction.atomic
def add_field(
    *, project: Project, user: User | None, name: str, values: Sequence[str] = (), **settings: Any
) -> None:
    """With no values it takes free text."""
    begin(type_ := FieldType(project=project))
    name_type(type_, name)
    set_values(type_, with_new([], values))
    _save(type_, settings)
    note(project, user, f"Added {called(type_)}")


@transaction.atomic
def change_field(
    *, type_: FieldType, user: User | None, name: str | None = None, **settings: Any
) -> None:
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
    differences = _differences(type_, into, names)
    if values and (clashing := {x.document_id for x in differences if x.is_clash}):
        named = project.documents.values_list("id", "name")
        documents = sorted(name for pk, name in named if pk in clashing)
        listed = ", ".join(documents[:_NAMES_SHOWN]) + (", …" if documents[_NAMES_SHOWN:] else "")
        raise UserError(f"The two have different values in {listed}. Make them agree first.")
    _store_filled(project, user, {x.set_id: x.filled for x in differences if x.filled})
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
def delete_field(*, type_: FieldType, user: User | None) -> None:
    """The relations that point at it go too."""
    project = begin(type_)
    rules = [rule._replace(deletes=True) for rule in _renaming(type_.name, type_.name, {})]
    _retarget(project, type_.name, None)
    rewrite(project, user, f"Deleted {called(type_)}", rules, _rows(type_))
    type_.delete()


def field_usage(type_: FieldType, into: FieldType | None = None) -> Usage:
    usage = usage_of(_rows(type_), only_filled(type_))
    if into is None:
        return usage
    names = absorb(values_of(into), values_of(type_)) if into.values else {}
    clashing = {x.document_id for x in _differences(type_, into, names) if x.is_clash}
    return usage._replace(conflicts=len(clashing))


def _rows(type_: FieldType) -> Rows:
    return [rows_of(type_), FieldLink.objects.filter(field=type_)]


def _differences(type_: FieldType, into: FieldType, names: dict[str, str]) -> list[_Difference]:
    """Compare them where a person has set either. `names` has what the merged values become."""
    columns = ("annotation_set", "annotation_set__document", "value")
    own, others = (
        {(pk, document): value for pk, document, value in rows_of(x).values_list(*columns)}
        for x in (type_, into)
    )
    own_filled, others_filled = filled_documents(type_), filled_documents(into)
    found = []
    for place in own.keys() | others.keys():
        set_id, document_id = place
        value = own.get(place, own_filled.get(document_id, ""))
        other = others.get(place, others_filled.get(document_id, ""))
        if names.get(value, value) == other:
            continue
        filled = None
        if value and place not in own:
            filled = Detail("field", "", type_.name, "", value)
        elif other and place not in others:
            filled = Detail("field", "", into.name, "", other)
        found.append(_Difference(set_id, document_id, bool(value and other), filled))
    return found


def _store_filled(project: Project, user: User, filled: dict[int, Detail]) -> None:
    """Save these values from metadata in their sets, where a merge would hide them otherwise."""
    for some in batches(filled):
        before, after = details_by_set(some), {}
        for pk in some:
            after[pk] = list({x.key: x for x in (*before[pk], filled[pk])}.values())
        store(project, before, after)
    log_change(user, {pk: [setting(detail)] for pk, detail in filled.items()})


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
