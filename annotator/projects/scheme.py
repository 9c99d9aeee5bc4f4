"""Reading a project's scheme, and finding its types by whatever they were once called."""

from collections.abc import Iterable
from functools import cached_property
from string import digits

from annotator.corpus.models import (
    AttributeType,
    EventType,
    FieldType,
    Label,
    Origin,
    Project,
    RelationType,
    by_any_name,
)
from annotator.formats.records import USUAL_ATTRIBUTES, Detail
from annotator.projects.naming import Entry, find, roles_of, values_of
from annotator.projects.options import fill_options

ANY = ["<ANY>"]


def add_usual_types(project: Project) -> None:
    for name, applies_to, values in USUAL_ATTRIBUTES:
        project.attribute_types.create(
            name=name, origin=Origin.USUAL, applies_to=applies_to, values=values or [""]
        )


def offered_attribute_types(project: Project) -> list[AttributeType]:
    """Each with a key and a meaning for its values. The project's own come before the usual."""
    return offered_among(project.attribute_types.all())


def offered_among(types: Iterable[AttributeType]) -> list[AttributeType]:
    offered = sorted(types, key=lambda x: x.origin == Origin.USUAL)
    if any(x.origin == Origin.DECLARED for x in offered):
        offered = [x for x in offered if x.origin != Origin.USUAL]
    fill_options(offered)
    return offered


def default_attributes(label: Label) -> list[Detail]:
    """The attributes that a new mention with this label gets. They name no mention yet."""
    types = list(label.project.attribute_types.exclude(default=None))
    is_event = bool(types) and EventType.objects.filter(label=label).exists()
    words = {label.name, *ANY, "<EVENT>" if is_event else "<ENTITY>"}
    return [
        Detail("attribute", "", x.name, "", x.default) for x in types if words & {*x.applies_to}
    ]


def todays_detail(project: Project, detail: Detail) -> Detail:
    """For one detail. For several, keep a `TodaysNames`."""
    return TodaysNames(project).detail(detail)


class TodaysNames:
    """Translates spellings and former names. Each kind of type is read once, when first needed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._values: dict[tuple[str, str, str], str] = {}

    def detail(self, detail: Detail, label: str = "") -> Detail:
        """Return it with today's names for its type, value, role and field. Unknown ones stay.

        `label` is that of an argument's trigger. Without it, every type of event is asked.
        """
        kind, name, value = detail.kind, detail.name, detail.value
        if kind in ("attribute", "field"):
            if type_ := (self.attributes if kind == "attribute" else self.fields).get(name):
                if value is not None and (kind, name, value) not in self._values:
                    self._values[kind, name, value] = _value(type_, name, value)
                name, value = type_.name, None if value is None else self._values[kind, name, value]
        elif kind in ("relation", "equivalence", "field_link"):
            name = self.relations[name].name if name in self.relations else name
            if kind == "field_link" and value in self.fields:
                value = self.fields[value].name
        elif kind == "argument":
            name = self.role(name, label)
        is_same = (name, value) == (detail.name, detail.value)
        return detail if is_same else detail._replace(name=name, value=value)

    def role(self, name: str, label: str = "") -> str:
        """brat numbers a role that is repeated, and the number stays: Theme2 is a Theme."""
        roles = self._roles.get(label) or [x for some in self._roles.values() for x in some]
        for stem in (name, name.rstrip(digits)):
            if role := find(roles, stem):
                return role.name + name[len(stem) :]
        return name

    @cached_property
    def attributes(self) -> dict[str, AttributeType]:
        return by_any_name(list(self._project.attribute_types.all()))

    @cached_property
    def relations(self) -> dict[str, RelationType]:
        return by_any_name(list(self._project.relation_types.all()))

    @cached_property
    def fields(self) -> dict[str, FieldType]:
        return by_any_name(list(self._project.field_types.all()))

    @cached_property
    def _roles(self) -> dict[str, list[Entry]]:
        types = EventType.objects.filter(label__project=self._project).select_related("label")
        by_label = by_any_name([x.label for x in types])
        return {name: roles_of(label.event_type) for name, label in by_label.items()}


def _value(type_: AttributeType | FieldType, type_name: str, value: str) -> str:
    values = values_of(type_)
    merged_flags = (x for x in values if not value and type_name in x.rest.get("flags", ()))
    found = next(merged_flags, None) or find(values, value)
    return found.name if found else value
