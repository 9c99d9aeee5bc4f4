"""A document without the words that are marked as identifying.

    Mr Okafor had a rash. Okafor's wife rang on 3 May 2021.
    Mr [Name 1] had a rash. [Name 1]'s wife rang on [Date 1].

Every other mention moves with its words. One that began or ended within marked words takes in
their whole replacement.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from annotator.formats.records import Detail, FileMention, Outgoing, holding
from annotator.formats.redaction import dates
from annotator.formats.redaction.words import WordFinder, parts_of
from ml.mentions import Fragment, Fragments, phrase_of, tidy

_LINKS = ("relation", "argument", "event", "equivalence")


@dataclass(frozen=True, kw_only=True)
class Redaction:
    """What a person has chosen."""

    shift_dates: bool = False
    date_order: str = ""  # where a document's own dates don't show it
    keep_notes: bool = False
    keep_metadata: bool = False


class Replacement(NamedTuple):
    start: int
    end: int
    words: str


class Redacted:
    def __init__(
        self, document: Outgoing, labels: Collection[str], chosen: Redaction, days: int
    ) -> None:
        """`labels` are the identifying ones, and `days` is how far dates move."""
        self._document, self._chosen, self._days = document, chosen, days
        self.marked = {x.id: x for x in document.mentions if x.label in labels}
        self._stand_ins: dict[str, str] = {}  # by the words that they replace
        self.replacements = list(self._replacements())
        self._starts = [x.start for x in self.replacements]
        self._ends = [x.end for x in self.replacements]
        self._growth = [0, *accumulate(len(z) - (y - x) for x, y, z in self.replacements)]

    def document(self, name: str, listed_fields: Collection[str]) -> Outgoing:
        """Without its metadata, only the fields with listed values stay."""
        old, pieces, at = self._document, [], 0
        for start, end, words in self.replacements:
            pieces += [old.text[at:start], words]
            at = end
        mentions = [FileMention(x.id, x.label, self._moved(x.fragments)) for x in old.mentions]
        details = list(self._details(listed_fields))
        cells = (old.metadata, old.filled) if self._chosen.keep_metadata else ({}, {})
        metadata, filled = ({key: self._scrubbed(x) for key, x in own.items()} for own in cells)
        text = "".join(pieces) + old.text[at:]
        return Outgoing(name, text, "", mentions, metadata, old.status, old.split, details, filled)

    def _replacements(self) -> Iterable[Replacement]:
        """Marked words that overlap are replaced as one, under the label of the first."""
        text, numbers = self._document.text, Counter[str]()
        runs: list[tuple[int, int, FileMention]] = []
        pieces = [
            (x, mention) for mention in self.marked.values() for x in tidy(text, mention.fragments)
        ]
        for (start, end), mention in sorted(pieces, key=lambda x: (x[0][0], -x[0][1])):
            if runs and start < runs[-1][1]:
                runs[-1] = runs[-1][0], max(end, runs[-1][1]), runs[-1][2]
            else:
                runs.append((start, end, mention))
        order = dates.order_in(text[a:b] for a, b, _ in runs) or self._chosen.date_order
        for start, end, mention in runs:
            words = text[start:end]
            whole = " ".join(text[a:b] for a, b in tidy(text, mention.fragments))
            if (key := phrase_of(whole if words in whole else words)) not in self._stand_ins:
                is_shifted = self._chosen.shift_dates
                moved = dates.shifted(words, self._days, order) if is_shifted else None
                numbers[mention.label] += moved is None
                self._stand_ins[key] = moved or f"[{mention.label} {numbers[mention.label]}]"
            yield Replacement(start, end, self._stand_ins[key])

    def _moved(self, fragments: Fragments) -> Fragments:
        moved: list[Fragment] = []
        for start, end in sorted(fragments):
            before, within = bisect_right(self._ends, start), bisect_left(self._starts, end)
            if before < within:
                start, end = min(start, self._starts[before]), max(end, self._ends[within - 1])
            start, end = start + self._growth[before], end + self._growth[max(before, within)]
            if moved and start < moved[-1][1]:
                moved[-1] = moved[-1][0], max(end, moved[-1][1])
            else:
                moved.append((start, end))
        return tuple(moved)

    def _details(self, listed_fields: Collection[str]) -> Iterable[Detail]:
        """A marked mention keeps only its links: a code or a value may say who it is."""
        old, chosen = self._document, self._chosen
        for x in holding(old.details, {mention.id for mention in old.mentions}).values():
            if x.kind in _LINKS or x.kind == "field_link":
                yield x
            elif x.mention not in self.marked and (
                x.kind in ("attribute", "code")
                or (x.kind == "note" and chosen.keep_notes)
                or (x.kind == "field" and (chosen.keep_metadata or x.name in listed_fields))
            ):
                yield x._replace(value=self._scrubbed(x.value or ""))

    def _scrubbed(self, said: str) -> str:
        """A note, a term or a cell may repeat the document's marked words."""
        for start, end, words in reversed(list(self._finder.find(said))):
            said = said[:start] + self._by_words[words] + said[end:]
        return said

    @cached_property
    def _by_words(self) -> Mapping[str, str]:
        marked = {self._document.text[start:end]: words for start, end, words in self.replacements}
        parts = {x: new for old, new in marked.items() for x in parts_of(old)}
        return parts | marked

    @cached_property
    def _finder(self) -> WordFinder:
        return WordFinder(self._by_words)
