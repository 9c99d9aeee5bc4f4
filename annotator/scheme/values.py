"""Adding, changing, merging and deleting the values of an attribute or a field."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.annotations.detail_rules import Rule
from annotator.annotations.fields import filled_documents
from annotator.annotations.models import Attribute, FieldValue
from annotator.corpus.models import AttributeType, FieldType
from annotator.errors import UserError
from annotator.projects.metadata import column_texts
from annotator.projects.naming import (
    Entry,
    find,
    give_name,
    inherit_names,
    namesake,
    rename,
    set_values,
    spell,
    typed_name,
    values_of,
    without,
    words_for,
)
from annotator.projects.scheme import offered_attribute_types
from annotator.scheme.changing import begin, called, check_room, note
from annotator.scheme.rewriting import rewrite
from annotator.scheme.usage import Usage, usage_of

Valued = AttributeType | FieldType
_MOST_TEXTS = 50  # of a free field, that can become its listed values


def rows_of(type_: Valued) -> QuerySet[Any]:
    if isinstance(type_, AttributeType):
        return Attribute.objects.filter(type=type_)
    return FieldValue.objects.filter(type=type_)


def only_filled(field: FieldType) -> dict[int, str]:
    """By document, the value from its column, where nobody has given the field another."""
    given = set(rows_of(field).values_list("annotation_set__document", flat=True))
    return {pk: value for pk, value in filled_documents(field).items() if pk not in given}


def value_usage(type_: Valued, value: str) -> Usage:
    name = value_in(values_of(type_), value).name
    filled = only_filled(type_) if isinstance(type_, FieldType) else {}
    return usage_of([rows_of(type_).filter(value=name)], [x for x in filled if filled[x] == name])


def value_in(values: list[Entry], name: str) -> Entry:
    if found := find(values, name):
        return found
    raise UserError(
        f"It has no value “{name}”. It has {', '.join(x.name for x in values) or 'none'}."
    )


def with_new(values: list[Entry], names: Iterable[str]) -> list[Entry]:
    """Add those that are new to the list."""
    for name in (typed_name(x) for x in names if x.strip()):
        if not namesake(values, name):
            check_room(values, "values")
            give_name(value := Entry(), name, values)
            values.append(value)
    return values


def absorb(values: list[Entry], others: Iterable[Entry]) -> dict[str, str]:
    """Take another type's values into the list, and return what each of those is called there."""
    names = {}
    for other in others:
        same = next((x for x in values if x.name.casefold() == other.name.casefold()), None)
        if not (heir := find(values, other.name) or same):
            spell(heir := Entry(rest=other.rest), other.name, words_for(values))
            values.append(heir)
        elif flags := other.rest.get("flags"):
            heir.rest["flags"] = [*heir.rest.get("flags", ()), *flags]
        heir.former_names += sorted(words_for([other]) - words_for(values))
        names[other.name] = heir.name
    return names


@transaction.atomic
def add_values(*, type_: Valued, names: list[str], user: User) -> None:
    """What a flag's marks or a free field's texts say becomes values too, so that none is lost."""
    project = begin(type_)  # type: ignore[type-var]
    names = [typed_name(name) for name in names]
    if type_.values == [""] and rows_of(type_).exists():
        change_value(type_=type_, value="", name="yes", user=user)
    elif type_.values == [""]:
        _replace(type_, [], "", None, user, f"Gave {called(type_)} values")
    values = values_of(type_)
    if isinstance(type_, FieldType) and not values:
        values = [Entry(text) for text in _texts_of(type_)]
    set_values(type_, with_new(values, names))
    type_.save()
    note(project, user, f"Added to the values of {called(type_)}: {', '.join(names)}")


def _texts_of(field: FieldType) -> list[str]:
    """What people and its column have put in a free field. A column's case does not count."""
    used = rows_of(field).exclude(value="").values_list("value", flat=True).distinct()
    own = set(used[: _MOST_TEXTS + 1])
    filled = {x.casefold(): x for x in column_texts(field.project, field.column).values()}
    texts = own | {filled[x] for x in filled.keys() - map(str.casefold, own)}
    if len(texts) > _MOST_TEXTS:
        raise UserError(f"It has over {_MOST_TEXTS} different texts. Add another field.")
    return sorted(texts)


@transaction.atomic
def change_value(
    *,
    type_: Valued,
    value: str,
    user: User,
    name: str | None = None,
    key: str | None = None,
    meaning: str | None = None,
) -> None:
    """A key that another value has is exchanged with that value."""
    project = begin(type_)  # type: ignore[type-var]
    entry = value_in(values := values_of(type_), value)
    if meaning is not None:
        entry.rest["meaning"] = meaning
    if key is not None:
        others = [x for x in offered_attribute_types(project) if x != type_]
        options = [*(x.rest for x in values), *(y for x in others for y in x.options.values())]
        own = entry.rest.get("key", "")
        for option in (x for x in options if key and x.get("key") == key.upper()):
            option["key"] = own
        entry.rest["key"] = key.upper()
        AttributeType.objects.bulk_update(others, ["options"])
    set_values(type_, values)
    type_.save()
    what = f"the value “{entry.name or 'on'}” of {called(type_)}"
    if (key, meaning) != (None, None):
        note(project, user, f"Changed the key or the meaning of {what}")
    if name is not None and (name := typed_name(name)) != (old := entry.name):
        rename(entry, name, without(values, entry))
        _replace(type_, values, old, name, user, f"Renamed {what} to “{name}”")


@transaction.atomic
def merge_values(*, type_: Valued, value: str, into: str, user: User) -> None:
    begin(type_)  # type: ignore[type-var]
    values = values_of(type_)
    gone, heir = value_in(values, value), value_in(values, into)
    if gone == heir:
        raise UserError("Choose another value to merge it into.")
    inherit_names(heir, gone)
    if flags := gone.rest.get("flags"):
        heir.rest["flags"] = [*heir.rest.get("flags", ()), *flags]
    text = f"Merged the value “{gone.name or 'on'}” of {called(type_)} into “{heir.name or 'on'}”"
    _replace(type_, without(values, gone), gone.name, heir.name, user, text)


@transaction.atomic
def delete_value(*, type_: Valued, value: str, user: User) -> None:
    """A field with no value left takes free text."""
    begin(type_)  # type: ignore[type-var]
    gone = value_in(values := values_of(type_), value)
    if isinstance(type_, AttributeType) and len(values) == 1:
        raise UserError("That is its only value. Delete the attribute instead.")
    text = f"Deleted the value “{gone.name or 'on'}” of {called(type_)}"
    _replace(type_, without(values, gone), gone.name, None, user, text)


def _replace(
    type_: Valued, values: list[Entry], old: str, new: str | None, user: User, text: str
) -> None:
    set_values(type_, values)
    if isinstance(type_, AttributeType) and type_.default == old:
        type_.default = new
    type_.save()
    kind = "attribute" if isinstance(type_, AttributeType) else "field"
    rule, rows = Rule([kind], type_.name, old), rows_of(type_).filter(value=old)
    if new is None:
        rewrite(type_.project, user, text, [rule._replace(deletes=True)], [rows])
    else:
        rule = rule._replace(new_values={old: new})
        rewrite(type_.project, user, text, [rule], [rows], updates=[(rows, {"value": new})])
