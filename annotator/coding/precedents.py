"""A project's newest decisions, kept by each process in the form that scores codes for a phrase."""

import threading
import time
from typing import NamedTuple

from django.db.models import Q

from annotator.coding.codes import code_rows, decisions_in
from annotator.corpus.models import Project
from annotator.terminology.embedder import embedder_at_hand
from annotator.terminology.models import Terminology
from ml.terms.decisions import Coder, examples_of
from ml.terms.embedder import Embedder

NEWEST_DECISIONS = 10_000
_EMBEDDED_AT_ONCE = 100  # phrases that a request may wait for
_GOOD_FOR = 10  # seconds, after which it is seen whether an older decision has been withdrawn
_KEPT = 8


class Precedents(NamedTuple):
    coder: Coder
    terms: dict[str, str]  # by code


_kept: dict[object, tuple[object, float, Precedents]] = {}
_embedding = threading.Lock()


def precedents_in(
    project: Project, terminology: Terminology, hidden: Q, *, hurried: bool
) -> Precedents:
    """If many phrases are new to a `hurried` process, spelling serves while it embeds them."""
    rows = code_rows(project, terminology)
    withheld = tuple(rows.filter(hidden).values_list("id", flat=True)) if hidden else ()
    key, embedder = (project.pk, terminology.loaded_at, withheld), embedder_at_hand()
    newest = rows.order_by("-id").values_list("id", flat=True).first()
    mark, made_at, found = _kept.get(key, (None, 0, None))
    if found and mark == (newest, embedder) and time.monotonic() - made_at < _GOOD_FOR:
        return found
    decisions = decisions_in(project, terminology, NEWEST_DECISIONS, without=hidden)
    examples = examples_of({x: decisions.uses(x) for x in decisions.by_phrase}, decisions.terms)
    if embedder and hurried and len(new := embedder.unknown(examples)) > _EMBEDDED_AT_ONCE:
        _embed_aside(embedder, new)
        embedder = None
    found = Precedents(Coder(examples, embedder), decisions.terms)
    if len(_kept) >= _KEPT:
        _kept.clear()
    _kept[key] = (newest, embedder), time.monotonic(), found
    return found


def _embed_aside(embedder: Embedder, phrases: list[str]) -> None:
    def embed() -> None:
        try:
            embedder(phrases)
        finally:
            _embedding.release()

    if _embedding.acquire(blocking=False):
        threading.Thread(target=embed, daemon=True).start()
