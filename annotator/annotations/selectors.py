"""Finding a person's work."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import OuterRef, Q, QuerySet, Subquery

from annotator.accounts.models import Role, User
from annotator.annotations.double_annotation import is_due_twice
from annotator.annotations.leases import live_leases
from annotator.annotations.models import AnnotationSet, DetailEdit, DetailKind, Hold, Mention
from annotator.corpus.models import Document, Project, Status
from annotator.formats.brat.ann_reader import read_ann
from annotator.formats.records import Detail, FileMention
from ml.mentions import as_fragments

OWN = "own"


def set_for(document: Document, user: User, wanted: str = "") -> AnnotationSet:
    return resolve_annotation_set(list(document.annotation_sets.all()), document, user, wanted)


def name_of(work: AnnotationSet, user: User) -> str:
    """What a page holds on to, since the set that a person gets changes as colleagues finish."""
    is_loaded = work.annotator_id is None and not (work.pk and work.document.is_doubled)
    if not work.reviewed_at and (is_loaded or work.annotator_id == user.pk):
        return OWN
    return str(work.copied_from or work.pk)


def resolve_annotation_set(
    sets: Sequence[AnnotationSet], document: Document, user: User, wanted: str = ""
) -> AnnotationSet:
    """For a reviewer, the finished reference. Else their own; else what a file brought; else a new
    one that is not saved yet. A `wanted` name comes first, if that set can still be had."""
    own = next((x for x in sets if x.annotator_id == user.pk and not x.reviewed_at), None)
    reference = next((x for x in sets if x.is_reference), None)
    if reference and reference != own and wanted != OWN:
        is_wanted = reference.reviewed_at and wanted == name_of(reference, user)
        if (is_wanted and may_review(user, document.project)) or _is_theirs_to_review(
            reference, own, user
        ):
            return reference
    is_alone = not is_due_twice(document, sets)
    loaded = reference if reference and reference.annotator_id is None and is_alone else None
    if loaded and not own and (loaded.status == Status.OPEN or may_review(user, document.project)):
        return loaded
    return own or AnnotationSet(
        document=document,
        skip_reason="",
        is_reference=is_alone and not reference,
        next_number=document.first_free_number,
    )


def may_review(user: User, project: Project) -> bool:
    return project.memberships.filter(user=user).exclude(role=Role.ANNOTATOR).exists()


def _is_theirs_to_review(reference: AnnotationSet, own: AnnotationSet | None, user: User) -> bool:
    """Never in place of work of their own that is under way, or that it has not taken in."""
    document, reviewed_at = reference.document, reference.reviewed_at
    held = live_leases().filter(document=document, user=user)
    if own:
        fits = bool(reviewed_at and own.status != Status.OPEN and own.changed_at <= reviewed_at)
    elif reviewed_at:
        fits = not held.filter(hold=Hold.ASSIGNED).exists()
    else:
        is_anothers = reference.annotator_id or document.is_doubled
        fits = bool(is_anothers) and reference.status != Status.OPEN and not held.exists()
    return fits and may_review(user, document.project)


def mentions_by_set(set_ids: Iterable[int | None]) -> dict[int | None, list[FileMention]]:
    """An id that has no mentions, and None, give an empty list."""
    found: dict[int | None, list[FileMention]] = defaultdict(list)
    rows = Mention.objects.filter(annotation_set__in=[id_ for id_ in set_ids if id_]).order_by("id")
    for set_id, brat_id, label, fragments, flag in rows.values_list(
        "annotation_set", "brat_id", "label__name", "fragments", "flag"
    ):
        found[set_id].append(FileMention(brat_id, label, as_fragments(fragments), flag))
    return found


def mentions_in(work: AnnotationSet) -> list[FileMention]:
    """Work that isn't saved yet begins with what the document's file brought."""
    document = work.document
    if work.pk or not document.ann:
        return mentions_by_set([work.pk])[work.pk]
    loaded_as_finished = document.annotation_sets.filter(annotator=None, status=Status.ACCEPTED)
    if loaded_as_finished.exists():
        return []  # a second reading, which is blind to the first
    read, _ = read_ann(document.ann, document.text, where=document.name, text_name="its text")
    renamed, given = document.project.renamed_labels(), _labels_as_loaded(document)
    return [
        m._replace(label=given.get(m.id) or renamed.get(m.label, m.label)) for m in read.mentions
    ]


def _labels_as_loaded(document: Document) -> dict[str, str | None]:
    """By a loaded mention's id, its label's name today. The file's name may be another's by now."""
    first = document.annotation_sets.order_by("id").first()
    if first is None:
        return {}
    event = first.edits.order_by("revision").first()
    if event is None:
        return dict(first.mentions.values_list("brat_id", "label__name"))
    labels = document.project.labels.values_list("id", "name", "merged_ids")
    names = {id_: name for pk, name, merged in labels for id_ in (pk, *merged)}
    beginning = () if event.user_id else event.operations
    return {x["id"]: names.get(x.get("label_id", 0)) for x in beginning if x["kind"] == "add"}


def details_by_set(set_ids: Iterable[int | None]) -> dict[int | None, list[Detail]]:
    """The edits alone, without what the loaded .ann says."""
    found: dict[int | None, list[Detail]] = defaultdict(list)
    rows = DetailEdit.objects.filter(annotation_set__in=[x for x in set_ids if x]).order_by("id")
    for set_id, *fields in rows.values_list("annotation_set", *Detail._fields):
        found[set_id].append(Detail(*fields))
    return found


def flagged_mentions() -> QuerySet[Mention]:
    """Those with a `question`, or with a flag on their offsets."""
    questions = DetailEdit.objects.filter(
        annotation_set=OuterRef("annotation_set"),
        kind=DetailKind.QUESTION,
        mention=OuterRef("brat_id"),
    )
    asked = Mention.objects.annotate(question=Subquery(questions.values("value")[:1]))
    return asked.filter(Q(question__isnull=False) | ~Q(flag=""))
