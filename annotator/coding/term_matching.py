"""Mentions that are a terminology's terms, for documents that no model has read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import ml
from annotator.coding.models import Binding
from annotator.errors import UserError
from ml.mentions import tidy
from ml.splitting import TOKEN

_CONFIDENCE = 0.5  # nothing tells how often a term is meant as one
_LONGEST = 6  # tokens
_SHORTEST = 3  # characters
_MOST_CHARACTERS = 50_000  # of a text


def terms_in(text: str, bindings: Iterable[Binding]) -> list[ml.Suggestion]:
    """Where terms overlap, the longest."""
    finders = [x for x in bindings if x.finds_mentions and x.terminology.files]
    spans = list(_spans(text[:_MOST_CHARACTERS])) if finders else []
    found = []
    for binding in finders:
        assert binding.terminology.files
        with suppress(UserError):  # its file or its branch is gone, which the picker will say
            phrases = {text[start:end] for start, end in spans}
            named = binding.terminology.files.named(phrases, branch=binding.branch)
            for start, end in spans:
                words = text[start:end]
                terms = (x.matched or x.term for x in named.get(words, ()))
                # "WAS" is a syndrome, and "was" is not.
                if any(term == words or not term.isupper() or len(term) > 5 for term in terms):
                    found.append((start - end, start, end, binding.label.name))
    taken: set[int] = set()
    kept = []
    for _, start, end, label in sorted(found, key=lambda one: one[:2]):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            kept.append(ml.Suggestion(ml.Mention(label, tidy(text, [(start, end)])), _CONFIDENCE))
    return sorted(kept, key=lambda one: one.mention.fragments)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Runs of words with nothing between them that ends a phrase."""
    run: list[int] = []
    for token in TOKEN.finditer(text):
        if token[0].isalnum() or token[0][0].isalpha():
            run = [*run[1 - _LONGEST :], token.start()]
            yield from ((start, token.end()) for start in run if token.end() - start >= _SHORTEST)
        elif token[0] not in "-'’":
            run = []
