"""What a model file brings of its project: today's labels, the scheme of details, and codes."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ml.details.heads import Heads
from ml.details.layout import Layout
from ml.details.scheme import Scheme
from ml.details.suggesting import Suggester, with_details
from ml.errors import ModelError
from ml.mentions import Detail, Mention, Opinion, SuggestedDetail, Suggestion, phrase_of, words_at
from ml.storage import PROJECT
from ml.terms.abbreviations import abbreviations_in
from ml.terms.decisions import DOUBT, LIKELY, SUREST, Coder, examples_of

_KEPT = 5_000  # phrases whose codes are remembered


@dataclass(frozen=True, kw_only=True)
class CodeBook:
    """How one label's phrases have been coded in one terminology."""

    label: str
    terminology: str
    release: str
    decisions: Mapping[str, Sequence[tuple[Sequence[str], int]]]  # codes together, and how often
    terms: Mapping[str, str]  # by code

    def codes_for(self, phrase: str) -> tuple[Sequence[str], float]:
        """The commonest codes of this very phrase, or else the code of phrases like it."""
        if ways := self.decisions.get(phrase):
            codes, uses = max(ways, key=lambda way: way[1])
            return codes, uses / (sum(n for _, n in ways) + DOUBT)
        return self._guess(phrase)

    @cached_property
    def _guess(self) -> Callable[[str], tuple[Sequence[str], float]]:
        uses = {
            phrase: Counter(code for codes, n in ways for code in [*codes] * n)
            for phrase, ways in self.decisions.items()
        }
        coder = Coder(examples_of(uses, self.terms), None)

        @lru_cache(maxsize=_KEPT)
        def guess(phrase: str) -> tuple[Sequence[str], float]:
            [scores] = coder.scores([phrase])
            best = max(scores, key=scores.__getitem__, default="")
            sure = min(scores[best], scores[best] / sum(scores.values()), SUREST) if best else 0
            return [best] if sure >= LIKELY else [], float(sure)

        return guess


@dataclass(frozen=True, kw_only=True)
class Project:
    labels: Sequence[str]
    details: Scheme
    code_books: Sequence[CodeBook] = ()
    scheme: Mapping[str, Any] | None = None  # as Suture's exports describe it

    @classmethod
    def read(cls, folder: Path) -> "Project | None":
        if not (folder / PROJECT).exists():
            return None
        try:
            plain = json.loads((folder / PROJECT).read_bytes())
            return cls(
                labels=list(plain["labels"]),
                details=Scheme.from_json(plain["details"]),
                code_books=[CodeBook(**x) for x in plain["code_books"]],
                scheme=plain["scheme"],
            )
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise ModelError(f"The model's {PROJECT} is damaged ({error}).") from error

    def dump(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False).encode()

    @property
    def releases(self) -> dict[str, str]:
        return {x.terminology: x.release for x in self.code_books}

    def finished(self, text: str, opinion: Opinion, heads: Heads | None) -> list[Suggestion]:
        """The suggestions under today's labels, each with its attributes, links and codes."""
        own: dict[Mention, Suggestion] = {}
        for one in (x.renamed(self.details.renamed_labels) for x in opinion.suggestions):
            if one.mention.label in self.labels:
                own.setdefault(one.mention, one)
        details = []
        if own and self.details.types:
            details = Suggester(Layout.of(text), own, self.details).suggest(heads, opinion.vectors)
        return with_details(own.values(), [*details, *self._codes(text, own)])

    def _codes(self, text: str, mentions: Iterable[Mention]) -> Iterable[SuggestedDetail]:
        long = abbreviations_in(text) if self.code_books else {}
        for mention in mentions:
            for book in (x for x in self.code_books if x.label == mention.label):
                words = words_at(text, mention.fragments)
                if (phrase := phrase_of(words)) not in book.decisions:
                    phrase = phrase_of(long.get(words, words))
                codes, confidence = book.codes_for(phrase)
                for code in codes:
                    named = f"{book.terminology}:{code}"
                    detail = Detail("code", named, mention, book.terms.get(code, ""))
                    yield SuggestedDetail(detail, confidence)
