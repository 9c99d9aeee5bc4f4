"""Taking brat's .conf files into a project's scheme."""

from collections.abc import Collection

from django.db import transaction

from annotator.corpus.models import EventRole, EventType, Origin, Project
from annotator.formats.brat.conf_editing import renamed
from annotator.formats.brat.conf_reader import (
    OVERLAP_RULES,
    declared_attributes,
    declared_labels,
    declared_relations,
    declared_roles,
    declared_styles,
)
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
    ensure_labels(project, declared, declared_styles(files))
    existing = set(project.labels.values_list("name", flat=True))
    for style in declared_styles(files).values():
        if style.name not in existing:
            continue
        label = project.labels.filter(name=style.name)
        if style.colour:
            label.update(colour=style.colour)
        if style.key:
            project.labels.filter(key=style.key).update(key="")
            label.update(key=style.key)
    save_conf_files(project, files)


def save_conf_files(project: Project, files: dict[str, str]) -> None:
    """Keep them, and declare the types that they do. The caller holds the project's lock."""
    project.conf_files = files
    project.save(update_fields=["conf_files"])
    declared = {"origin": Origin.DECLARED}
    for name, applies_to, values in declared_attributes(files):
        defaults = declared | {"applies_to": applies_to, "values": values or [""]}
        project.attribute_types.update_or_create(name=name, defaults=defaults)
    binary = declared_relations(files)
    for name, roles in declared_roles(files, "relations").items():
        if len(roles) == 2 and name not in OVERLAP_RULES:
            sources, targets = roles.values()
            ends = {"sources": sources, "targets": targets, "is_equivalence": name not in binary}
            project.relation_types.update_or_create(name=name, defaults=declared | ends)
    is_event, events = declared_labels(files), declared_roles(files, "events")
    for label in project.labels.all():
        if is_event.get(label.name):
            roles = [
                EventRole(name=name, takes=takes, is_required=False, is_repeated=True)
                for name, takes in events[label.name].items()
            ]
            EventType.objects.update_or_create(label=label, defaults={"roles": roles})
    entities = [name for name, is_so in is_event.items() if not is_so]
    EventType.objects.filter(label__project=project, label__name__in=entities).delete()
