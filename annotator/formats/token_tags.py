"""Sentences of tokens with IOB2 tags, for Hugging Face and spaCy.

A token has one tag, so a mention with a gap is left out, and of mentions that overlap the longest
stays. A token is cut where a mention begins or ends within it.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from annotator.formats import json_lines
from annotator.formats.records import Outgoing, holding
from annotator.formats.renaming import to_brat
from annotator.formats.scheme import Scheme
from annotator.wording import count
from ml.mentions import Fragment, components
from ml.splitting import passages

_LOSSES = {
    "gap": "with a gap",
    "overlap": "overlapped by a longer or an earlier one",
    "blank": "without a word",
}


class Sentence(NamedTuple):
    spans: list[Fragment]
    tags: list[str]


class Tagger:
    def __init__(self, scheme: Scheme) -> None:
        self._spellings, self._labels = to_brat(scheme), [x.spelled for x in scheme.labels]
        self.counts = Counter[str]()

    def json_lines(self, documents: Iterable[Outgoing]) -> Iterator[bytes]:
        for document in documents:
            for number, (spans, tags) in enumerate(self._sentences(document)):
                tokens = [document.text[start:end] for start, end in spans]
                yield json_lines.dump(
                    {"document": document.name, "sentence": number, "tokens": tokens}
                    | {"ner_tags": tags, "offsets": spans}
                )

    def conll(self, documents: Iterable[Outgoing]) -> Iterator[bytes]:
        for document in documents:
            lines = []
            for spans, tags in self._sentences(document):
                tagged = zip(spans, tags, strict=True)
                lines += [*(f"{document.text[a:b]}\t{tag}" for (a, b), tag in tagged), ""]
            yield "\n".join(["-DOCSTART- -X- O O", "", *lines, ""] if lines else []).encode()

    @property
    def report(self) -> dict[str, object]:
        left_out = {cause: self.counts[cause] for cause in _LOSSES}
        tags = ["O", *(f"{part}-{label}" for label in self._labels for part in "BI")]
        counts = {name: self.counts[name] for name in ("mentions", "tagged", "details")}
        return {"tags": tags, **counts, "left_out": left_out}

    @property
    def summary(self) -> str:
        losses = [f"{n:,} {words}" for x, words in _LOSSES.items() if (n := self.counts[x])]
        tagged, mentions, details = (self.counts[x] for x in ("tagged", "mentions", "details"))
        said = f"The tags hold {tagged:,} of {count(mentions, 'mention')}."
        said += f" Left out: {', '.join(losses)}." if losses else ""
        return said + (f" Attributes, links and codes left out: {details:,}." if details else "")

    def _sentences(self, document: Outgoing) -> Iterator[Sentence]:
        """Sentences that a mention joins are one."""
        flat = self._flat(document)
        starts, edges = [x[0] for x in flat], sorted({x for one in flat for x in one[:2]})
        sentence, last = Sentence([], []), -1
        for passage in passages(document.text, 0):
            for at, (start, end) in enumerate(_cut(passage.spans, edges)):
                own = bisect_right(starts, start) - 1
                own = own if own >= 0 and start < flat[own][1] else -1
                goes_on = own == last != -1
                if at == 0 and sentence.spans and not goes_on:
                    yield sentence
                    sentence = Sentence([], [])
                sentence.spans.append((start, end))
                sentence.tags.append(
                    "O" if own < 0 else f"{'I' if goes_on else 'B'}-{flat[own][2]}"
                )
                self.counts["tagged"] += own >= 0 and not goes_on
                last = own
        if sentence.spans:
            yield sentence

    def _flat(self, document: Outgoing) -> list[tuple[int, int, str]]:
        """The mentions that tags can express, in order."""
        whole, taken, flat = [], bytearray(len(document.text)), []
        for mention in document.mentions:
            if len(parts := components(document.text, mention.fragments)) == 1:
                whole.append((*parts[0], self._spellings("label", mention.label)))
            else:
                self.counts["gap" if parts else "blank"] += 1
        for start, end, label in sorted(whole, key=lambda x: x[0] - x[1]):
            if any(taken[start:end]):
                self.counts["overlap"] += 1
            else:
                taken[start:end] = b"\1" * (end - start)
                flat.append((start, end, label))
        details = holding(document.details, {x.id for x in document.mentions}).values()
        kinds = ("attribute", "relation", "argument", "field_link", "equivalence", "code")
        self.counts.update(
            mentions=len(document.mentions), details=sum(x.kind in kinds for x in details)
        )
        return sorted(flat)


def _cut(spans: Iterable[Fragment], edges: list[int]) -> Iterator[Fragment]:
    for start, end in (x for x in spans if x[0] < x[1]):
        yield from pairwise(
            [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
        )
