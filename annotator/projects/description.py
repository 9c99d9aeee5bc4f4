"""A project's scheme as plain values, for the writers of files."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from annotator.corpus.models import AttributeType, EventType, FieldType, Named, Project
from annotator.formats.scheme import (
    AttributeSpec,
    FieldSpec,
    LabelSpec,
    RelationSpec,
    RoleSpec,
    Scheme,
    ValueSpec,
)
from annotator.formats.spelling import role_spelling
from annotator.projects.naming import Entry, roles_of, values_of
from annotator.projects.scheme import offered_attribute_types


def scheme_of(project: Project) -> Scheme:
    events = {x.pk: x for x in EventType.objects.filter(label__project=project)}
    labels = [
        LabelSpec(
            **_said(x, "short_name", "colour", "key", "is_identifying", "patterns"),
            is_event=x.pk in events,
            roles=[_role(role) for role in roles_of(events[x.pk])] if x.pk in events else (),
        )
        for x in project.labels.all()
    ]
    attributes = [
        AttributeSpec(
            **_said(x, "origin", "applies_to", "default", "is_required"), values=_values(x)
        )
        for x in offered_attribute_types(project)
    ]
    of_relations = (
        "origin",
        "sources",
        "targets",
        "target_fields",
        "is_equivalence",
        "is_required",
    )
    return Scheme(
        labels=labels,
        attributes=attributes,
        relations=[RelationSpec(**_said(x, *of_relations)) for x in project.relation_types.all()],
        fields=[
            FieldSpec(**_said(x, "is_required", "column"), values=_values(x))
            for x in project.field_types.all()
        ],
        conf_files=project.conf_files,
    )


def _said(part: Named | Entry, *fields: str) -> dict[str, Any]:
    return {x: getattr(part, x) for x in ("name", "spelling", "former_names", *fields)}


def _rest(entry: Entry, keys: Iterable[str]) -> dict[str, Any]:
    return _said(entry) | {key: entry.rest[key] for key in keys if key in entry.rest}


def _values(type_: AttributeType | FieldType) -> list[ValueSpec]:
    return [ValueSpec(**_rest(x, ("key", "meaning"))) for x in values_of(type_)]


def _role(role: Entry) -> RoleSpec:
    said = _rest(role, ("takes", "is_required", "is_repeated", "is_learned"))
    spelling = role_spelling(role.name, role.spelling, is_repeated=said["is_repeated"])
    former = [*role.former_names, *filter(None, [role.spelling])]
    return replace(RoleSpec(**said), spelling=spelling, former_names=former)
