"""Changing a label, or adding an attribute, in the scheme and in its .conf files."""

from collections.abc import Sequence

from django.db import transaction

from annotator.corpus.models import Project
from annotator.errors import ConflictError
from annotator.formats.brat import conf_editing
from annotator.formats.brat.conf_reader import declared_attributes, offered_attributes
from annotator.formats.brat.conf_writer import safe
from annotator.formats.records import Attribute
from annotator.projects.naming import typed_name
from annotator.transfer.conf_files import save_conf_files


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


def _locked(project: Project) -> Project:
    project.lock()
    project.refresh_from_db()
    return project
