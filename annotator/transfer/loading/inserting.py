"""The rows of a batch of loaded documents. The caller holds the project's lock."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import F, Max
from django.utils import timezone

from annotator.annotations.detail_rows import Placed, attached, detached_as_json, insert_details
from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet, Mention, SetKind, has_gap, phrase_in
from annotator.annotations.reference_set import update_state
from annotator.corpus.models import Document, DocumentState, Metadatum, Project, Status
from annotator.database.rows import insert_rows
from annotator.formats.records import Annotations, Incoming
from annotator.projects.type_marks import marks_by_type
from annotator.transfer.loading.loaded_types import DetailNames, OwnSpellings, label_ids_for
from ml.mentions import Fragments, TypeKey

_ANN_COLUMNS = ("ann", "ann_as_loaded", "first_free_number")


class LoadedWork(NamedTuple):
    name: str
    text: str
    annotations: Annotations
    status: str
    is_late: bool  # its document came without it
    reader: str = ""
    digest: str = ""  # of one of several readings, or of their agreed version


def _ann_values(annotations: Annotations | None) -> tuple[str, str, int]:
    if annotations is None:
        return "", "", 1
    return annotations.ann, annotations.as_loaded, annotations.next_number


def _as_json(fragments: Fragments) -> str:
    """As `json.dumps` writes it, at a fraction of its cost per call."""
    return f"[{', '.join([f'[{start}, {end}]' for start, end in fragments])}]"


def _ids(project: Project, names: list[str]) -> dict[str, int]:
    return dict(project.documents.filter(name__in=names).values_list("name", "id"))


def insert_documents(
    project: Project, rows: Sequence[tuple[Incoming, str, str]], statuses: Mapping[str, str]
) -> None:
    """Each with its text's hash and its split. `statuses` are of their work, by name."""
    insert_rows(
        Document,
        (
            "project_id",
            "name",
            "text",
            "text_hash",
            "split",
            "status",
            "state",
            "caution",
            *_ANN_COLUMNS,
        ),
        (
            (
                project.pk,
                new.name,
                new.text,
                text_hash,
                str(split),
                status := statuses.get(new.name, "open"),
                DocumentState.UNREAD.value if status == Status.OPEN else status,
                new.caution,
                *_ann_values(new.annotations),
            )
            for new, text_hash, split in rows
        ),
    )
    if described := [document for document, _, _ in rows if document.metadata]:
        ids = _ids(project, [document.name for document in described])
        insert_rows(
            Metadatum,
            ("document_id", "key", "value"),
            ((ids[d.name], key, value) for d in described for key, value in d.metadata.items()),
        )


def insert_missing_cells(project: Project, cells: Mapping[str, Mapping[str, str]]) -> None:
    """Give stored documents, by name, the metadata whose keys they lack."""
    ids = _ids(project, list(cells))
    stored = set(Metadatum.objects.filter(document__in=ids.values()).values_list("document", "key"))
    rows = ((ids[name], key, value) for name in ids for key, value in cells[name].items())
    insert_rows(
        Metadatum, ("document_id", "key", "value"), (x for x in rows if x[:2] not in stored)
    )


def insert_work(project: Project, works: Sequence[LoadedWork]) -> None:
    if not works:
        return
    ids = _ids(project, [work.name for work in works])
    for work in works:
        if work.is_late:
            values = dict(zip(_ANN_COLUMNS, _ann_values(work.annotations), strict=True))
            Document.objects.filter(pk=ids[work.name]).update(**values)
    insert_sets(project, works, ids, are_references=True)
    for work in works:
        if work.is_late:
            update_state(lock_document(project, ids[work.name]))


def insert_sets(
    project: Project, works: Sequence[LoadedWork], ids: Mapping[str, int], *, are_references: bool
) -> None:
    """`ids` are of their documents, by name."""
    loaded = [work.annotations for work in works]
    spellings = OwnSpellings(project, loaded)
    label_ids, names = label_ids_for(project, loaded), DetailNames(project)
    rows = {}
    for work in works:
        if (read := work.annotations).details:
            read.details = names.details_of(read)
            present = {mention.id for mention in read.mentions}
            rows[ids[work.name], work.reader] = attached(read.details, present)
    insert_rows(
        AnnotationSet,
        (
            *("document_id", "kind", "status", "is_reference", "revision", "next_number"),
            *("reader", "file_digest", "detail_count", "detached_details"),
        ),
        (
            (
                *(ids[w.name], SetKind.LOADED.value, w.status, are_references, 1),
                *(w.annotations.next_number, w.reader, w.digest, len(w.annotations.details)),
                detached_as_json(w.annotations.details, rows.get((ids[w.name], w.reader), ())),
            )
            for w in works
        ),
    )
    sets = AnnotationSet.objects.filter(document_id__in=ids.values(), kind=SetKind.LOADED)
    set_ids = {
        (pk, reader): own for pk, reader, own in sets.values_list("document", "reader", "id")
    }
    insert_rows(
        Mention,
        ("annotation_set_id", "brat_id", "label_id", "fragments", "flag", "has_gap", "phrase"),
        (
            (
                set_ids[ids[work.name], work.reader],
                m.id,
                label_ids[m.label],
                _as_json(m.fragments),
                m.flag,
                has_gap(work.text, m.fragments),
                phrase_in(work.text, m.fragments),
            )
            for work in works
            for m in work.annotations.mentions
        ),
    )
    placed = [Placed(set_ids[key], *x) for key, own in rows.items() for x in own.items()]
    insert_details(project, placed, learn=True)
    spellings.restore()


def last_set_id() -> int:
    return AnnotationSet.objects.aggregate(last=Max("id"))["last"] or 0


def note_types_of_load(project: Project, after: int, used: Collection[TypeKey]) -> None:
    """Files that were loaded together are taken to be annotated for the same types."""
    marks = [own[0] for key, own in marks_by_type(project).items() if key in used]
    loaded = AnnotationSet.objects.filter(document__project=project, kind=SetKind.LOADED)
    loaded.filter(pk__gt=after).update(looked_for=marks)


def accept_loaded_work(project: Project, names: list[str]) -> None:
    for pk in _ids(project, names).values():
        loaded = AnnotationSet.objects.filter(document=pk, kind=SetKind.LOADED)
        loaded.update(status=Status.ACCEPTED, revision=F("revision") + 1, changed_at=timezone.now())
        update_state(lock_document(project, pk))
