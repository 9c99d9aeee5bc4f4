"""Moving one project's documents, work and scheme into another.

No label, type, value or role changes its name, so every set and its history stay as they are.
Those of the same name become one. Where that could not be done without a loss, nothing is moved.
"""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator.accounts.models import User
from annotator.annotations import models
from annotator.annotations.locks import lock_all_work
from annotator.annotations.models import AnnotationSet, BulkChange, Decision, Mention
from annotator.audit.log import SITTING
from annotator.corpus.models import (
    AttributeType,
    FieldType,
    Named,
    Origin,
    Project,
    RelationType,
)
from annotator.errors import ConflictError, UserError
from annotator.formats import limits
from annotator.jobs.models import ACTIVE
from annotator.learning.models import Claim, DueDocument, LabelError, Piece, Preannotation, Vectors
from annotator.learning.services import ask_for_suggestions
from annotator.projects.labels import check_room, inherit_identifying, united
from annotator.projects.metadata import columns_of
from annotator.projects.naming import Part, give_name, namesake, set_values, values_of, words_for
from annotator.projects.scheme import offered_attribute_types
from annotator.projects.type_marks import Marks, marks_by_type
from annotator.scheme.changing import keep_offered_attributes, note
from annotator.scheme.label_merging import unite_roles
from annotator.scheme.merged_codes import move_bindings
from annotator.scheme.values import rows_of
from annotator.wording import count

_FOLDER = "merged"
_LINKS = (models.Relation, models.Equivalence, models.FieldLink)


@transaction.atomic
def move_into(*, project: Project, into: Project, name: str, user: User) -> None:
    """The project is left with no document, for the caller to delete."""
    if name.strip() != project.name:
        raise UserError(f"To merge this project, give its name: {project.name}")
    if project == into:
        raise UserError("Choose another project to merge it into.")
    for one in sorted((project, into), key=lambda x: x.pk):
        lock_all_work(one)
        one.refresh_from_db()
    _check_quiet(project, into, user)
    moved = count(project.documents.count(), "document")
    for model in (Preannotation, Piece, Claim, Vectors, DueDocument):
        model.objects.filter(document__project=project).delete()
    LabelError.objects.filter(annotation_set__document__project=project).delete()
    _move_labels(project, into, user)
    marks = marks_by_type(project)
    _move_attributes(project, into)
    _move_fields(project, into)
    _move_relations(project, into)
    _move_marks(project, marks, marks_by_type(into))
    _keep_withheld(project, into)
    into.deleted_labels += project.deleted_labels
    into.save(update_fields=["chosen_columns", "withheld_columns", "deleted_labels"])
    _avoid_taken_names(project, into)
    AnnotationSet.objects.filter(document__project=project).update(guideline_version=0)
    project.bulk_changes.update(project=into)
    project.documents.update(project=into)
    for one in (project, into):
        note(one, user, f"Merged the project “{project.name}” into “{into.name}”, with {moved}")
    ask_for_suggestions(project=into)


def _check_quiet(project: Project, into: Project, user: User) -> None:
    if project.is_being_deleted or into.is_being_deleted:
        raise ConflictError("One of the two is being deleted.")
    outsiders = project.memberships.exclude(user__in=into.memberships.values("user"))
    if names := sorted(outsiders.values_list("user__username", flat=True)):
        raise UserError(
            f"Not everyone here is in {into.name}. Add {', '.join(names)} to its team, "
            "or remove them from this one."
        )
    if project.jobs.filter(state__in=ACTIVE).exists():
        raise ConflictError("A load or a training is under way here. Wait for it, or cancel it.")
    lately = AnnotationSet.objects.filter(
        document__project=project, changed_at__range=(timezone.now() - SITTING, timezone.now())
    )
    if work := lately.exclude(annotator=None).exclude(annotator=user).first():
        raise ConflictError(f"{work.annotator} is working here. Wait until they have stopped.")


def _joined(part: Part, parts: list[Part]) -> Part:
    """Return its twin among the other project's parts, or add it to them. The caller saves all."""
    twin = namesake(parts, part.name)
    if twin and twin.name != part.name:
        raise UserError(f"“{part.name}” is “{twin.name}” there. Give the two the same name first.")
    words = sorted(words_for([part]) - words_for(parts))
    if twin:
        twin.former_names += words
        return twin
    part.former_names = words
    give_name(part, part.name, parts)
    parts.append(part)
    return part


def _save(parts: Sequence[Named], into: Project) -> None:
    for part in parts:
        part.project = into  # type: ignore[attr-defined]
        part.save()


def _move_labels(project: Project, into: Project, user: User) -> None:
    labels = list(into.labels.all())
    for label in project.labels.all():
        keys = {x.key for x in labels}
        if (twin := _joined(label, labels)) == label:
            label.key = "" if label.key in keys else label.key
            continue
        move_bindings(label, twin, user)
        of_project = {"annotation_set__document__project": project, "label": label}
        for model in (Mention, Decision):
            model.objects.filter(**of_project).update(label=twin)
        BulkChange.objects.filter(label=label).update(label=twin)
        twin.merged_ids += [label.pk, *label.merged_ids]
        inherit_identifying(twin, label)
        unite_roles(label, twin)
    check_room(len(labels))
    _save(labels, into)


def _move_attributes(project: Project, into: Project) -> None:
    for usual in project.attribute_types.filter(origin=Origin.USUAL):
        if not rows_of(usual).exists():
            usual.delete()
    for one in (project, into):
        keep_offered_attributes(one)
    types = offered_attribute_types(into)
    keys = {option["key"] for type_ in types for option in type_.options.values()}
    for type_ in project.attribute_types.all():
        for option in (x for x in type_.options.values() if x.get("key") in keys):
            del option["key"]  # so it gets a free one
        if (twin := _joined(type_, types)) != type_:
            _check_alike(type_, type_.values == [""], twin.values == [""], "only on or off")
            twin.applies_to = united(twin.applies_to, type_.applies_to)
            _unite_values(type_, twin)
    _save(types, into)


def _move_fields(project: Project, into: Project) -> None:
    types = list(into.field_types.all())
    for type_ in project.field_types.all():
        if (twin := _joined(type_, types)) != type_:
            _check_alike(type_, not type_.values, not twin.values, "free text")
            if type_.column and twin.column not in ("", type_.column):
                raise UserError(f"“{twin.name}” is filled from another column there. Rename one.")
            twin.column = twin.column or type_.column
            models.FieldLink.objects.filter(field=type_).update(field=twin)
            _unite_values(type_, twin)
    _save(types, into)


def _move_relations(project: Project, into: Project) -> None:
    types: list[RelationType] = list(into.relation_types.all())
    for type_ in project.relation_types.all():
        if (twin := _joined(type_, types)) != type_:
            _check_alike(type_, type_.is_equivalence, twin.is_equivalence, "an equivalence")
            for end in ("sources", "targets", "target_fields"):
                setattr(twin, end, united(getattr(twin, end), getattr(type_, end)))
            for model in _LINKS:
                model.objects.filter(type=type_).update(type=twin)
    _save(types, into)


def _move_marks(project: Project, old: Marks, new: Marks) -> None:
    """Work that was done for a type has been done for its twin."""
    twins = {mark: new[key][0] for key, marks in old.items() if key in new for mark in marks}
    sets = AnnotationSet.objects.filter(document__project=project)
    for marks in list(sets.values_list("looked_for", flat=True).distinct()):
        sets.filter(looked_for=marks).update(looked_for=[twins.get(x, x) for x in marks])


def _unite_values(type_: AttributeType | FieldType, twin: Any) -> None:
    values = values_of(twin)
    for value in values_of(type_):
        _joined(value, values)
    set_values(twin, values)
    rows_of(type_).update(type=twin)


def _check_alike(type_: Named, here: bool, there: bool, what: str) -> None:
    if here != there:
        raise UserError(f"“{type_.name}” is {what} in only one of the two. Rename one first.")


def _keep_withheld(project: Project, into: Project) -> None:
    """A column that either project withholds is withheld."""
    hidden = {column["key"] for column in columns_of(project) if not column["chosen"]}
    into.chosen_columns = sorted({*into.chosen_columns} - hidden)
    into.withheld_columns = sorted({*into.withheld_columns, *hidden})


def _avoid_taken_names(project: Project, into: Project) -> None:
    """A document whose name the other project has goes into a folder."""
    clashing = list(project.documents.filter(name__in=into.documents.values("name")).only("name"))
    taken = {x for one in (project, into) for x in one.documents.values_list("name", flat=True)}
    for document in clashing:
        new = f"{_FOLDER}/{document.name}"
        while new in taken:
            new = f"{_FOLDER}/{new}"
        if len(new) > limits.NAME_CHARACTERS:
            raise UserError(f"Both have a document named “{document.name}”. Delete one first.")
        taken.add(new)
        document.name = new
    project.documents.bulk_update(clashing, ["name"], batch_size=500)
