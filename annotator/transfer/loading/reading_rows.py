"""Storing a batch's loaded readings. The caller holds the project's lock."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from django.db.models import F
from django.utils import timezone

from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.annotations.reference_set import update_state
from annotator.annotations.selectors import sets_of
from annotator.corpus.models import Document, DocumentState, Project, Status
from annotator.editing.new_sets import mark_reviewed
from annotator.transfer.loading.inserting import LoadedWork, insert_sets


@dataclass
class Changes:
    new: list[LoadedWork] = field(default_factory=list)
    # The status that stored ones get, by the names of their document and their reader.
    finished: dict[tuple[str, str], str] = field(default_factory=dict)
    keeping: set[str] = field(default_factory=set)  # documents that were accepted before the load


def write_readings(project: Project, changes: Changes) -> None:
    statuses = {(x.name, x.reader): x.status for x in changes.new} | changes.finished
    if not statuses:
        return
    documents = project.documents.filter(name__in={name for name, _ in statuses})
    ids = dict(documents.values_list("name", "id"))
    first_free = dict(documents.values_list("name", "first_free_number"))
    new = [_numbered_from(first_free[work.name], work) for work in changes.new]
    insert_sets(project, new, ids, are_references=False)
    for (name, reader), status in changes.finished.items():
        stored = AnnotationSet.objects.filter(
            document=ids[name], kind=SetKind.LOADED, reader=reader
        )
        stored.update(status=status, revision=F("revision") + 1, changed_at=timezone.now())
    readers = defaultdict(list)
    for (name, reader), status in statuses.items():
        if status != Status.OPEN or not reader:  # an unfinished reading changes no state
            readers[name].append(reader)
    for name, own in readers.items():
        document = lock_document(project, ids[name])
        _settle(document, is_agreed="" in own, keeps_reference=name in changes.keeping)


def _numbered_from(first: int, work: LoadedWork) -> LoadedWork:
    """Lower ids are those of an earlier file, whose lines an export would take for its own."""
    if first == 1:
        return work
    read = work.annotations
    ids = {mention.id: f"T{number}" for number, mention in enumerate(read.mentions, first)}
    mentions = [x._replace(id=ids[x.id]) for x in read.mentions]
    details = [
        x._replace(mention=ids.get(x.mention, x.mention), other=ids.get(x.other, x.other))
        for x in read.details
    ]
    read = replace(read, mentions=mentions, details=details, next_number=first + len(mentions))
    return work._replace(annotations=read)


def _settle(document: Document, *, is_agreed: bool, keeps_reference: bool) -> None:
    sets = sets_of(document)
    finished = [x for x in sets if x.kind == SetKind.LOADED and x.status != Status.OPEN]
    readings = [x for x in finished if x.reader]
    if readings and not keeps_reference and not document.is_doubled:
        document.is_doubled = True  # so that the first to come is not the reference for that
        document.save(update_fields=["is_doubled"])
    if is_agreed and len(readings) < len(finished):
        mark_reviewed(readings)
    update_state(document, sets)
    if document.state == DocumentState.DISPUTED and not keeps_reference:
        # Two may have agreed in an earlier batch, before a third came.
        for work in (x for x in readings if x.is_reference):
            work.is_reference = False
            work.save(update_fields=["is_reference"])
            update_state(document, sets)
