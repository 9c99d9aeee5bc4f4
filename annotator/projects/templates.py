"""The schemes that a new project can start from: a template's, or another project's."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from annotator.corpus.models import (
    AttributeType,
    EventType,
    FieldType,
    Origin,
    Project,
    RelationType,
)
from annotator.errors import UserError
from annotator.projects.labels import add_labels
from annotator.projects.naming import Entry, set_values, spell
from annotator.projects.scheme import add_usual_types


class Template(NamedTuple):
    title: str
    description: str
    labels: Sequence[str] = ()
    # The fields of each type, by its name.
    attributes: Mapping[str, Mapping[str, Any]] = {}
    relations: Mapping[str, Mapping[str, Any]] = {}
    fields: Mapping[str, Mapping[str, Any]] = {}


def _assertion(*labels: str) -> dict[str, Any]:
    values = ["present", "negated", "uncertain", "hypothetical", "historical", "someone else's"]
    keys = {value: {"key": key} for value, key in zip(values, "PNUYHE", strict=True)}
    required = {"default": "present", "is_required": True}
    return {"applies_to": labels, "values": values, "options": keys} | required


def _severity(*labels: str) -> dict[str, Any]:
    return {"applies_to": labels, "values": ["mild", "moderate", "severe"]}


def _of_a_drug(*labels: str) -> dict[str, dict[str, Any]]:
    return {f"{label} of": {"sources": [label], "targets": ["Drug"]} for label in labels}


_DOSING = ("Strength", "Dose", "Form", "Route", "Frequency", "Duration")
TEMPLATES = {
    "blank": Template("Blank", "Add labels yourself, or let annotated files bring theirs."),
    "adverse_drug_events": Template(
        "Adverse drug events",
        "Reactions with their assertion and severity, each linked to its drug.",
        ["Drug", "ADR", "Disease", "Symptom"],
        {"Assertion": _assertion("ADR", "Disease", "Symptom"), "Severity": _severity("ADR")},
        {
            "Caused by": {
                "sources": ["ADR"],
                "targets": ["Drug"],
                "target_fields": ["Suspect drug"],
            },
            "Treated with": {
                "sources": ["Disease", "Symptom"],
                "targets": ["Drug"],
                "target_fields": ["Suspect drug"],
            },
        },
        {"Suspect drug": {}, "Serious": {"values": ["yes", "no", "unknown"]}},
    ),
    "clinical_problems": Template(
        "Clinical problems",
        "Problems with their assertion, and the tests and treatments for them.",
        ["Problem", "Test", "Treatment", "Body site"],
        {"Assertion": _assertion("Problem"), "Severity": _severity("Problem")},
        {
            "Located in": {"sources": ["Problem"], "targets": ["Body site"]},
            "Investigates": {"sources": ["Test"], "targets": ["Problem"]},
            "Treats": {"sources": ["Treatment"], "targets": ["Problem"]},
        },
    ),
    "medications": Template(
        "Medications",
        "Drugs, each with its dosing, its reason, and whether it is being taken.",
        ["Drug", *_DOSING, "Reason"],
        {
            "Status": {
                "applies_to": ["Drug"],
                "values": ["taking", "started", "changed", "stopped", "not taken"],
                "options": {"not taken": {"meaning": "negated"}},
                "default": "taking",
                "is_required": True,
            }
        },
        _of_a_drug(*_DOSING) | {"Reason for": {"sources": ["Reason"], "targets": ["Drug"]}},
    ),
}
NAMES = list(TEMPLATES)


def apply_template(project: Project, name: str) -> None:
    if name not in TEMPLATES:
        raise UserError(f"There is no template “{name}”. There are {', '.join(TEMPLATES)}.")
    template, declared = TEMPLATES[name], {"project": project, "origin": Origin.DECLARED}
    add_labels(project=project, names=template.labels)
    if not template.attributes:
        add_usual_types(project)
    types: list[AttributeType | RelationType | FieldType] = [
        *(AttributeType(name=x, **declared, **y) for x, y in template.attributes.items()),
        *(RelationType(name=x, **declared, **y) for x, y in template.relations.items()),
        *(FieldType(name=x, project=project, **y) for x, y in template.fields.items()),
    ]
    for type_ in types:
        spell(type_, type_.name, set())
        if not isinstance(type_, RelationType):
            values = [Entry.read(x, type_.options.get(x, {})) for x in type_.values]
            for value in values:
                spell(value, value.name, set())
            set_values(type_, values)
        type_.save()


def copy_scheme(source: Project, project: Project) -> None:
    """Its labels come with their terminologies. The new project has no scheme yet."""
    source.lock()
    events = {x.pk: x.roles for x in EventType.objects.filter(label__project=source)}
    for label in source.labels.all():
        roles, bindings = events.get(label.pk), list(label.bindings.all())
        _save_copy(label, project=project, merged_ids=[])
        for binding in bindings:
            _save_copy(binding, label=label)
        if roles is not None:
            EventType.objects.create(label=label, roles=roles)
    for types in (source.attribute_types, source.relation_types, source.field_types):
        for type_ in types.all():
            _save_copy(type_, project=project)
    project.conf_files = source.conf_files
    project.save(update_fields=["conf_files"])


def _save_copy(row: Any, **changes: Any) -> None:
    row.pk = None
    for name, value in changes.items():
        setattr(row, name, value)
    row.save()
