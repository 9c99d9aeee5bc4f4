"""Changing a project's labels and attributes after they have been used."""

import uuid
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotator.accounts.models import User
from annotator.annotations.content import ids_spoken_of
from annotator.annotations.models import AnnotationSet, Decision, EditLog, Mention, Verdict
from annotator.annotations.selectors import details_by_set
from annotator.corpus.models import Document, Label, Project
from annotator.errors import ConflictError, UserError
from annotator.formats.brat import conf_editing
from annotator.formats.brat.conf_reader import Attribute, declared_attributes, offered_attributes
from annotator.formats.brat.conf_writer import safe
from annotator.learning.models import Suggestion
from annotator.projects.labels import release_name, typed_name
from annotator.search.models import Labelling


@transaction.atomic
def change_label(
    *, label: Label, name: str | None = None, colour: str | None = None, key: str | None = None
) -> None:
    """A key that another label has is exchanged with that label."""
    project = _locked(label.project)
    _refresh(label)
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
    Project.objects.filter(pk=project.pk).update(conf_files=files)


@transaction.atomic
def merge_labels(*, label: Label, into: Label, user: User) -> None:
    """Everyone's mentions, decisions and suggestions move, and `label` goes."""
    project = _locked(label.project)
    _refresh(label, into)
    if label == into:
        raise UserError("Choose another label to merge it into.")
    using = Mention.objects.filter(label=label).values("annotation_set")
    sets = AnnotationSet.objects.filter(pk__in=using)
    # Locked as an edit locks them.
    list(Document.objects.filter(pk__in=sets.values("document")).select_for_update().values("id"))
    sets.update(revision=F("revision") + 1)
    operations = [{"kind": "merge_labels", "label": label.name, "into": into.name}]
    edits = EditLog.objects.filter(annotation_set=OuterRef("pk"))
    EditLog.objects.bulk_create(
        EditLog(
            annotation_set_id=pk,
            user=user,
            edit_id=uuid.uuid4(),
            revision=revision,
            operations=operations,
        )
        # One that nobody has edited has no history yet.
        for pk, revision in sets.filter(Exists(edits)).values_list("id", "revision")
    )
    _drop_doubles(label, into)
    _drop_double_decisions(label, into)
    for model in (Mention, Decision, Suggestion, Labelling):
        model.objects.filter(label=label).update(label=into)
    label.bindings.exclude(terminology__in=into.bindings.values("terminology")).update(label=into)
    into.former_names += [label.name, *label.former_names]
    into.merged_ids += [label.pk, *label.merged_ids]
    into.save()
    files = conf_editing.merged_into(project.conf_files, label.name, into.name)
    Project.objects.filter(pk=project.pk).update(conf_files=files)
    label.delete()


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
    project.conf_files = files
    project.save(update_fields=["conf_files"])


def _locked(project: Project) -> Project:
    project.lock()
    project.refresh_from_db()
    return project


def _refresh(*labels: Label) -> None:
    try:
        for label in labels:
            label.refresh_from_db()
    except Label.DoesNotExist:
        raise ConflictError("That label has just been merged into another.") from None


def _drop_doubles(label: Label, into: Label) -> None:
    """Words that have both labels keep one mention, unless something is said about the other."""
    twin = Mention.objects.filter(
        label=into, annotation_set=OuterRef("annotation_set"), fragments=OuterRef("fragments")
    )
    doubles = Mention.objects.filter(Exists(twin), label=label, flag="")
    for pk, id_, set_id in list(doubles.values_list("id", "brat_id", "annotation_set")):
        ann = Document.objects.values_list("ann", flat=True).get(annotation_sets=set_id)
        if id_ not in ids_spoken_of(ann, details_by_set([set_id])[set_id]):
            Mention.objects.filter(pk=pk).delete()


def _drop_double_decisions(label: Label, into: Label) -> None:
    """A span keeps one decision, so that an undo or a restore takes all of it back."""

    def doubles(own: Label, other: Label) -> QuerySet[Decision]:
        twin = Decision.objects.filter(
            label=other, annotation_set=OuterRef("annotation_set"), fragments=OuterRef("fragments")
        )
        return Decision.objects.filter(Exists(twin), label=own)

    doubles(into, label).filter(verdict=Verdict.REJECTED).delete()
    doubles(label, into).delete()
