"""What a training takes from a project besides accepted work: unread text, and terms in it."""

from collections.abc import Collection

from django.db.models.functions import Left

from annotator.coding.models import Binding
from annotator.coding.term_matching import TermFinder, terms_in
from annotator.corpus.models import Project, Split, Status
from annotator.learning.suggestions.phrase_memory import memory_of
from ml.selection import BEGINNING

_LEARNED, _SEARCHED = 60_000, 200_000  # characters
_MOST_DOCUMENTS = 2000
_LEAST_CONFIDENCE = 0.5


def unread_texts(project: Project, but: Collection[int]) -> dict[int, str]:
    """By id. The documents in `but`, which earlier versions have had, come last."""
    texts, had = _sample(project, _SEARCHED), set(but)
    chosen, room = {}, _LEARNED
    for pk in sorted(texts, key=had.__contains__):
        if room > 0:
            chosen[pk] = texts[pk]
            room -= len(texts[pk])
    return chosen


def terms_by_label(project: Project) -> dict[str, list[str]]:
    """The bound terms that stand in unread text, as they are spelled there."""
    bindings = Binding.objects.filter(label__project=project, finds_mentions=True).select_related()
    accepted = memory_of(project).documents if bindings else ()
    finders = [TermFinder(binding, accepted, hurried=True) for binding in bindings]
    found: dict[str, set[str]] = {}
    for text in _sample(project, _SEARCHED).values() if finders else ():
        for one in terms_in(text, finders):
            if one.confidence >= _LEAST_CONFIDENCE and len(one.mention.fragments) == 1:
                found.setdefault(one.mention.label, set()).add(one.mention.quote(text))
    return {label: sorted(terms) for label, terms in found.items()}


def _sample(project: Project, room: int) -> dict[int, str]:
    """The beginnings of open documents outside the holdout, up to `room` characters."""
    # The queue begins at the other end: a model has no doubts left about what it has trained on.
    unread = project.documents.filter(split=Split.TRAIN, status=Status.OPEN).order_by("-text_hash")
    texts = {}
    for pk, text in unread.values_list("id", Left("text", BEGINNING))[:_MOST_DOCUMENTS]:
        if room > 0:
            texts[pk] = text
            room -= len(text)
    return texts
