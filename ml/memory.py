"""The phrase memory: what was accepted before is suggested again, with no training.

From "muscle pain and fatigue" it keeps *muscle pain*, and *muscle … fatigue* with the words at the
edges of its gap. It then finds the second in "muscle cramps and fatigue" and in "muscle fatigue".
A phrase is trusted as far as it was marked where it has stood. It is suggested inside an
annotation or a hyphenated word only where `ml.nesting` finds that the project marks such places.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import NamedTuple

from ml.mentions import Mention, Suggestion, components, place, tidy
from ml.nesting import Cover, Habits, Use, joints_of
from ml.splitting import TOKEN

Places = tuple[int, ...]  # of tokens, ascending

_LONGEST_GAP = 8  # tokens
_LONGEST_PHRASE = 20
_STOPS = frozenset(".!?。")
_JOINERS = frozenset([",", "/", "&", "+", "and", "or"])  # one stands for all
_WITNESSES = 20  # the newest documents that hold a phrase, which alone decide on it
_PRIOR = 0.6  # as if each phrase had been passed over so often
_LEAST = 0.45
_LEAST_BESIDE_A_MODEL = 0.6
_REJECTIONS = 2  # documents, and as many more for each acceptance, silence a model too
_ALTERNATIVES = 3
_FEW_CHANGES = 40  # documents


class Phrase(NamedTuple):
    label: str
    words: tuple[str, ...]


class _Words:
    def __init__(self, text: str) -> None:
        found = list(TOKEN.finditer(text))
        self.text = text
        self.spans = [token.span() for token in found]
        self.words = [token[0].casefold().replace("\u2019", "'") for token in found]
        self._starts = {start: at for at, (start, _) in enumerate(self.spans)}
        self._ends = {end: at for at, (_, end) in enumerate(self.spans)}

    def places(self, mention: Mention) -> Places:
        """None at all if it begins or ends inside a word."""
        pieces = components(self.text, mention.fragments)
        if not all(start in self._starts and end in self._ends for start, end in pieces):
            return ()
        return tuple(at for s, e in pieces for at in range(self._starts[s], self._ends[e] + 1))

    def phrase(self, label: str, places: Places) -> Phrase:
        return Phrase(label, tuple(self.words[at] for at in places))

    def mention(self, label: str, places: Places) -> Mention:
        return Mention(label, tidy(self.text, (self.spans[at] for at in places)))

    def use(self, phrase: Phrase, mention: Mention, among: Cover) -> Use:
        return Use(*phrase, among.overlaps(mention), list(joints_of(self.text, mention)))


class Finished:
    """An accepted document, as the memory reads it. It is worth keeping: this is the slow part."""

    def __init__(
        self, text: str, mentions: Iterable[Mention], rejected: Iterable[Mention] = ()
    ) -> None:
        read = _Words(text)
        self.text, self.words = text, read.words
        self.at = _positions(read.words)
        self.mentions = spelled = _spelled(text, mentions)
        found = {
            (mention.label, places): mention
            for mention in spelled
            if 0 < len(places := read.places(mention)) <= _LONGEST_PHRASE
        }
        self.marked = {key: read.phrase(*key) for key in found}
        self.covering: dict[int, list[Places]] = {}
        for _, places in self.marked:
            for at in places:
                self.covering.setdefault(at, []).append(places)
        cover = Cover(spelled)
        self.uses = [read.use(self.marked[key], mention, cover) for key, mention in found.items()]
        # Each phrase, with the edges of its gaps.
        self.phrases = [
            (
                phrase,
                [
                    (n, _edges(self.words, a, b))
                    for n, (a, b) in enumerate(pairwise(places), start=1)
                    if b > a + 1
                ],
            )
            for (_, places), phrase in self.marked.items()
        ]
        self.rejected = {(mention.label, read.places(mention)) for mention in rejected}
        self.refused = {read.phrase(*one) for one in self.rejected - self.marked.keys() if one[1]}

    def is_inside(self, places: Places) -> bool:
        return any(set(places) < set(other) for other in self.covering.get(places[0], ()))


@dataclass
class _Entry:
    # By the index of the word after it: the tokens that have stood first and last in a gap.
    gaps: dict[int, set[str]] = field(default_factory=dict)
    accepted: int = 0
    confidence: float | None = None  # worked out when first asked for
    nests: bool = True  # with it: inside longer mentions, it was marked as often as not


class Memory:
    def __init__(self, documents: Sequence[Finished], earlier: "Memory | None" = None) -> None:
        """The newest come first. What an `earlier` one has worked out is kept, where it holds."""
        self.documents = documents
        self._entries: dict[Phrase, _Entry] = defaultdict(_Entry)
        self._refusals: dict[Phrase, int] = defaultdict(int)
        for document in documents:
            for phrase, gaps in document.phrases:
                entry = self._entries[phrase]
                entry.accepted += 1
                for index, edges in gaps:
                    entry.gaps.setdefault(index, set()).update(edges)
            for phrase in document.refused:
                self._refusals[phrase] += 1
        self._habits = Habits(use for document in documents for use in document.uses)
        self._by_first_word: dict[str, list[Phrase]] = {}
        for phrase in self._entries:
            self._by_first_word.setdefault(phrase.words[0], []).append(phrase)
        if earlier:
            self._inherit(earlier)

    def _inherit(self, earlier: "Memory") -> None:
        changed = set(self.documents) ^ set(earlier.documents)
        if len(changed) > _FEW_CHANGES:
            return
        for phrase, entry in self._entries.items():
            if (old := earlier._entries.get(phrase)) and old.confidence is not None:
                words = set(phrase.words)
                if not any(words <= document.at.keys() for document in changed):
                    entry.confidence, entry.nests = old.confidence, old.nests

    def suggest(
        self,
        text: str,
        of_a_model: Sequence[Suggestion] | None = None,
        annotations: Iterable[Mention] = (),
    ) -> list[Suggestion]:
        """Its own suggestions, among a model's if one has read the text, in the text's order.

        `annotations` are those that the text has already.
        """
        if not self._entries and not self._refusals:
            return list(of_a_model or ())
        read = _Words(text)
        least = _LEAST if of_a_model is None else _LEAST_BESIDE_A_MODEL
        own = self._recall(read, least, Cover(_spelled(text, annotations)))
        kept = [s for s in of_a_model or () if not self._is_refused(read, s.mention)]
        return sorted(_together(kept, own), key=lambda s: place(s.mention))

    def fitting(
        self, text: str, suggestions: Iterable[Suggestion], annotations: Iterable[Mention]
    ) -> list[Suggestion]:
        """Those that overlap the annotations only in ways that the project has accepted."""
        read, annotated = _Words(text), Cover(_spelled(text, annotations))

        def fits(mention: Mention) -> bool:
            phrase = read.phrase(mention.label, read.places(mention))
            return self._habits.allow(Use(*phrase, annotated.overlaps(mention), ()))

        return [x for x in suggestions if x.mention in annotated or fits(x.mention)]

    def _recall(self, read: _Words, least: float, annotated: Cover) -> list[Suggestion]:
        at = _positions(read.words)
        present = (
            phrase
            for word in at
            for phrase in self._by_first_word.get(word, ())
            if all(map(at.__contains__, phrase.words))
        )
        found = [
            (places, confidence, phrase)
            for phrase in present
            for places in self._occurrences(phrase, read.words, at)
            if (confidence := self._confidence(phrase)) >= least
        ]
        suggestions, longer = [], Cover()
        for places, confidence, phrase in sorted(found, key=lambda x: (-len(x[0]), -x[1], x)):
            mention = read.mention(phrase.label, places)
            use = read.use(phrase, mention, annotated)
            use.overlaps.update(x for x in longer.overlaps(mention) if x.way != "across")
            is_inside = any(overlap.way == "inside" for overlap in use.overlaps)
            fits = self._habits.allow(use) and (self._entries[phrase].nests or not is_inside)
            if fits or mention in annotated:
                longer.add(mention)
                suggestions.append(Suggestion(mention, confidence))
        return suggestions

    def _occurrences(
        self, phrase: Phrase, words: list[str], at: dict[str, list[int]]
    ) -> Iterator[Places]:
        gaps = self._entries[phrase].gaps
        for first in at[phrase.words[0]]:
            places = [first]
            for index, word in enumerate(phrase.words[1:], start=1):
                following = _following(words, places[-1], word, gaps.get(index))
                if following is None:
                    break
                places.append(following)
            else:
                yield tuple(places)

    def _confidence(self, phrase: Phrase) -> float:
        entry = self._entries[phrase]
        if entry.confidence is None:
            words = set(phrase.words)
            holding = (d for d in self.documents if words <= d.at.keys())
            seen = ((d, list(self._occurrences(phrase, d.words, d.at))) for d in holding)
            marked, passed, nested = 0.0, _PRIOR, 0
            for document, occurrences in islice((x for x in seen if x[1]), _WITNESSES):
                for places in occurrences:
                    is_marked = (phrase.label, places) in document.marked
                    if is_inside := document.is_inside(places):
                        nested += 1 if is_marked else -1
                    if is_marked:
                        marked += 1
                    elif (phrase.label, places) in document.rejected:
                        passed += 1
                    else:  # "pain" inside *muscle pain* says nothing of "pain" on its own
                        passed += not is_inside
            entry.nests, entry.confidence = nested >= 0, marked / (marked + passed)
        return entry.confidence

    def _is_refused(self, read: _Words, mention: Mention) -> bool:
        phrase = read.phrase(mention.label, read.places(mention))
        accepted = self._entries[phrase].accepted if phrase in self._entries else 0
        return self._refusals.get(phrase, 0) >= _REJECTIONS * (1 + accepted)


def _spelled(text: str, mentions: Iterable[Mention]) -> list[Mention]:
    return [Mention(mention.label, tidy(text, mention.fragments)) for mention in mentions]


def _positions(words: list[str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for at, word in enumerate(words):
        found.setdefault(word, []).append(at)
    return found


def _edges(words: list[str], before: int, after: int) -> set[str]:
    first, last = ("," if x in _JOINERS else x for x in (words[before + 1], words[after - 1]))
    return {f"{first} …", f"… {last}"}


def _following(words: list[str], last: int, word: str, edges: set[str] | None) -> int | None:
    """Where `word` comes after `last`: at once, or else past a gap like one that was accepted."""
    for at in range(last + 1, min(last + 2 + (_LONGEST_GAP if edges else 0), len(words))):
        if words[at] == word and (at == last + 1 or _edges(words, last, at) & (edges or set())):
            return at
        if words[at] in _STOPS:
            break
    return None


def _together(of_a_model: list[Suggestion], own: list[Suggestion]) -> list[Suggestion]:
    """Where the two read the same words differently, the memory's is only an alternative."""
    over: dict[int, set[int]] = defaultdict(set)
    for number, suggestion in enumerate(of_a_model):
        for character in suggestion.mention.characters:
            over[character].add(number)
    together = list(of_a_model)
    for suggestion in own:
        mention = suggestion.mention
        rivals = sorted({n for character in mention.characters for n in over[character]})
        if not rivals:
            together.append(suggestion)
        elif all(together[number].mention != mention for number in rivals):
            for number in rivals:
                readings = together[number].alternatives
                if not any(mention in reading for reading in readings):
                    readings = ((mention,), *readings)[:_ALTERNATIVES]
                    together[number] = replace(together[number], alternatives=readings)
    return together
