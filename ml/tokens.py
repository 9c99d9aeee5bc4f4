"""Text to sentences of tokens, and mentions from characters to tokens and back."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ml.mentions import Fragment, Mention, components, lines_within

# A Han character, a run of letters, a run of digits, or any other visible grapheme. Splitting this
# finely lets a mention start or end inside "hip/leg", "20mg" or "drug-induced".
_TOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{M}]--\p{Han}]+|\p{N}+|(?![\s\p{Cc}\p{Cf}])\X", regex.V1)
_ABBREVIATIONS = frozenset({"approx", "dr", "mr", "mrs", "ms", "no", "pt", "st", "vs"})


class TokenMention(NamedTuple):
    label: str
    tokens: tuple[int, ...]  # ascending positions in one sentence


@dataclass(frozen=True)
class Sentence:
    text: str  # the whole document
    spans: Sequence[Fragment]

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    def to_characters(self, mention: TokenMention) -> Mention:
        fragments = components(self.text, (self.spans[token] for token in mention.tokens))
        return Mention(mention.label, fragments)


def split_sentences(text: str) -> list[Sentence]:
    """A sentence ends at a line end, or at a stop that a blank and a capital follow."""
    sentences = []
    for line_start, line_end in lines_within(text, 0, len(text)):
        spans = [token.span() for token in _TOKEN.finditer(text, line_start, line_end)]
        first = 0
        for position in range(2, len(spans)):
            if _starts_sentence(text, *spans[position - 2 : position + 1]):
                sentences.append(Sentence(text, spans[first:position]))
                first = position
        if spans:
            sentences.append(Sentence(text, spans[first:]))
    return sentences


def _starts_sentence(text: str, before: Fragment, stop: Fragment, token: Fragment) -> bool:
    if text[stop[0]] not in ".!?" or stop[1] == token[0] or not text[token[0]].isupper():
        return False
    word = text[before[0] : before[1]]
    return not (word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isalpha()))


def to_tokens(
    sentences: Sequence[Sentence], mentions: Sequence[Mention]
) -> list[set[TokenMention]]:
    """Each sentence's mentions, widened to whole tokens. One across sentences is in none."""
    places = [
        (number, position)
        for number, sentence in enumerate(sentences)
        for position in range(len(sentence))
    ]
    starts = [start for sentence in sentences for start, _ in sentence.spans]
    ends = [end for sentence in sentences for _, end in sentence.spans]
    aligned: list[set[TokenMention]] = [set() for _ in sentences]
    for mention in mentions:
        touched = sorted(
            {
                places[token]
                for start, end in mention.fragments
                for token in range(bisect_right(ends, start), bisect_left(starts, end))
            }
        )
        if touched and touched[0][0] == touched[-1][0]:
            positions = tuple(position for _, position in touched)
            aligned[touched[0][0]].add(TokenMention(mention.label, positions))
    return aligned
