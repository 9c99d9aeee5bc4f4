"""The codes that suit a phrase.

The project's decisions on that very phrase come first. Other codes are scored twice, by the
decisions on phrases like it and by the terminology's own terms, and the two scores are added.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from django.db.models import Q

import ml
from annotator.coding.codes import Code, Decisions, code_of, decisions_on
from annotator.coding.models import Binding
from annotator.coding.precedents import Precedents, precedents_in
from annotator.coding.term_matching import meant_by
from annotator.errors import UserError
from annotator.formats.records import NO_CONCEPT_TERM
from annotator.terminology.concepts import Concept
from annotator.terminology.embedder import embedder_at_hand
from annotator.terminology.expressions import concepts_in
from ml.mentions import NO_CONCEPT, phrase_of, words_at
from ml.terms.abbreviations import abbreviations_in
from ml.terms.decisions import DOUBT, LIKELY, SUREST
from ml.terms.ranking import Ranked, Ranker
from ml.terms.stems import stems_of

CANDIDATES = 8
_TERMS = 0.8  # the weight of a term's score, so that a project's habit wins over a term
_MENDED = 0.7  # times the confidence in a term that a slip is mended to
_LEAST_FIT, _LEAST_SCORE = 0.35, 0.02  # of a candidate
_AT_ONCE = 150  # new phrases whose meaning a request waits for
_KEPT = 20_000  # phrases
_NOTHING = Q()

_rankings: WeakKeyDictionary[Ranker, dict[str, list[Ranked]]] = WeakKeyDictionary()


class Scored(NamedTuple):
    concept: Concept
    confidence: float
    is_term: bool = False  # the phrase is one of its terms, or a wording of one


class Proposed(NamedTuple):
    codes: list[Code]
    confidence: float


class CodeRanker:
    """For one request or export. Its methods raise UserError if the file or the branch is gone."""

    def __init__(
        self, binding: Binding, *, hurried: bool, hidden: Q = _NOTHING, at_once: int = _AT_ONCE
    ) -> None:
        """`hidden` are the codings that must not show, since the person is to code blind."""
        self._binding, self._hurried, self._hidden = binding, hurried, hidden
        self._at_once = at_once
        self._terminology, self._project = binding.terminology, binding.label.project

    def candidates(self, words: str, text: str = "") -> list[Concept]:
        """For the picker, which alone may ask a server. `text` is the document's."""
        long = abbreviations_in(text).get(words, words)
        own = self._decided([phrase := phrase_of(long)])
        decided = self._usable(codes := [x for x, _ in own.uses(phrase).most_common()], own.terms)
        first = [decided[code] for code in codes if code in decided]
        others = self._scored([phrase], [self._thoroughly(long, text)])[0]
        likely = [x.concept for x in others if x.confidence >= LIKELY]
        searched = [] if first else self._searched(words, is_needed=not others)
        found = [*first, *likely, *searched, *(x.concept for x in others)]
        return list({x.code: x for x in [*found, *reversed(found)]}.values())[:CANDIDATES]

    def proposals(
        self, quotes: Collection[str], text: str = "", least: float = LIKELY
    ) -> dict[str, Proposed]:
        """For those of these mentions' words that have a likely code, or several together."""
        phrases = {x: phrase_of(abbreviations_in(text).get(x, x)) for x in quotes}
        own, found = self._decided(set(phrases.values())), {}
        usable = self._usable(own.terms, own.terms)
        for phrase, ways in own.by_phrase.items():
            for codes, uses in ways.most_common():
                if phrase not in found and all(code in usable for code in codes):
                    named = [self._code(usable[code]) for code in codes]
                    found[phrase] = Proposed(named, uses / (ways.total() + DOUBT))
        new = [x for x in dict.fromkeys(phrases.values()) if x not in found]
        for phrase, scored in zip(new, self._scored(new, self._by_terms(new)), strict=True):
            if scored and (scored[0].confidence >= least or scored[0].is_term):
                found[phrase] = Proposed([self._code(scored[0].concept)], scored[0].confidence)
        return {words: found[phrase] for words, phrase in phrases.items() if phrase in found}

    def _scored(self, phrases: list[str], by_terms: list[list[Ranked]]) -> list[list[Scored]]:
        if not phrases:
            return []
        coder, terms = self._precedents
        affordable = self._affordable(phrases)
        learned = dict(zip(affordable, coder.scores(affordable), strict=True))
        codes = {code for scores in learned.values() for code in scores}
        usable = self._usable(codes | {x.term.code for some in by_terms for x in some}, terms)
        return [
            _together(learned.get(phrase, {}), ranked, usable)
            for phrase, ranked in zip(phrases, by_terms, strict=True)
        ]

    def _by_terms(self, phrases: list[str]) -> list[list[Ranked]]:
        if not phrases or (ranker := self._ranker) is None:
            return [[] for _ in phrases]
        known = _rankings.get(ranker, {})
        known = _rankings[ranker] = known if len(known) < _KEPT else {}
        new = self._affordable([x for x in phrases if x not in known])
        if self._hurried and not ranker.meaning:
            new = new[: self._at_once // 5]
        ranked = self._ranked(ranker, new, searching=not ranker.meaning)
        known.update(zip(new, (x[:CANDIDATES] for x in ranked), strict=True))
        rest = [x for x in phrases if x not in known]
        by_spelling = dict(zip(rest, replace(ranker, meaning=None).rank(rest), strict=True))
        return [known[x] if x in known else by_spelling[x] for x in phrases]

    def _ranked(self, ranker: Ranker, phrases: list[str], *, searching: bool) -> list[list[Ranked]]:
        """A slip is mended if that makes a term. `searching` also weighs terms that share words."""
        release = self._terminology.files
        assert release
        alike = (release.resembling(x, branch=self._binding.branch) for x in phrases if searching)
        rankings = ranker.rank_drawn(phrases, [release.ids_of(x) for x in alike])
        for at, phrase in enumerate(phrases):
            is_term = any(x.is_wording for x in rankings[at][:1])
            if not is_term and not all(map(ranker.lexicon.knows, stems_of(phrase))):
                [mended] = replace(ranker, meaning=None).rank([release.respelled(phrase)])
                rankings[at][:0] = [
                    x._replace(confidence=_MENDED * x.confidence) for x in mended[:1]
                ]
        return rankings

    def _thoroughly(self, words: str, text: str) -> list[Ranked]:
        """Also by the text around it."""
        if (ranker := self._ranker) is None:
            return []
        [best] = self._ranked(ranker, [phrase_of(words)], searching=True)
        if longer := not (best and best[0].is_wording) and meant_by(words, text, ranker):
            best = [*(x._replace(confidence=LIKELY) for x in ranker.rank([longer])[0][:1]), *best]
        return best[: 2 * CANDIDATES]

    def _searched(self, words: str, *, is_needed: bool) -> list[Concept]:
        """What a server finds, or a large release whose lexicon is not made yet."""
        release, branch = self._terminology.files, self._binding.branch
        if release:
            return [] if self._ranker else release.resembling(words, branch=branch)
        try:
            return self._terminology.source.search(words, limit=CANDIDATES, branch=branch)
        except UserError:
            if is_needed:
                raise
            return []

    def _affordable(self, phrases: list[str]) -> list[str]:
        embedder = embedder_at_hand() if self._hurried else None
        later = set(embedder.unknown(phrases)[self._at_once :]) if embedder else ()
        return [x for x in phrases if x not in later]

    def _decided(self, phrases: Collection[str]) -> Decisions:
        return decisions_on(self._project, self._terminology, phrases, without=self._hidden)

    def _usable(self, codes: Iterable[str], terms: Mapping[str, str]) -> dict[str, Concept]:
        """Those that are active and within the branch, as far as can be told without a server."""
        parts = {code: concepts_in(code) for code in codes}
        decided = {x: Concept(x, terms[x] or x) for x in parts if x in terms}
        if release := self._terminology.files:
            found = release.active({x[0] for x in parts.values()}, branch=self._binding.branch)
            active = release.active({code for x in parts.values() for code in x[1:]})
            decided = found | {
                code: decided[code]
                for code, (focus, *others) in parts.items()
                if others and focus in found and all(x in active for x in others)
            }
        return decided | {NO_CONCEPT: Concept(NO_CONCEPT, NO_CONCEPT_TERM)}

    def _code(self, concept: Concept) -> Code:
        return code_of(self._terminology, concept.code, concept.term)

    @cached_property
    def _ranker(self) -> Ranker | None:
        return index.ranker(hurried=self._hurried) if (index := self._binding.index) else None

    @cached_property
    def _precedents(self) -> Precedents:
        return precedents_in(self._project, self._terminology, self._hidden, hurried=self._hurried)


def _together(
    learned: Mapping[str, float], ranked: Sequence[Ranked], usable: Mapping[str, Concept]
) -> list[Scored]:
    """The terms keep their own order, but for what the decisions add."""
    by_code = {x.term.code: x for x in reversed(ranked) if x.fit >= _LEAST_FIT}
    scores, highest = {code: x for code, x in learned.items() if x >= _LEAST_SCORE}, 0.0
    for code, one in by_code.items():
        highest = max(highest, one.confidence) + 1e-6
        scores[code] = scores.get(code, 0) + _TERMS * highest
    scores = {code: score for code, score in scores.items() if code in usable}
    found, total = [], sum(scores.values())
    for code in sorted(scores, key=lambda code: -scores[code]):
        concept, term = usable[code], by_code.get(code)
        either = 1 - (1 - min(learned.get(code, 0), 1)) * (1 - term.confidence if term else 1)
        if term and term.term.text != concept.term:
            concept = replace(concept, matched=term.term.text)
        confidence = min(either, scores[code] / total, SUREST)
        found.append(Scored(concept, confidence, bool(term and term.is_wording)))
    return found


class CodeSuggester:
    """The codes that come with mentions, for each of their labels' terminologies."""

    def __init__(self, bound: Mapping[str, Sequence[Binding]], *, hurried: bool) -> None:
        self._rankers = {
            label: [CodeRanker(binding, hurried=hurried) for binding in bindings]
            for label, bindings in bound.items()
        }

    def __call__(
        self, text: str, mentions: Collection[ml.Mention]
    ) -> dict[ml.Mention, list[Proposed]]:
        found: dict[ml.Mention, list[Proposed]] = {mention: [] for mention in mentions}
        for label, rankers in self._rankers.items():
            quotes = {x: words_at(text, x.fragments) for x in mentions if x.label == label}
            for ranker in rankers if quotes else ():
                with suppress(UserError):  # its file or its branch is gone, as the picker will say
                    proposals = ranker.proposals(set(quotes.values()), text)
                    for mention, words in quotes.items():
                        found[mention] += [proposals[words]] if words in proposals else []
        return found
