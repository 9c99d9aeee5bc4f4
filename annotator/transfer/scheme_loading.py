"""Taking the types that a file declares into a project's scheme.

A declaration replaces the labels of a type that had only been learned from annotations. That type
keeps its values, and the settings that a manager has made. To a type that is declared already a
declaration only adds labels, values and roles: where two disagree, the first stands.
"""

from collections.abc import Callable, Collection, Container, Iterable, Sequence
from typing import Generic

from annotator.annotations.models import Attribute
from annotator.corpus.models import (
    AttributeType,
    EventType,
    FieldType,
    Label,
    Origin,
    Project,
    RelationType,
)
from annotator.formats.records import LabelStyle
from annotator.formats.scheme import (
    AttributeSpec,
    FieldSpec,
    LabelSpec,
    RelationSpec,
    Scheme,
    Spec,
    ValueSpec,
)
from annotator.formats.spelling import spelling_for
from annotator.projects.labels import add_labels, ensure_labels
from annotator.projects.naming import (
    Entry,
    Part,
    give_name,
    names_of,
    roles_of,
    set_roles,
    set_values,
    spell,
    underscored,
    values_of,
    words_for,
)


class _Parts(Generic[Part]):
    """A project's parts of one kind, to which a file's are matched or added."""

    def __init__(self, parts: Iterable[Part], specs: Iterable[Spec] = ()) -> None:
        self.all = list(parts)
        self._by_word = {word: x for x in self.all for word in names_of(x)}
        self._by_word |= {x.name: x for x in self.all}
        self._in_file = {x.name for x in specs}
        self.respelled: list[Part] = []  # so that a new one could have its name

    def find(self, name: str) -> Part | None:
        found = self._by_word.get(name) or self._by_word.get(underscored(name))
        # A file that has both `Pain` and `Pain ?` means two, whatever the project's spellings.
        if found and found.spelling == name and found.name in self._in_file:
            return None if underscored(found.name) != name else found
        return found

    def name_of(self, name: str) -> str:
        return found.name if (found := self.find(name)) else name

    def add(self, part: Part, spec: Spec) -> Part:
        if spec.name in self._by_word:
            self.respelled += give_name(part, spec.name, self.all)
        else:
            spell(part, spec.name, {underscored(spec.name)} & self._by_word.keys())
        part.spelling = _spelling(spec, self._by_word)
        self.all.append(part)
        self._by_word |= {word: x for x in (*self.respelled, part) for word in names_of(x)}
        return part


def _spelling(spec: Spec, taken: Container[str]) -> str:
    """It keeps its file's spelling if that is free, so that an .ann comes back as it came."""
    if spec.spelling:
        return spelling_for(spec.name, taken) if spec.spelling in taken else spec.spelling
    is_word = isinstance(spec, ValueSpec) or spec.name.split() == [spec.name]
    return "" if is_word else spelling_for(spec.name, taken)


def adopt(
    project: Project,
    scheme: Scheme,
    *,
    styles: dict[str, LabelStyle],
    only: Collection[str] | None = None,
    declares: bool = True,
) -> None:
    """`only` are the labels to take. Unless it `declares`, types keep their origins.

    The caller holds the project's lock.
    """
    wanted = [x for x in scheme.labels if only is None or x.name in only or x.spelled in only]
    labels = _adopt_labels(project, wanted, styles)
    if scheme.attributes and declares and not project.documents.exists():
        # Made anew, they come in the file's order.
        names = [x.name for x in scheme.attributes]
        project.attribute_types.filter(origin=Origin.USUAL, name__in=names).delete()

    def todays(names: Iterable[str]) -> list[str]:
        return _joined(map(labels.name_of, names))

    for label in wanted:
        if label.is_identifying and (row := labels.find(label.name)) and not row.is_identifying:
            row.is_identifying, row.patterns = True, list(label.patterns)
            row.save(update_fields=["is_identifying", "patterns"])
        if label.is_event and (row := labels.find(label.name)):
            _adopt_roles(row, label, todays, declares)
    fields = _adopt_fields(project, scheme.fields)
    _adopt_attributes(project, scheme.attributes, todays, declares)
    _adopt_relations(project, scheme.relations, todays, fields, declares)


_Todays = Callable[[Iterable[str]], list[str]]


def _joined(*lists: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))


def _adopt_labels(
    project: Project, specs: Sequence[LabelSpec], styles: dict[str, LabelStyle]
) -> _Parts[Label]:
    labels = _Parts(project.labels.all(), specs)
    if not (new := {x.name: x for x in specs if not labels.find(x.name)}):
        return labels
    taken = words_for(labels.all)
    add_labels(project=project, names=[name for name in new if name in taken])
    own = {x.name: LabelStyle(x.name, x.colour, x.key) for x in new.values() if x.colour}
    ensure_labels(project, dict.fromkeys(new, False), styles | own)
    rows = list(project.labels.all())
    taken = words_for(x for x in rows if x.name not in new) | new.keys()
    for label in (x for x in rows if x.name in new):
        spec = new[label.name]
        label.spelling, label.short_name = _spelling(spec, taken), spec.short_name
        label.key = "" if spec.colour and not spec.key else label.key  # as its export had none
        label.save()
        taken.add(label.spelling)
    return _Parts(rows, specs)


def _adopt_roles(label: Label, spec: LabelSpec, todays: _Todays, declares: bool) -> None:
    event = EventType.objects.get_or_create(label=label)[0]
    roles = _Parts(roles_of(event), spec.roles)
    for given in spec.roles:
        role = roles.find(given.name) or roles.add(Entry(), given)
        if not role.rest or (declares and role.rest.get("is_learned") and not given.is_learned):
            # A learned role is optional and repeats, unless a manager has said otherwise.
            role.rest = {
                "is_required": given.is_required or role.rest.get("is_required", False),
                "is_repeated": given.is_repeated and role.rest.get("is_repeated", True),
            }
            role.rest |= {"is_learned": True} if given.is_learned else {}
        role.rest["takes"] = _joined(role.rest.get("takes", ()), todays(given.takes))
    set_roles(event, roles.all)
    event.save()


def _adopt_values(
    row: AttributeType | FieldType, specs: Sequence[ValueSpec], keys: set[str], *, replaces: bool
) -> _Parts[Entry]:
    """`keys` are those that values have, and gets the new ones.

    If the file `replaces` the list, its values come first, and then the earlier ones that stay.
    """
    values, listed = _Parts(values_of(row), specs), []
    for spec in specs:
        if not (value := values.find(spec.name)):
            value = values.add(Entry(), spec)
            value.rest = {} if spec.meaning is None else {"meaning": spec.meaning}
            if spec.key is not None and spec.key not in keys:
                value.rest["key"] = spec.key
                keys.update(spec.key)
        listed.append(value)
    if replaces and isinstance(row, AttributeType):
        staying = _staying_values(row)
        set_values(
            row, list(dict.fromkeys([*listed, *(x for x in values.all if x.name in staying)]))
        )
    else:
        set_values(row, values.all)
    return values


def _staying_values(row: AttributeType) -> set[str]:
    """A learned type has its values from annotations or a manager. A usual one's may be unused."""
    if row.pk is None or row.origin == Origin.USED:
        return set(row.values)
    return set(Attribute.objects.filter(type=row).values_list("value", flat=True).distinct())


def _adopt_fields(project: Project, specs: Sequence[FieldSpec]) -> _Parts[FieldType]:
    fields = _Parts(project.field_types.all(), specs)
    for spec in specs:
        row = fields.find(spec.name)
        if row is None or row.values:  # free text stays free
            new = FieldType(project=project, is_required=spec.is_required, column=spec.column)
            _adopt_values(row := row or fields.add(new, spec), spec.values, set(), replaces=False)
            row.save()
    for row in fields.respelled:
        row.save()
    return fields


def _is_replaced(row: AttributeType | RelationType, origin: str, declares: bool) -> bool:
    """Whether the file's type takes the place of this one, which is new or only learned."""
    return row.pk is None or (declares and origin == Origin.DECLARED != row.origin)


def _adopt_attributes(
    project: Project, specs: Sequence[AttributeSpec], todays: _Todays, declares: bool
) -> None:
    types = _Parts(project.attribute_types.all(), specs)
    keys = {key for x in types.all for y in x.options.values() if (key := y.get("key"))}
    for spec in specs:
        row = types.find(spec.name) or types.add(AttributeType(project=project, values=[]), spec)
        replaces = _is_replaced(row, spec.origin, declares)
        if not replaces and (spec.origin == Origin.USUAL or _is_other_kind(row, spec)):
            continue
        values = _adopt_values(row, spec.values, keys, replaces=replaces)
        row.applies_to = _joined(() if replaces else row.applies_to, todays(spec.applies_to))
        if replaces:
            default = None if spec.default is None else values.name_of(spec.default)
            row.default = next((x for x in (row.default, default) if x in row.values), None)
            row.origin, row.is_required = spec.origin, row.is_required or spec.is_required
        row.save()
    for row in types.respelled:
        row.save()


def _is_other_kind(row: AttributeType, spec: AttributeSpec) -> bool:
    """A declared flag takes no values, and a type with values is no flag."""
    return row.origin == Origin.DECLARED and any(row.values) != any(x.name for x in spec.values)


def _adopt_relations(
    project: Project,
    specs: Sequence[RelationSpec],
    todays: _Todays,
    fields: _Parts[FieldType],
    declares: bool,
) -> None:
    types = _Parts(project.relation_types.all(), specs)
    for spec in specs:
        row = types.find(spec.name) or types.add(RelationType(project=project), spec)
        if _is_replaced(row, spec.origin, declares):
            row.origin, row.sources, row.targets = spec.origin, [], []
            row.is_equivalence = spec.is_equivalence
            row.is_required |= spec.is_required
        row.sources = _joined(row.sources, todays(spec.sources))
        row.targets = _joined(row.targets, todays(spec.targets))
        known = (x.name for x in map(fields.find, spec.target_fields) if x)
        row.target_fields = _joined(row.target_fields, known)
        row.save()
    for row in types.respelled:
        row.save()
