"""Adding to a scheme the types, values and roles that annotations use."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from string import digits
from typing import Any, NamedTuple, TypeVar

from annotator.corpus.models import (
    AttributeType,
    EventType,
    FieldType,
    Origin,
    Project,
    RelationType,
    by_any_name,
)
from annotator.formats.records import Detail
from annotator.projects.naming import (
    WILDCARDS,
    Entry,
    find,
    roles_of,
    set_roles,
    set_values,
    spell,
    values_of,
    words_for,
)
from annotator.projects.scheme import ANY, offered_among

_MOST_VALUES = 200  # that a type learns from its uses
_Type = TypeVar("_Type", AttributeType, RelationType, FieldType)


class TypeIds(NamedTuple):
    attributes: dict[str, int]  # by every name
    relations: dict[str, int]
    fields: dict[str, int]


class Use(NamedTuple):
    """What a detail tells of its type."""

    name: str
    kind: str
    value: str
    label: str  # of its mention, if that is known
    other_label: str


def ensure_types(
    project: Project, details: Collection[Detail], labels: Iterable[tuple[str, str]] | None = None
) -> TypeIds:
    """Add the types that these details use and the project lacks, and return the ids of theirs.

    `labels` has for each detail those of its mention and of its other, or blanks. With them, a type
    that nobody has declared is for the labels that it has been seen on, and events learn their
    roles. Without them, a new type is for any label.
    """
    ends = [("", "")] * len(details) if labels is None else labels
    uses: dict[str, dict[Use, None]] = defaultdict(dict)
    for detail, (label, other_label) in zip(details, ends, strict=True):
        value = detail.value or "" if detail.kind in ("attribute", "field_link") else ""
        group = "relation" if detail.kind in ("equivalence", "field_link") else detail.kind
        uses[group][Use(detail.name, detail.kind, value, label, other_label)] = None
    fields = [x.name for x in uses["field"]] + [x.value for x in uses["relation"] if x.value]
    if labels is not None and uses["argument"]:
        _learn_roles(project, uses["argument"])
    field_types = _with_new(project, FieldType, {x: {} for x in fields}) if fields else {}
    return TypeIds(
        _ids(_learn_attributes(project, uses["attribute"]) if uses["attribute"] else {}),
        _ids(_learn_relations(project, uses["relation"], field_types) if uses["relation"] else {}),
        _ids(field_types),
    )


def _ids(types: Mapping[str, AttributeType | RelationType | FieldType]) -> dict[str, int]:
    return {name: type_.pk for name, type_ in types.items()}


def _with_new(
    project: Project, model: type[_Type], wanted: Mapping[str, Mapping[str, Any]]
) -> dict[str, _Type]:
    """Create those that are missing, with these fields, and index all by every name."""
    types: dict[str, _Type] = by_any_name(list(model.objects.filter(project=project)))
    new: dict[str, Mapping[str, Any]] = {x: y for x, y in wanted.items() if x not in types}
    if new:
        taken, made = {*types, *new}, []
        for name, fields in new.items():
            spell(type_ := model(project=project, **fields), name, taken)
            taken |= words_for([type_])
            made.append(type_)
        model.objects.bulk_create(made, ignore_conflicts=True)
        types = by_any_name(list(model.objects.filter(project=project)))
    return types


def _grown(labels: Sequence[str], label: str) -> list[str]:
    """A use whose labels are not known widens only a type that has none yet."""
    if not label:
        return list(labels or ANY)
    return list(labels) if label in labels or set(labels) & {*WILDCARDS} else [*labels, label]


def _learn_attributes(project: Project, uses: Collection[Use]) -> dict[str, AttributeType]:
    new = {x.name: {"origin": Origin.USED, "applies_to": [], "values": []} for x in uses}
    types = _with_new(project, AttributeType, new)
    every = sorted(set(types.values()), key=lambda x: x.pk)
    has_own = any(x.origin == Origin.DECLARED for x in every)
    changed = set()
    for use in uses:
        if (type_ := types[use.name]).origin == Origin.DECLARED:
            continue
        values, labels = values_of(type_), _grown(type_.applies_to, use.label)
        is_new = len(values) < _MOST_VALUES and not find(values, use.value)
        if is_new:
            spell(value := Entry(), use.value, words_for(values))
            set_values(type_, [*values, value])
        if is_new or labels != type_.applies_to or (has_own and type_.origin == Origin.USUAL):
            type_.applies_to, type_.origin = labels, Origin.USED
            changed.add(type_)
    for type_ in changed.intersection(offered_among(every) if changed else ()):  # with their keys
        undeclared = AttributeType.objects.filter(pk=type_.pk).exclude(origin=Origin.DECLARED)
        fields = ("origin", "applies_to", "values", "options")
        undeclared.update(**{name: getattr(type_, name) for name in fields})
    return types


def _learn_relations(
    project: Project, uses: Collection[Use], fields: Mapping[str, FieldType]
) -> dict[str, RelationType]:
    new: dict[str, dict[str, Any]] = {}
    for use in uses:
        blank = {"origin": Origin.USED, "sources": [], "targets": []}
        new.setdefault(use.name, blank | {"is_equivalence": use.kind == "equivalence"})
    types, changed = _with_new(project, RelationType, new), set()
    for use in uses:
        if (type_ := types[use.name]).origin == Origin.DECLARED:
            continue
        before = type_.sources, type_.targets, type_.target_fields
        type_.sources = _grown(type_.sources, use.label)
        if use.kind == "field_link":
            type_.target_fields = _grown(type_.target_fields, fields[use.value].name)
        else:
            type_.targets = _grown(type_.targets, use.other_label or use.label)
        if before != (type_.sources, type_.targets, type_.target_fields):
            changed.add(type_)
    for type_ in changed:
        RelationType.objects.filter(pk=type_.pk).exclude(origin=Origin.DECLARED).update(
            sources=type_.sources, targets=type_.targets, target_fields=type_.target_fields
        )
    return types


def _learn_roles(project: Project, uses: Collection[Use]) -> None:
    for type_ in EventType.objects.filter(label__project=project).select_related("label"):
        roles, before = roles_of(type_), type_.roles
        for use in (x for x in uses if x.label == type_.label.name):
            stem = use.name.rstrip(digits) or use.name  # Theme2 is a Theme
            if not (role := find(roles, use.name) or find(roles, stem)):
                rest = {"takes": [], "is_required": False, "is_repeated": True, "is_learned": True}
                spell(role := Entry(rest=rest), stem, words_for(roles))
                roles.append(role)
            if role.rest.get("is_learned"):
                role.rest["takes"] = _grown(role.rest["takes"], use.other_label)
        set_roles(type_, roles)
        if type_.roles != before:
            type_.save()
