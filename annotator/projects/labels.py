"""A project's labels, typed by a person or found in files."""

import colorsys
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from annotator.corpus.models import EventType, Label, Named, Project, by_any_name
from annotator.errors import ConflictError, UserError
from annotator.formats import limits
from annotator.formats.records import LabelStyle
from annotator.projects.naming import (
    WILDCARDS,
    give_name,
    namesake,
    rename,
    spell,
    typed_name,
    underscored,
    without,
    words_for,
)

# Light, since brat writes black on them. The editor derives its own shades from the hue.
_COLOURS = (
    "#8ec5ff", "#ffa8a0", "#c9b0ff", "#7fdcb4", "#ffd27a",
    "#ffa6dc", "#7fdbe8", "#c5dc78", "#ffb98a", "#b8c2d4",
)  # fmt: skip
_IDENTIFYING = {
    "Person": [],
    "Place": [],
    "Calendar date": ["date"],
    "Record number": ["record"],
    "Contact": ["phone", "email", "web"],
}
_KEYS = "1234567890" + ascii_uppercase


def _colour(number: int) -> str:
    if number < len(_COLOURS):
        return _COLOURS[number]
    # Steps of the golden angle never come back to a hue.
    channels = colorsys.hls_to_rgb(number * 0.381966 % 1, 0.76, 0.8)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


@transaction.atomic
def add_labels(*, project: Project, names: Iterable[str]) -> None:
    """Add those that are new. A name that stood for another label no longer does."""
    wanted = [typed_name(name) for name in names if name.strip()]
    project.lock()
    labels = list(project.labels.all())
    check_room(len({underscored(name) for name in (*wanted, *(x.name for x in labels))}))
    for name in wanted:
        if namesake(labels, name):
            continue
        taken = {x.key for x in labels}
        key = next((key for key in _KEYS if key not in taken), "")
        label = Label(project=project, colour=_colour(len(labels)), key=key)
        for changed in (*give_name(label, name, labels), label):
            changed.save()
        labels.append(label)


def ensure_labels(
    project: Project, wanted: Mapping[str, bool], styles: Mapping[str, LabelStyle] | None = None
) -> dict[str, int]:
    """Add the wanted labels that no name stands for yet, and return the ids by every name.

    `wanted` says of each name whether it is an event's. The caller holds the project's lock.
    """
    labels = list(project.labels.all())
    words = words_for(labels)
    new = [name for name in wanted if name not in words]
    check_room(len(labels) + len(new))
    words.update(new)
    styles = styles or {}
    taken = {label.key for label in labels}
    promised = {style.key for style in styles.values()}
    for name in new:
        style = styles.get(name)
        free = (key for key in _KEYS if key not in taken and key not in promised)
        key = style.key if style and style.key and style.key not in taken else next(free, "")
        taken.add(key)
        label = Label(
            project=project, colour=(style and style.colour) or _colour(len(labels)), key=key
        )
        spell(label, name, words)
        label.save()
        labels.append(label)
        words |= words_for([label])
        if wanted[name]:
            EventType.objects.create(label=label)
    return {name: label.pk for name, label in by_any_name(labels).items()}


@transaction.atomic
def change_label(
    *,
    label: Label,
    name: str | None = None,
    short_name: str | None = None,
    colour: str | None = None,
    key: str | None = None,
    is_identifying: bool | None = None,
    patterns: Sequence[str] | None = None,
) -> None:
    """A key that another label has is exchanged with that label."""
    project = label.project
    project.lock()
    refresh(label)
    if name is not None and (name := typed_name(name)) != label.name:
        replace_label(project, label.name, name)
        for changed in rename(label, name, without(project.labels.all(), label)):
            changed.save()
    if short_name is not None:
        label.short_name = typed_name(short_name) if short_name.strip() else ""
    if colour is not None:
        label.colour = colour
    if key is not None and (key := key.upper()) != label.key:
        Label.objects.filter(pk=label.pk).update(key="")
        if key:
            project.labels.filter(key=key).update(key=label.key)
        label.key = key
    if patterns is not None:
        label.patterns = list(dict.fromkeys(patterns))
        label.is_identifying |= bool(patterns)
    if is_identifying is not None:
        label.is_identifying = is_identifying
        label.patterns = label.patterns if is_identifying else []
    label.save()


@transaction.atomic
def add_identifying_labels(project: Project) -> None:
    """The usual ones. A label that has such a name already becomes identifying."""
    known = {underscored(x).casefold(): pk for x, pk in project.label_ids().items()}
    taken = {name for own in project.labels.values_list("patterns", flat=True) for name in own}
    for name, patterns in _IDENTIFYING.items():
        if pk := known.get(underscored(name).casefold()):
            label = project.labels.get(pk=pk)
        elif taken.isdisjoint(patterns):
            add_labels(project=project, names=[name])
            label = project.labels.get(name=name)
        else:
            continue
        free = [x for x in patterns if x not in taken]
        change_label(label=label, is_identifying=True, patterns=[*label.patterns, *free])


def inherit_identifying(heir: Label, gone: Label) -> None:
    """Mentions that were marked as identifying stay so. The caller saves the heir."""
    heir.is_identifying |= gone.is_identifying
    heir.patterns = list(dict.fromkeys([*heir.patterns, *gone.patterns]))


def replace_label(project: Project, old: str, new: str | None) -> None:
    """Put another label's name, or none, wherever a type names this one."""
    for attribute in project.attribute_types.all():
        if old in attribute.applies_to:
            attribute.applies_to = replaced(attribute.applies_to, old, new)
            attribute.save(update_fields=["applies_to"])
    for relation in project.relation_types.all():
        if old in (*relation.sources, *relation.targets):
            relation.sources = replaced(relation.sources, old, new)
            relation.targets = replaced(relation.targets, old, new)
            relation.save(update_fields=["sources", "targets"])
    for event in EventType.objects.filter(label__project=project):
        if any(old in role["takes"] for role in event.roles):
            event.roles = [x | {"takes": replaced(x["takes"], old, new)} for x in event.roles]
            event.save()


def replaced(names: Iterable[str], old: str, new: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, (new if x == old else x for x in names))))


def united(names: Sequence[str], others: Sequence[str]) -> list[str]:
    """The labels that either of two types is for."""
    return ["<ANY>"] if "<ANY>" in (*names, *others) else list(dict.fromkeys([*names, *others]))


def listed_labels(project: Project, names: Sequence[str]) -> list[str]:
    """Check the labels that a type is to be for, and return today's names."""
    known = {name: x.name for name, x in by_any_name(list(project.labels.all())).items()}
    known |= {x: x for x in WILDCARDS}
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"This project has no label “{unknown[0]}”.")
    return list(dict.fromkeys(known[name] for name in names))


def refresh(*parts: Named | EventType) -> None:
    try:
        for part in parts:
            part.refresh_from_db()
    except ObjectDoesNotExist:
        raise ConflictError("That has just been deleted, or merged into another.") from None


def check_room(labels: int) -> None:
    if labels > limits.LABELS_PER_PROJECT:
        raise UserError(f"A project has at most {limits.LABELS_PER_PROJECT:,} labels.")
