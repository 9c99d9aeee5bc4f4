"""The counts of words by which `ml.selection` finds a project's documents varied."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from weakref import WeakKeyDictionary

from django.db.models import Max
from django.db.models.functions import Left

from annotator.corpus.models import Document, Project, Split
from annotator.learning.models import Preannotation
from annotator.learning.suggestions.phrase_memory import newest_accepted
from ml import selection

_KEPT_SECONDS = 10
_lately: dict[tuple[int, datetime], tuple[float, selection.Variety | None]] = {}
_worths = WeakKeyDictionary[selection.Variety, dict[int, dict[int, float]]]()


def variety_of(project: Project, under_way: Sequence[int] = ()) -> selection.Variety:
    """The documents that are `under_way` count as annotated."""
    key = project.pk, project.created_at
    made_at, kept = _lately.get(key, (0, None))
    if kept and time.monotonic() - made_at < _KEPT_SECONDS:
        return kept
    accepted = newest_accepted(project).values_list("id", Left("text", selection.BEGINNING))
    texts = dict(accepted[: selection.ANNOTATED])
    more = beginnings([pk for pk in under_way if pk not in texts])
    annotated = selection.texts_by_word([*texts.values(), *more])
    last = project.documents.aggregate(last=Max("id"))["last"]
    variety = selection.Variety(_in_sample(*key, last), annotated)
    if len(texts) == selection.ANNOTATED:  # among so many, a few more change little
        _lately[key] = time.monotonic(), variety
    return variety


def worths_of(ids: Sequence[int], version: int, variety: selection.Variety) -> dict[int, float]:
    """The worth of documents that a version has read, worked out once for each variety."""
    known = _worths.setdefault(variety, {}).setdefault(version, {})
    if new := [pk for pk in ids if pk not in known]:
        text = Left("document__text", selection.BEGINNING)
        rows = Preannotation.objects.filter(pk__in=new).values_list("pk", text, "interest")
        known.update({pk: variety.worth(text, interest) for pk, text, interest in rows})
    return known


def beginnings(ids: Sequence[int]) -> list[str]:
    documents = Document.objects.filter(pk__in=ids)
    texts = dict(documents.values_list("id", Left("text", selection.BEGINNING)))
    return [texts.get(pk, "") for pk in ids]


@lru_cache(maxsize=4)
def _in_sample(project_id: int, *_until_these_change: object) -> Counter[str]:
    documents = Document.objects.filter(project=project_id, split=Split.TRAIN)
    ids = documents.order_by("text_hash").values_list("id", flat=True)[: selection.SAMPLE]
    return selection.texts_by_word(beginnings(list(ids)))
