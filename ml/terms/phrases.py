"""The stretches of a text that might be terms, and the readings of coordinations around them.

In "hand and foot anomalies", once *foot anomalies* is known for a term, *hand … anomalies* is worth
looking up. So is *pain in the … knee* after *pain in the hip* in "pain in the hip or knee".
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from ml.mentions import Fragments, tidy
from ml.terms.stems import FUNCTION_WORDS, PREFIXES, is_filler, stem_of
from ml.terms.words import words_of

Places = tuple[int, ...]  # of words, ascending

_WORD = regex.compile(r"(?V1)\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+(?:['’]\p{L}+)*")
_JOINING = regex.compile(r"[\p{Zs}\t]{0,2}|[-‐‑–]|['’]\p{Zs}|\p{Zs}?\r?\n\p{Zs}*")
_CONJUNCTIONS = frozenset(("and", "or", "nor"))
_SIGNS = {",": ",", "/": "/", "&": "/", "+": "/"}
_ADJECTIVE = regex.compile(r"...(al|ar|ary|ic|iac|ous|ive|ior)$")
_LONGEST = 9  # words of a phrase
_CONJUNCT, _CONJUNCTS = 3, 5  # the most words in one, and the most of them


class Word(NamedTuple):
    start: int
    end: int
    plain: str
    stem: str
    after: str  # what parts it from the last word: " ", ",", "/" for an "and", or "." for the rest


class Words:
    def __init__(self, text: str) -> None:
        self.text, end = text, 0
        self.words: list[Word] = []
        for found in _WORD.finditer(text):
            plain, between = "".join(words_of(found[0])), text[end : found.start()]
            end, last = found.end(), self.words[-1] if self.words else None
            if last and between == "-" and last.plain in PREFIXES and plain[:1].isalpha():
                plain = last.plain + plain
                self.words[-1] = last._replace(end=end, plain=plain, stem=stem_of(plain))
                continue
            is_joined = _JOINING.fullmatch(between) and ("\n" not in between or found[0].islower())
            after = " " if is_joined else _SIGNS.get(between.strip(" -"), ".")
            self.words.append(Word(found.start(), end, plain, stem_of(plain), after))

    def stems(self, places: Places) -> list[str]:
        return [self.words[at].stem for at in places if not self._is_filler(at)]

    def fragments(self, places: Places) -> Fragments:
        spans: list[tuple[int, int]] = []
        for at in places:
            start = spans.pop()[0] if at - 1 in places else self.words[at].start
            spans.append((start, self.words[at].end))
        return tidy(self.text, spans)

    def quote(self, places: Places) -> str:
        return " ".join(self.text[start:end] for start, end in self.fragments(places))

    def has_conjunction(self, places: Places) -> bool:
        return any(self.words[at].plain in _CONJUNCTIONS for at in places)

    def stretches(self, may_hold: Callable[[str], bool]) -> Iterator[Places]:
        """Those within one clause whose stems a term `may_hold`, with no filler at either end."""
        starts: list[int] = []
        for at, word in enumerate(self.words):
            starts = [x for x in starts if at - x < _LONGEST] if word.after == " " else []
            if not self._is_filler(at):
                starts = [*starts, at] if may_hold(word.stem) else []
                yield from (tuple(range(start, at + 1)) for start in starts)

    def coordinated_with(self, places: Places) -> Iterator[Places]:
        """The readings in which a conjunct before or after a stretch takes one end's place."""
        for conjunct in self._conjuncts(places[0], -1, len(places)):
            cuts = (x for x in range(1, len(places)) if not self._is_filler(places[x - 1]))
            yield from ((*conjunct, *places[cut:]) for cut in cuts)
        for conjunct in self._conjuncts(places[-1], 1, len(places)):
            cuts = (x for x in range(1, len(places)) if not self._is_filler(places[x]))
            yield from ((*places[:cut], *conjunct) for cut in cuts)

    def _conjuncts(self, edge: int, step: int, size: int) -> Iterator[Places]:
        """Going from a stretch's edge, each beginning of each further item of its list.

        A list's last item follows a conjunction. One that is as long as the stretch stands by
        itself, and nothing is shared across it.
        """
        item: list[int] | None = None
        waiting: list[Places] = []
        items, at, is_list = 0, edge + step, False
        while 0 <= at < len(self.words) and items <= _CONJUNCTS:
            between = self.words[max(at, at - step)].after
            is_conjunction = self.words[at].plain in _CONJUNCTIONS
            if between == "." or (between == " " and item and len(item) > _CONJUNCT):
                return
            if is_conjunction or between == "/" or (between == "," and (items or step > 0)):
                if item and len(item) >= size:
                    return
                items, item = items + (item != []), []
                is_list = is_list or is_conjunction or between == "/"
            if item is None:
                return
            if not is_conjunction and (item or not self._is_filler(at)):
                item.append(at)
                waiting += [] if self._is_filler(at) else [tuple(sorted(item))]
            while is_list and waiting:
                yield waiting.pop()
            at += step

    def is_cut_short(self, places: Places) -> bool:
        """It ends in an article, or in what looks like an adjective, whose noun follows."""
        last, following = self.words[places[-1]], self.words[places[-1] + 1 : places[-1] + 2]
        goes_on = any(x.after == " " and x.plain not in FUNCTION_WORDS for x in following)
        return goes_on and (
            self.text[last.start : last.end] == "a" or bool(_ADJECTIVE.search(last.plain))
        )

    def _is_filler(self, at: int) -> bool:
        word = self.words[at]
        return is_filler(word.plain, self.words[at - 1].plain if at and word.after == " " else "")
