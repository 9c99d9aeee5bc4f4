"""A project's labels, typed by a person or found in files."""

import colorsys
from collections.abc import Iterable, Mapping
from string import ascii_uppercase

from django.db import transaction

from annotator.corpus.models import EventType, Label, Project
from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.records import LabelStyle

# Light, since brat writes black on them. The editor derives its own shades from the hue.
_COLOURS = (
    "#8ec5ff", "#ffa8a0", "#c9b0ff", "#7fdcb4", "#ffd27a",
    "#ffa6dc", "#7fdbe8", "#c5dc78", "#ffb98a", "#b8c2d4",
)  # fmt: skip
_KEYS = "1234567890" + ascii_uppercase


def _colour(number: int) -> str:
    if number < len(_COLOURS):
        return _COLOURS[number]
    # Steps of the golden angle never come back to a hue.
    channels = colorsys.hls_to_rgb(number * 0.381966 % 1, 0.76, 0.8)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def typed_name(typed: str) -> str:
    """brat allows no blank in a name, so blanks become underscores."""
    name = "_".join(typed.split())
    if not 0 < len(name) <= limits.LABEL_CHARACTERS or not name.isprintable():
        raise UserError(f"A name has 1 to {limits.LABEL_CHARACTERS} printable characters.")
    return name


@transaction.atomic
def add_labels(*, project: Project, names: Iterable[str]) -> None:
    wanted = [typed_name(name) for name in names if name.strip()]
    project.lock()
    for name in project.label_ids().keys() & wanted:
        release_name(project, name)
    ensure_labels(project, dict.fromkeys(wanted, False))


def release_name(project: Project, name: str) -> None:
    """It no longer stands for the label that once had it."""
    for label in project.labels.all():
        if name in label.former_names:
            label.former_names.remove(name)
            label.save()


def ensure_labels(
    project: Project, wanted: Mapping[str, bool], styles: Mapping[str, LabelStyle] | None = None
) -> dict[str, int]:
    """Add the wanted labels that are new, and return every label's id by its name.

    `wanted` says of each name whether it is an event's. The caller holds the project's lock.
    """
    labels = {label.name: label for label in project.labels.all()}
    former = {name: label.pk for label in labels.values() for name in label.former_names}
    new = [name for name in wanted if name not in labels and name not in former]
    check_room(len(labels) + len(new))
    styles = styles or {}
    taken = {label.key for label in labels.values()}
    promised = {style.key for style in styles.values()}
    for name in new:
        style = styles.get(name)
        free = (key for key in _KEYS if key not in taken and key not in promised)
        key = style.key if style and style.key and style.key not in taken else next(free, "")
        taken.add(key)
        labels[name] = Label.objects.create(
            project=project,
            name=name,
            colour=(style and style.colour) or _colour(len(labels)),
            key=key,
        )
        if wanted[name]:
            EventType.objects.create(label=labels[name])
    return former | {name: label.pk for name, label in labels.items()}


def check_room(labels: int) -> None:
    if labels > limits.LABELS_PER_PROJECT:
        raise UserError(f"A project has at most {limits.LABELS_PER_PROJECT:,} labels.")
