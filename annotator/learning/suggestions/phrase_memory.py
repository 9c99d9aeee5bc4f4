"""A project's phrase memory: its newest accepted work, read by each process as it is needed.

Nothing of it is stored, so a reopened or deleted document, or a renamed label, counts at once.
"""

import threading
import time
from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Length

import ml
from annotator.annotations.models import AnnotationSet, Decision, Verdict
from annotator.annotations.selectors import mentions_by_set
from annotator.coding.term_matching import forget_texts
from annotator.corpus.models import Document, Project, Split, Status
from ml.memory import Finished, Memory
from ml.mentions import as_fragments

MOST_DOCUMENTS = 500
MOST_CHARACTERS = 500_000  # older work has reached the model
_PROJECTS_KEPT = 4
_FULL_FOR_SECONDS = 3

_Key = tuple[int, int, str]  # an annotation set, its revision, and its text's hash


class _Kept(NamedTuple):
    labels: list[tuple[int, str]]
    sizes: dict[_Key, int]
    documents: dict[_Key, Finished]
    memory: Memory
    made_at: float


_kept: dict[int, _Kept] = {}
_lock = threading.Lock()


def newest_accepted(project: Project) -> QuerySet[Document]:
    """That may be learned from."""
    documents = project.documents.filter(status=Status.ACCEPTED, split=Split.TRAIN)
    return documents.order_by("-finished_at", "-id")


def forget(project: Project) -> None:
    """Other processes do when they next read it."""
    with _lock:
        _kept.pop(project.pk, None)
    forget_texts()


def memory_of(project: Project) -> Memory:
    labels = list(project.labels.values_list("id", "name"))
    documents = newest_accepted(project).filter(annotation_sets__is_reference=True)
    keys = documents.values_list("annotation_sets", "annotation_sets__revision", "text_hash")
    newest = list(keys[:MOST_DOCUMENTS])
    with _lock:
        kept = _kept.pop(project.pk, None)
        if kept is None or kept.labels != labels:
            kept = _Kept(labels, {}, {}, Memory([]), 0)
        if not _is_good_enough(kept, newest):
            kept = _brought_up_to(newest, kept)
        _kept[project.pk] = kept
        for pk in list(_kept)[:-_PROJECTS_KEPT]:
            del _kept[pk]
    return kept.memory


def _is_good_enough(kept: _Kept, newest: list[_Key]) -> bool:
    """A full memory takes in new work every few seconds, and drops withdrawn work at once."""
    known = list(kept.sizes)
    if len(known) < MOST_DOCUMENTS or time.monotonic() - kept.made_at > _FULL_FOR_SECONDS:
        return known == newest
    older = newest[newest.index(known[0]) :] if known[0] in newest else []
    return len(newest) == MOST_DOCUMENTS and bool(older) and older == known[: len(older)]


def _brought_up_to(newest: list[_Key], kept: _Kept) -> _Kept:
    unknown = AnnotationSet.objects.filter(pk__in=[x[0] for x in newest if x not in kept.sizes])
    lengths = dict(unknown.values_list("id", Length("document__text")))
    sizes = {key: kept.sizes.get(key) or lengths.get(key[0], 0) for key in newest}
    chosen, room = [], MOST_CHARACTERS
    for key, size in sizes.items():
        if size <= room:
            chosen.append(key)
            room -= size
    known = kept.documents | _read([key for key in chosen if key not in kept.documents])
    documents = {key: known[key] for key in chosen}
    memory = Memory(list(documents.values()), kept.memory)
    return _Kept(kept.labels, sizes, documents, memory, time.monotonic())


def _read(keys: list[_Key]) -> dict[_Key, Finished]:
    ids = [key[0] for key in keys]
    texts = dict(AnnotationSet.objects.filter(pk__in=ids).values_list("id", "document__text"))
    mentions = mentions_by_set(ids)
    rejected = defaultdict(list)
    decisions = Decision.objects.filter(annotation_set__in=ids, verdict=Verdict.REJECTED)
    for pk, label, pairs in decisions.values_list("annotation_set", "label__name", "fragments"):
        rejected[pk].append(ml.Mention(label, as_fragments(pairs)))

    def finished(pk: int) -> Finished:
        sound = [ml.Mention(m.label, m.fragments) for m in mentions[pk] if not m.flag]
        return Finished(texts.get(pk, ""), sound, rejected[pk])

    return {key: finished(key[0]) for key in keys}
