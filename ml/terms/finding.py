"""Finding a terminology's terms in a text, however they are inflected, ordered or worded."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ml.mentions import Fragments
from ml.terms.abbreviations import abbreviations_in
from ml.terms.lexicon import Term
from ml.terms.phrases import Places, Words
from ml.terms.ranking import Ranker
from ml.terms.stems import FUNCTION_WORDS, differ_in_number, stems_of
from ml.terms.words import words_of

_SHORTEST = 3  # bytes: three letters, or one Han character
_LEAST_FIT = 0.9  # of a reworded term
_KINDS = ["exact", "inflected", "reordered", "loose", "reworded"]  # the surest first


class Match(NamedTuple):
    fragments: Fragments
    kind: str  # one of _KINDS, or coordinated or abbreviated
    is_inside: bool = False  # another one


def find_terms(text: str, ranker: Ranker) -> list[Match]:
    lexicon = ranker.lexicon
    words = Words(text)
    kinds = _matched(words, list(words.stretches(lexicon.knows)), ranker)
    kinds |= dict.fromkeys(_coordinated(words, kinds, ranker), "coordinated")
    kinds = _with_abbreviations(words, kinds, ranker)
    around: dict[int, list[set[int]]] = {}
    for places in kinds:
        for at in places:
            around.setdefault(at, []).append(set(places))
    return [
        Match(words.fragments(x), kind, any(set(x) < other for other in around[x[0]]))
        for x, kind in sorted(kinds.items())
    ]


def _matched(words: Words, candidates: Sequence[Places], ranker: Ranker) -> dict[Places, str]:
    stems = [words.stems(x) for x in candidates]
    ids = ranker.lexicon.terms_for([set(x) for x in stems])
    terms = ranker.look_up(set[int]().union(*ids))
    kinds = {}
    for places, own, some in zip(candidates, stems, ids, strict=True):
        quote = words.quote(places) if some and len(set(own)) == len(own) else ""
        if len(quote.encode(errors="replace")) >= _SHORTEST and (
            quote.isupper() or quote.lower() not in FUNCTION_WORDS
        ):
            found = list(_kinds(quote, own, (terms[x] for x in some)))
            kind = min(found, key=_KINDS.index, default="")
            is_sure = kind == "exact" and own[-1] != "a"
            if is_sure or (kind and not words.is_cut_short(places)):
                kinds[places] = kind
    doubtful = [places for places, kind in kinds.items() if kind == "reworded"]
    for places, ranked in zip(doubtful, ranker.rank([*map(words.quote, doubtful)]), strict=True):
        if not any(x.is_wording and x.fit >= _LEAST_FIT for x in ranked[:1]):
            del kinds[places]
    return kinds


def _coordinated(words: Words, found: Collection[Places], ranker: Ranker) -> list[Places]:
    """A conjunct that begins or ends a longer term has no need of another's words."""
    bound = {at for places in found if len(places) > 1 for at in places}
    readings = {
        other
        for places in found
        for other in words.coordinated_with(places)
        if bound.isdisjoint(set(other) - set(places))
    }
    matched = _matched(words, sorted(readings - set(found)), ranker)
    kept: list[Places] = []
    ends: set[tuple[int, int]] = set()
    for places in sorted(matched, key=len, reverse=True):
        is_part = any(set(places) < set(other) for other in kept if other[-1] >= places[0])
        if not is_part and (places[0], places[-1]) not in ends:
            ends.add((places[0], places[-1]))
            kept.append(places)
    return kept


def _kinds(quote: str, stems: list[str], terms: Iterable[Term]) -> Iterator[str]:
    for term in terms:
        its = stems_of(term.text)
        is_exact = words_of(quote) == words_of(term.text)
        if len(its) == 1 and re.search(r"[A-Z].*[A-Z]", term.text) and len(term.text) <= 6:
            if quote.removesuffix("s") == term.text.removesuffix("s"):  # "WAS" is not "was"
                yield "loose"
        elif len(stems) == 1 and not is_exact and not differ_in_number(quote, term.text):
            continue
        elif set(its) != set(stems):
            yield "reworded"
        elif its != stems and "to" in stems:
            continue  # "left to right" is not "right to left"
        elif term.is_loose:
            yield "loose"
        else:
            yield "exact" if is_exact else "inflected" if its == stems else "reordered"


def _with_abbreviations(
    words: Words, kinds: dict[Places, str], ranker: Ranker
) -> dict[Places, str]:
    """One that the text defines stands for its long form, whatever the terminology has for it."""
    defined = abbreviations_in(words.text)
    found = {words.quote(places) for places in kinds} if defined else set()
    kinds = dict(kinds)
    for at, word in enumerate(words.words if defined else ()):
        if long := defined.get(words.text[word.start : word.end]):
            kinds.pop((at,), None)
            if long in found:
                kinds[at,] = "abbreviated"
    return kinds
