"""A project's labels, typed by a person or found in files."""

import colorsys
from collections.abc import Collection, Iterable, Mapping
from string import ascii_uppercase

from django.db import transaction

from annotator.corpus.models import Label, Project
from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.brat.conf_editing import renamed
from annotator.formats.brat.conf_reading import declared_labels, declared_styles
from annotator.formats.brat.conf_syntax import merged
from annotator.formats.records import Configuration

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


def ensure_labels(project: Project, wanted: Mapping[str, bool]) -> dict[str, int]:
    """All labels' ids, after adding those of `wanted` (name: is an event's) that are new.

    The caller holds the project's lock.
    """
    labels = {label.name: label for label in project.labels.all()}
    former = {name: label.pk for label in labels.values() for name in label.former_names}
    new = [name for name in wanted if name not in labels and name not in former]
    check_room(len(labels) + len(new))
    styles = declared_styles(project.conf_files) if new else {}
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
            is_event=wanted[name],
        )
    return former | {name: label.pk for name, label in labels.items()}


def check_room(labels: int) -> None:
    if labels > limits.LABELS_PER_PROJECT:
        raise UserError(f"A project has at most {limits.LABELS_PER_PROJECT:,} labels.")


@transaction.atomic
def configure(project: Project, conf: Configuration, only: Collection[str] | None) -> None:
    """Take in one of brat's .conf files. Where two say different things, the first stands."""
    project.lock()
    project.refresh_from_db()
    kept = project.conf_files.get(conf.file_name, "")
    brought = {conf.file_name: conf.text}
    for former, name in project.renamed_labels().items():
        brought = renamed(brought, former, name)
    files = {**project.conf_files, conf.file_name: merged(kept, brought[conf.file_name])}
    declared = {k: v for k, v in declared_labels(files).items() if only is None or k in only}
    check_room(len({*declared, *project.labels.values_list("name", flat=True)}))
    project.conf_files = files
    project.save(update_fields=["conf_files"])
    ensure_labels(project, declared)
    existing = set(project.labels.values_list("name", flat=True))
    for style in declared_styles(files).values():
        if style.name not in existing:
            continue
        label = project.labels.filter(name=style.name)
        if style.name in declared:
            label.update(is_event=style.is_event)
        if style.colour:
            label.update(colour=style.colour)
        if style.key:
            project.labels.filter(key=style.key).update(key="")
            label.update(key=style.key)
