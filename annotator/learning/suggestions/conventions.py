"""A project's conventions on words, counted from the documents that its phrase memory holds.

The counts are kept for as long as the memory keeps those documents, and nothing is stored.
"""

import threading
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from annotator.annotations.blinding import is_blind
from annotator.annotations.models import AnnotationSet
from annotator.learning.suggestions.phrase_memory import memory_of
from ml.conventions import Choice, Observation, observe, words_of
from ml.memory import Finished, Memory


class Convention(NamedTuple):
    label: str
    word: str
    choice: Choice
    yes: int
    no: int


_by_document: WeakKeyDictionary[Finished, Counter[Observation]] = WeakKeyDictionary()
_by_memory: WeakKeyDictionary[Memory, list[Convention]] = WeakKeyDictionary()
_lock = threading.Lock()


def conventions_for(work: AnnotationSet) -> list[Convention]:
    """Those on its own document's words, so that no word of another text is given away."""
    if is_blind(work):
        return []
    memory, words = memory_of(work.document.project), words_of(work.document.text)
    with _lock:
        if memory not in _by_memory:
            _by_memory[memory] = _summed(memory)
        conventions = _by_memory[memory]
    return [x for x in conventions if x.word in words]


def _summed(memory: Memory) -> list[Convention]:
    counts: Counter[Observation] = Counter()
    for document in memory.documents:
        if document not in _by_document:
            _by_document[document] = observe(document.text, document.mentions)
        counts.update(_by_document[document])
    return [
        Convention(*x, yes=counts[Observation(*x, True)], no=counts[Observation(*x, False)])
        for x in sorted({(label, word, choice) for label, word, choice, _ in counts})
    ]
