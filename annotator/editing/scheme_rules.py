"""What a project's scheme allows a detail to be.

A type that was only learned from files is not held to the labels that they used it on.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from string import digits

from annotator.annotations.models import Attribute
from annotator.corpus.models import (
    AttributeType,
    EventRole,
    EventType,
    Label,
    Named,
    Origin,
    Project,
    by_any_name,
)
from annotator.formats.records import Detail
from annotator.projects.scheme import TodaysNames, offered_among


class SchemeRules:
    """Each check returns the fault in a detail that has today's names, or "" if it has none."""

    KINDS = ("attribute", "relation", "equivalence", "field_link", "argument", "field")

    def __init__(self, project: Project) -> None:
        self._project, self.names = project, TodaysNames(project)

    def label_named(self, name: str) -> str:
        return self._labels[name].name if name in self._labels else name

    def is_event(self, label: str) -> bool:
        return label in self._roles

    def fault_in_type(self, detail: Detail, label: str) -> str:
        name, value = detail.name, detail.value or ""
        if detail.kind == "attribute":
            return self._in_attribute(name, value)
        if detail.kind == "field":
            return self._in_field(name, value)
        if detail.kind == "argument":
            if label and self._role(label, name) is None:
                roles = [role["name"] for role in self._roles.get(label, ())]
                return _lacks(f"An event of {label}", f"role “{name}”", roles)
            return ""
        return self._in_relation(detail)

    def fault_in_ends(self, detail: Detail, label: str, other: str) -> str:
        """`label` and `other` are those of its mentions, and blank for one that is not there."""
        name, ends = detail.name, list[tuple[str, Sequence[str], str]]()
        if detail.kind == "attribute":
            attribute = self.names.attributes.get(name)
            if attribute and attribute.origin == Origin.DECLARED:
                ends = [(label, attribute.applies_to, "applies to")]
        elif detail.kind == "argument":
            takes = self._role(label, name)
            ends = [] if takes is None else [(other, takes, "takes")]
        elif detail.kind != "field" and (type_ := self.names.relations.get(name)):
            if type_.origin == Origin.DECLARED and type_.is_equivalence:
                ends = [(label, [*type_.sources, *type_.targets], "joins")]
            elif type_.origin == Origin.DECLARED:
                ends = [(label, type_.sources, "starts at"), (other, type_.targets, "points at")]
        for found, allowed, verb in ends:
            if found and not {found, "<ANY>", self._wildcard(found)} & {*allowed}:
                listed = ", ".join(dict.fromkeys(allowed)) or "no label"
                return f"{name} {verb} {listed}, not {found}."
        return ""

    def _in_attribute(self, name: str, value: str) -> str:
        if not (type_ := self._offered.get(name)):
            valued = f" with the value “{value}”" if value else ""
            return _lacks("This project", f"attribute “{name}”{valued}", self._offered)
        if value in type_.values:
            return ""
        used = Attribute.objects.filter(type=type_, value=value)
        if type_.origin == Origin.USED and used.exists():
            return ""  # it has more values than it lists
        if not any(type_.values):
            return f"{name} is only on or off, so its value is blank, not “{value}”."
        return _lacks(name, f"value “{value}”", filter(None, type_.values))

    def _in_field(self, name: str, value: str) -> str:
        if not (type_ := self.names.fields.get(name)):
            return _lacks("This project", f"field “{name}”", _names(self.names.fields.values()))
        if value and type_.values and value not in type_.values:
            return _lacks(name, f"value “{value}”", type_.values)
        return ""

    def _in_relation(self, detail: Detail) -> str:
        name, types = detail.name, self.names.relations
        if not (type_ := types.get(name)):
            # Until a type is declared, a script brings its own, as a file does.
            is_open = not any(x.origin == Origin.DECLARED for x in types.values())
            if is_open and detail.kind != "field_link":
                return ""
            return _lacks("This project", f"relation “{name}”", _names(types.values()))
        if type_.is_equivalence != (detail.kind == "equivalence"):
            return f"{name} is {'an' if type_.is_equivalence else 'no'} equivalence."
        if detail.kind == "field_link" and detail.value not in type_.target_fields:
            return f"{name} can't point at a field “{detail.value}”."
        return ""

    def _role(self, label: str, name: str) -> list[str] | None:
        """What it takes. brat numbers a role that is repeated: Theme2 is a Theme."""
        takes = {role["name"]: role["takes"] for role in self._roles.get(label, ())}
        return takes.get(name, takes.get(name.rstrip(digits)))

    def _wildcard(self, label: str) -> str:
        return "<EVENT>" if label in self._roles else "<ENTITY>"

    @cached_property
    def _offered(self) -> dict[str, AttributeType]:
        return {x.name: x for x in offered_among(dict.fromkeys(self.names.attributes.values()))}

    @cached_property
    def _labels(self) -> dict[str, Label]:
        return by_any_name(list(self._project.labels.all()))

    @cached_property
    def _roles(self) -> dict[str, list[EventRole]]:
        types = EventType.objects.filter(label__project=self._project)
        return dict(types.values_list("label__name", "roles"))


def _names(types: Iterable[Named]) -> Iterable[str]:
    return dict.fromkeys(x.name for x in types)


def _lacks(owner: str, what: str, known: Iterable[str]) -> str:
    listed = ", ".join(known) or "none"
    return f"{owner} has no {what}. It has {listed}, and a manager adds others in Settings."
