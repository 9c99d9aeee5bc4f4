"""Reading and writing a set's details, which lie in a table for each kind.

A set's details are one list, to which an edit only adds. Those that hold now are rows. The others
are detached, and kept with the set: so removing T1 takes away its attribute's row, and adding T1
again brings it back.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from django.db import connection

from annotator.annotations import models
from annotator.annotations.models import AnnotationSet, Event, Mention
from annotator.corpus.models import Project
from annotator.database.rows import insert_rows
from annotator.formats import limits
from annotator.formats.records import Detail, holding
from annotator.projects.used_types import TypeIds, ensure_types


class _Table(NamedTuple):
    model: type[models.DetailRow]
    columns: tuple[str, ...]  # its own, besides the keys to mentions and events
    row: Callable[[Detail, TypeIds], tuple[str | int, ...]]
    # A detail's fields in SQL, where `d` is the row, `t` its type and `f` its document field.
    fields: Mapping[str, str]


_TABLES = {
    "event": _Table(Event, ("brat_id",), lambda x, _: (x.event,), {"event": "d.brat_id"}),
    "argument": _Table(models.EventArgument, ("role",), lambda x, _: (x.name,), {"name": "d.role"}),
    "relation": _Table(
        models.Relation, ("type_id",), lambda x, ids: (ids.relations[x.name],), {"name": "t.name"}
    ),
    "equivalence": _Table(
        models.Equivalence,
        ("type_id", "number"),
        lambda x, ids: (ids.relations[x.name], x.group),
        {"name": "t.name", "group": "d.number"},
    ),
    "attribute": _Table(
        models.Attribute,
        ("type_id", "value"),
        lambda x, ids: (ids.attributes[x.name], x.value or ""),
        {"name": "t.name", "value": "d.value"},
    ),
    "note": _Table(
        models.Note,
        ("name", "text"),
        lambda x, _: (x.name, x.value or ""),
        {"name": "d.name", "value": "d.text"},
    ),
    "question": _Table(
        models.Question, ("text",), lambda x, _: (x.value or "",), {"value": "d.text"}
    ),
    "code": _Table(
        models.Coding,
        ("terminology", "code", "term", "release"),
        lambda x, _: (*x.name.split(":", 1), x.value or "", x.release),
        {"name": "d.terminology || ':' || d.code", "value": "d.term", "release": 'd."release"'},
    ),
    "field": _Table(
        models.FieldValue,
        ("type_id", "value"),
        lambda x, ids: (ids.fields[x.name], x.value or ""),
        {"name": "t.name", "value": "d.value"},
    ),
    "field_link": _Table(
        models.FieldLink,
        ("type_id", "field_id"),
        lambda x, ids: (ids.relations[x.name], ids.fields[x.value or ""]),
        {"name": "t.name", "value": "f.name"},
    ),
}
_KEYS = ("mention", "event", "other", "other_event")


class Placed(NamedTuple):
    """A detail that has a row."""

    set_id: int
    position: int
    detail: Detail


def attached(details: Sequence[Detail], mentions: Container[str]) -> dict[int, Detail]:
    """Those that hold and have a row: all but a file's oddities, which are only carried along."""
    return {
        position: x
        for position, x in holding(details, mentions).items()
        if x.kind in _TABLES and (x.kind == "code" or len(x.name) <= limits.LABEL_CHARACTERS)
    }


def detached(details: Sequence[Detail], rows: Container[int]) -> dict[str, Detail]:
    """The others, as a set keeps them."""
    return {str(position): x for position, x in enumerate(details) if position not in rows}


def details_by_set(set_ids: Iterable[int | None]) -> dict[int | None, list[Detail]]:
    """Load all details of these sets, the detached ones too. Any other id gives an empty list."""
    sets = AnnotationSet.objects.filter(pk__in=[x for x in set_ids if x], detail_count__gt=0)
    return _with_rows(dict(sets.values_list("id", "detached_details")))


def details_in(work: AnnotationSet) -> list[Detail]:
    if not work.pk:
        return details_by_set([work.copied_from])[work.copied_from] if work.copied_from else []
    return _with_rows({work.pk: work.detached_details})[work.pk] if work.detail_count else []


def store_details(
    work: AnnotationSet,
    rows: Mapping[int, Detail],
    details: Sequence[Detail],
    mentions: Container[str],
) -> None:
    """Change the set's `rows` into those of `details`. The caller saves the set."""
    wanted, stale = attached(details, mentions), defaultdict(list)
    for position, detail in rows.items():
        if wanted.get(position) != detail:
            stale[detail.kind].append(position)
    for kind, positions in stale.items():
        manager = _TABLES[kind].model._default_manager
        manager.filter(annotation_set=work, position__in=positions).delete()
    new = [Placed(work.pk, *x) for x in wanted.items() if rows.get(x[0]) != x[1]]
    insert_details(work.document.project, new)
    work.detail_count, work.detached_details = len(details), detached(details, wanted)


def detached_as_json(details: Sequence[Detail], rows: Container[int]) -> str:
    return json.dumps(detached(details, rows)) if details else "{}"


def insert_details(project: Project, placed: Collection[Placed], *, learn: bool = False) -> None:
    """Their mentions must be stored already. With `learn`, types note the labels they are on."""
    if not placed:
        return
    set_ids, by_kind = {x.set_id for x in placed}, defaultdict(list)
    labels = _labels_of(placed, set_ids) if learn else None
    type_ids = ensure_types(project, [x.detail for x in placed], labels)
    for one in placed:
        by_kind[one.detail.kind].append(one)
    mentions, events = _ids(Mention, set_ids), None
    for kind, table in _TABLES.items():  # events first, since the others may name them
        if not (some := by_kind[kind]):
            continue
        keys = _keys_of(table.model)
        if events is None and kind != "event" and any(x.event or x.other_event for *_, x in some):
            events = _ids(Event, set_ids)
        known = [(key, (events or {}) if "event" in key else mentions) for key in keys]
        insert_rows(
            table.model,
            ("annotation_set_id", "position", *(f"{key}_id" for key in keys), *table.columns),
            (
                (
                    pk,
                    position,
                    *[ids.get((pk, getattr(x, key))) for key, ids in known],
                    *table.row(x, type_ids),
                )
                for pk, position, x in some
            ),
        )


def _labels_of(placed: Iterable[Placed], set_ids: Collection[int]) -> list[tuple[str, str]]:
    rows = Mention.objects.filter(annotation_set__in=set_ids)
    named = rows.values_list("annotation_set", "brat_id", "label__name")
    labels = {(pk, id_): label for pk, id_, label in named}
    return [(labels.get((pk, x.mention), ""), labels.get((pk, x.other), "")) for pk, _, x in placed]


def _ids(model: type[Mention | Event], set_ids: Collection[int]) -> dict[tuple[int, str], int]:
    rows = model.objects.filter(annotation_set__in=set_ids)
    return {
        (set_id, id_): pk for set_id, id_, pk in rows.values_list("annotation_set", "brat_id", "id")
    }


def _with_rows(
    kept: Mapping[int, Mapping[str, Sequence[object]]],
) -> dict[int | None, list[Detail]]:
    """Join each set's detached details and its rows, which one query reads from all tables."""
    found = {pk: {int(at): Detail._make(x) for at, x in own.items()} for pk, own in kept.items()}
    if found:
        with connection.cursor() as cursor:
            cursor.execute(_query().format(ids=", ".join(map(str, found))))
            for row in cursor.fetchall():
                found[row[0]][row[1]] = Detail._make(row[2:])
    return defaultdict(list, {pk: [own[at] for at in sorted(own)] for pk, own in found.items()})


@cache
def _keys_of(model: type[models.DetailRow]) -> list[str]:
    return [key for key in _KEYS if hasattr(model, key)]


@cache
def _query() -> str:
    selects = []
    for kind, table in _TABLES.items():
        meta, keys = table.model._meta, _keys_of(table.model)
        fields = dict.fromkeys(Detail._fields, "''") | {"kind": f"'{kind}'", "group": "0"}
        fields |= {key: f"coalesce({key}.brat_id, '')" for key in keys} | dict(table.fields)
        aliases = {key: key for key in keys}
        aliases |= {key: key[0] for key in ("type", "field") if hasattr(table.model, key)}
        joins = (
            f"LEFT JOIN {getattr(table.model, key).field.related_model._meta.db_table} {alias} "
            f"ON {alias}.id = d.{key}_id"
            for key, alias in aliases.items()
        )
        selects.append(
            f"SELECT d.annotation_set_id, d.position, {', '.join(fields.values())} "
            f"FROM {meta.db_table} d {' '.join(joins)} WHERE d.annotation_set_id IN ({{ids}})"
        )
    return " UNION ALL ".join(selects)
