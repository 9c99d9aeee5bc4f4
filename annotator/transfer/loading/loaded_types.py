"""The labels and types that loaded annotations use: today's names for them, and new ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from annotator.corpus.models import AttributeType, EventType, Named, Project
from annotator.editing.stored_names import StoredNames
from annotator.formats.brat.conf_reader import declared_labels, declared_styles
from annotator.formats.records import Annotations, Detail
from annotator.formats.spelling import is_accepted
from annotator.projects.labels import ensure_labels
from annotator.projects.naming import Entry, roles_of, set_roles, set_values, underscored, values_of
from annotator.projects.scheme import TodaysNames
from annotator.transfer.conf_files import give_short_names

_TYPED = ("attribute", "relation", "equivalence", "argument")


def label_ids_for(project: Project, loaded: Sequence[Annotations]) -> dict[str, int]:
    """Add the labels that are new. One that has events in any file is an event's."""
    known = project.label_ids()
    used = dict.fromkeys(mention.label for read in loaded for mention in read.mentions)
    # An earlier load may have written its blanks as underscores.
    names = {x: underscored(x) if x not in known and underscored(x) in known else x for x in used}
    ids = known
    if not known.keys() >= set(names.values()):
        wanted = dict.fromkeys(names.values(), False)
        ids = ensure_labels(project, wanted, declared_styles(project.conf_files))
        give_short_names(project.labels.exclude(pk__in=known.values()), project.conf_files)
    own = {word: ids[name] for word, name in names.items()}
    if events := {own[x] for read in loaded for x in read.event_labels if x in own}:
        declared = declared_labels(project.conf_files).items()
        events -= {ids.get(name) for name, is_event in declared if not is_event}
        EventType.objects.bulk_create([EventType(pk=x) for x in events], ignore_conflicts=True)
    return own


class DetailNames:
    """Gives loaded details the names that their types have today."""

    def __init__(self, project: Project) -> None:
        self._names, self._codes = TodaysNames(project), StoredNames()
        self._known: dict[tuple[str, str, str | None, str], tuple[str, str | None]] = {}

    def details_of(self, read: Annotations) -> list[Detail]:
        """Of details that a merge of types has made one, the first counts."""
        labels = {x.id: x.label for x in read.mentions}
        details = [self._todays(x, labels) for x in read.details]
        if all(x is y for x, y in zip(details, read.details, strict=True)):
            return details
        first: dict[object, Detail] = {}
        return [x for x in details if first.setdefault(x.key, x) is x]

    def _todays(self, x: Detail, labels: dict[str, str]) -> Detail:
        if x.kind == "code":
            return x if (name := self._codes.of(x.name)) == x.name else x._replace(name=name)
        if x.kind not in _TYPED and x.kind not in ("field", "field_link"):
            return x
        label = labels.get(x.mention, "") if x.kind == "argument" else ""
        if (key := (x.kind, x.name, x.value, label)) not in self._known:
            relations, named = self._names.relations, x
            if (
                x.kind == "relation"
                and x.name not in relations
                and underscored(x.name) in relations
            ):
                named = x._replace(name=underscored(x.name))
            new = self._names.detail(named, label)
            self._known[key] = new.name, new.value
        name, value = self._known[key]
        return x if name == x.name and value == x.value else x._replace(name=name, value=value)


class OwnSpellings:
    """A name that first comes in an .ann is spelled as it came, also if brat frowns on it.

    Otherwise that file would not come back as it is. Make one before the types are added, and call
    `restore` afterwards.
    """

    def __init__(self, project: Project, loaded: Sequence[Annotations]) -> None:
        self._project = project
        self._words = _odd_words(loaded)
        if self._words:
            self._words -= {x.name for x, _ in self._parts() if x.spelling}

    def restore(self) -> None:
        for part, save in self._parts() if self._words else ():
            if part.spelling and part.name in self._words:
                part.spelling = ""
                save()

    def _parts(self) -> Iterator[tuple[Named | Entry, Callable[[], None]]]:
        """Yield each part, with the function that saves it."""
        project = self._project
        attributes = list(project.attribute_types.all())
        for row in (*project.labels.all(), *attributes, *project.relation_types.all()):
            yield row, partial(row.save, update_fields=["spelling"])
        for attribute in attributes:
            values = values_of(attribute)
            yield from ((x, partial(_save_values, attribute, values)) for x in values)
        for event in EventType.objects.filter(label__project=project):
            roles = roles_of(event)
            yield from ((x, partial(_save_roles, event, roles)) for x in roles)


def _odd_words(loaded: Sequence[Annotations]) -> set[str]:
    """The names in these files' own lines that brat would not accept."""
    if not (odd := {x for x in _words_in(loaded) if not is_accepted(x)}):
        return odd
    own = ((read, _words_in([read]) & odd) for read in loaded if read.ann)
    return {x for read, words in own for x in words if x not in read.typed_names}


def _words_in(loaded: Sequence[Annotations]) -> set[str]:
    details = [x for read in loaded for x in read.details if x.kind in _TYPED]
    labels = {x.label for read in loaded for x in read.mentions}
    return labels | {x.name for x in details} | {x.value for x in details if x.value}


def _save_values(attribute: AttributeType, values: list[Entry]) -> None:
    set_values(attribute, values)
    attribute.save(update_fields=["options"])


def _save_roles(event: EventType, roles: list[Entry]) -> None:
    set_roles(event, roles)
    event.save()
