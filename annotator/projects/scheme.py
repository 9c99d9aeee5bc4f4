"""A project's types of attribute, relation and event."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotator.corpus.models import (
    AttributeType,
    EventType,
    FieldType,
    Origin,
    Project,
    RelationType,
)
from annotator.formats.export_files import Scheme
from annotator.formats.records import USUAL_ATTRIBUTES, Detail, LabelStyle

ANY = ["<ANY>"]
_MOST_VALUES = 200  # that a type learns from its uses


class TypeIds(NamedTuple):
    attributes: dict[str, int]  # by name
    relations: dict[str, int]
    fields: dict[str, int]


def add_usual_types(project: Project) -> None:
    for name, applies_to, values in USUAL_ATTRIBUTES:
        project.attribute_types.create(
            name=name, origin=Origin.USUAL, applies_to=applies_to, values=values or [""]
        )


def offered_attribute_types(project: Project) -> list[AttributeType]:
    types = list(project.attribute_types.all())
    has_own = any(x.origin == Origin.DECLARED for x in types)
    return [x for x in types if x.origin != Origin.USUAL or not has_own]


def ensure_types(project: Project, details: Collection[Detail]) -> TypeIds:
    """Add the types that these details use and the project lacks, and return the ids of theirs."""
    values: dict[str, dict[str, None]] = defaultdict(dict)
    relations: dict[str, bool] = {}
    fields = {x.name for x in details if x.kind == "field"}
    fields |= {x.value or "" for x in details if x.kind == "field_link"}
    for detail in details:
        if detail.kind == "attribute":
            values[detail.name][detail.value or ""] = None
        elif detail.kind in ("relation", "equivalence", "field_link"):
            relations.setdefault(detail.name, detail.kind == "equivalence")
    return TypeIds(
        _attribute_ids(project, values) if values else {},
        _relation_ids(project, relations) if relations else {},
        _field_ids(project, fields) if fields else {},
    )


def scheme_of(project: Project) -> Scheme:
    """The scheme as the writers of files take it."""
    labels = project.labels.annotate(
        is_event=Exists(EventType.objects.filter(label=OuterRef("pk")))
    )
    styles = labels.values_list("name", "colour", "key", "is_event")
    return Scheme([LabelStyle(*style) for style in styles], project.conf_files)


def _field_ids(project: Project, names: set[str]) -> dict[str, int]:
    ids = dict(project.field_types.values_list("name", "id"))
    if new := sorted(names - ids.keys()):
        types = [FieldType(project=project, name=name) for name in new]
        FieldType.objects.bulk_create(types, ignore_conflicts=True)
        ids = dict(project.field_types.values_list("name", "id"))
    return ids


def _attribute_ids(project: Project, values: dict[str, dict[str, None]]) -> dict[str, int]:
    types = {x.name: x for x in project.attribute_types.all()}
    if new := [name for name in values if name not in types]:
        used = {"project": project, "origin": Origin.USED, "applies_to": ANY, "values": []}
        AttributeType.objects.bulk_create(
            [AttributeType(name=name, **used) for name in new], ignore_conflicts=True
        )
        types = {x.name: x for x in project.attribute_types.all()}
    has_own = any(x.origin == Origin.DECLARED for x in types.values())
    for type_ in (types[name] for name in values if types[name].origin != Origin.DECLARED):
        grown = list(dict.fromkeys([*type_.values, *values[type_.name]]))[:_MOST_VALUES]
        if grown != type_.values or (has_own and type_.origin == Origin.USUAL):
            undeclared = AttributeType.objects.filter(pk=type_.pk).exclude(origin=Origin.DECLARED)
            undeclared.update(values=grown, origin=Origin.USED)
    return {name: type_.pk for name, type_ in types.items()}


def _relation_ids(project: Project, is_equivalence: dict[str, bool]) -> dict[str, int]:
    ids = dict(project.relation_types.values_list("name", "id"))
    if new := [name for name in is_equivalence if name not in ids]:
        used = {"project": project, "origin": Origin.USED, "sources": ANY, "targets": ANY}
        RelationType.objects.bulk_create(
            [RelationType(name=x, is_equivalence=is_equivalence[x], **used) for x in new],
            ignore_conflicts=True,
        )
        ids = dict(project.relation_types.values_list("name", "id"))
    return ids
