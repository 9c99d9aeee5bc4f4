"""Changing a label, or adding an attribute, in the scheme and in its .conf files."""

from collections.abc import Sequence

from django.db import transaction

from annotator.corpus.models import Label, Project
from annotator.errors import ConflictError
from annotator.formats.brat import conf_editing
from annotator.formats.brat.conf_reader import declared_attributes, offered_attributes
from annotator.formats.brat.conf_writer import safe
from annotator.formats.records import Attribute
from annotator.projects.labels import release_name, typed_name
from annotator.transfer.conf_files import save_conf_files


@transaction.atomic
def change_label(
    *, label: Label, name: str | None = None, colour: str | None = None, key: str | None = None
) -> None:
    """A key that another label has is exchanged with that label."""
    project = _locked(label.project)
    refresh(label)
    files = project.conf_files
    if name is not None and (name := typed_name(name)) != label.name:
        if project.labels.filter(name=name).exists():
            raise ConflictError(f"There is already a label “{name}”. Merge the two instead.")
        release_name(project, name)
        files = conf_editing.renamed(files, label.name, name)
        label.former_names = [*(x for x in label.former_names if x != name), label.name]
        label.name = name
    if colour is not None:
        label.colour = colour
        files = conf_editing.with_colour(files, label.name, colour)
    if key is not None and (key := key.upper()) != label.key:
        Label.objects.filter(pk=label.pk).update(key="")
        if key:
            project.labels.filter(key=key).update(key=label.key)
        label.key = key
        files = conf_editing.with_key(files, label.name, key)
    label.save()
    save_conf_files(project, files)


@transaction.atomic
def add_attribute(*, project: Project, name: str, values: Sequence[str]) -> None:
    files = _locked(project).conf_files
    words = [safe(typed_name(value)) for value in values if value.strip()]
    new = Attribute(safe(typed_name(name)), ["<ANY>"], list(dict.fromkeys(words)))
    offered = offered_attributes(files)
    if any(attribute.name == new.name for attribute in offered):
        raise ConflictError(f"There is already an attribute “{new.name}”.")
    for attribute in [new] if declared_attributes(files) else [*offered, new]:
        files = conf_editing.with_attribute(files, attribute)
    save_conf_files(project, files)


def refresh(*labels: Label) -> None:
    try:
        for label in labels:
            label.refresh_from_db()
    except Label.DoesNotExist:
        raise ConflictError("That label has just been merged into another.") from None


def _locked(project: Project) -> Project:
    project.lock()
    project.refresh_from_db()
    return project
