"""Taking brat's .conf files into a project's scheme."""

from collections.abc import Collection

from django.db import transaction

from annotator.corpus.models import Project
from annotator.formats.brat.conf_editing import renamed
from annotator.formats.brat.conf_reader import declared_labels, declared_styles
from annotator.formats.brat.conf_syntax import merged
from annotator.formats.records import Configuration
from annotator.projects.labels import check_room, ensure_labels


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
    ensure_labels(project, declared, declared_styles(files))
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
