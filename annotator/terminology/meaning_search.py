"""A search that goes on by meaning where the words find no more."""

from dataclasses import replace
from typing import Any

from annotator.terminology.concepts import Concept
from annotator.terminology.indexes import TermIndex
from annotator.terminology.models import Terminology

_SHORTEST = 5  # characters of a query, since the beginning of a word has no meaning yet
_LEAST_FIT, _MOST = 0.45, 10


def search(
    terminology: Terminology, query: str, *, limit: int, offset: int, **scope: Any
) -> list[Concept]:
    """Only a branch that a label is bound to has its terms embedded."""
    found = terminology.source.search(query, limit=limit, offset=offset, **scope)
    is_wording = len(query.strip()) >= _SHORTEST and not any(map(str.isdigit, query))
    if len(found) == limit or not is_wording or not (release := terminology.files):
        return found
    index = TermIndex(terminology, scope.get("branch", ""))
    if not index.is_whole or not (ranker := index.ranker(hurried=True)) or not ranker.meaning:
        return found
    by_words = release.search(query, limit=offset + limit, **scope) if offset else found
    listed = {x.code for x in by_words}
    near = [x.term for x in ranker.rank([query])[0][:_MOST] if x.fit >= _LEAST_FIT]
    concepts = release.active(x.code for x in near)
    further = [
        replace(concepts[x.code], matched="" if x.text == concepts[x.code].term else x.text)
        for x in near
        if x.code not in listed
    ]
    return [*by_words, *further][offset : offset + limit]
