"""What a training takes from a project besides accepted work: unread text, and terms in it."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models.functions import Left

from annotator.coding.models import Binding
from annotator.coding.term_matching import TermFinder, terms_in
from annotator.corpus.models import Project, Split, Status
from annotator.learning.suggestions.phrase_memory import memory_of
from ml.selection import BEGINNING

_LEARNED, _SEARCHED = 60_000, 200_000  # characters
_MOST_DOCUMENTS = 2000
_LEAST_CONFIDENCE = 0.5


def unread_sample(project: Project) -> dict[int, str]:
    """The beginnings of some open documents outside the holdout, by id."""
    # The queue begins at the other end: a model has no doubts left about what it has trained on.
    unread = project.documents.filter(split=Split.TRAIN, status=Status.OPEN).order_by("-text_hash")
    return _first(unread.values_list("id", Left("text", BEGINNING))[:_MOST_DOCUMENTS], _SEARCHED)


def to_learn_from(sample: Mapping[int, str], but: Collection[int]) -> dict[int, str]:
    """The documents in `but`, which earlier versions have had, come last."""
    had = set(but)
    return _first(sorted(sample.items(), key=lambda item: item[0] in had), _LEARNED)


def terms_by_label(project: Project, sample: Mapping[int, str]) -> dict[str, list[str]]:
    """The bound terms that stand in unread text, as they are spelled there."""
    bindings = Binding.objects.filter(label__project=project, finds_mentions=True).select_related()
    accepted = memory_of(project).documents if bindings else ()
    finders = [TermFinder(binding, accepted, hurried=True) for binding in bindings]
    found: dict[str, set[str]] = {}
    for text in sample.values() if finders else ():
        for one in terms_in(text, finders):
            if one.confidence >= _LEAST_CONFIDENCE and len(one.mention.fragments) == 1:
                found.setdefault(one.mention.label, set()).add(one.mention.quote(text))
    return {label: sorted(terms) for label, terms in found.items()}


def _first(texts: Iterable[tuple[int, str]], room: int) -> dict[int, str]:
    """Take texts until they have filled `room` characters."""
    chosen = {}
    for pk, text in texts:
        if room <= 0:
            break
        chosen[pk] = text
        room -= len(text)
    return chosen
