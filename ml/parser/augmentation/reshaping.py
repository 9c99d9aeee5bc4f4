"""What the ways of making sentences share: looking at a sentence's mentions, and altering it."""

import random
from collections.abc import Iterator

from ml.parser.instances import Instance
from ml.tokens import Token, TokenMention, has_gap
from ml.transitions.moves import Span

_CONTEXT = (3, 9)  # tokens on each side


def words_at(instance: Instance, span: Span) -> tuple[str, ...]:
    return tuple(instance.tokens[at].word.lower() for at in span)


def mirror(instance: Instance) -> Instance:
    """Backwards. A token then carries the gap on its other side, which mirroring again undoes."""
    words, gaps = zip(*instance.tokens, strict=True)
    tokens = tuple(map(Token, words[::-1], (gaps[0], *gaps[:0:-1])))
    last = len(tokens) - 1
    mentions = (TokenMention(x, tuple(last - at for at in s[::-1])) for x, s in instance.mentions)
    return Instance(tokens, frozenset(mentions))


def groups(instance: Instance) -> Iterator[list[TokenMention]]:
    """Mentions whose extents overlap, where they are all of one label."""
    found: list[list[TokenMention]] = []
    reach = -1
    for mention in sorted(instance.mentions, key=lambda m: (m.tokens, m.label)):
        if mention.tokens[0] > reach:
            found.append([])
        found[-1].append(mention)
        reach = max(reach, mention.tokens[-1])
    return (group for group in found if len({mention.label for mention in group}) == 1)


def cropped(instance: Instance, rng: random.Random) -> Instance:
    """Its mentions with gaps and a few words around them. No mention is cut."""
    spans = [span for _, span in instance.mentions]
    gapped = [span for span in spans if has_gap(span)]
    if not gapped:
        return instance
    start = max(min(span[0] for span in gapped) - rng.randint(*_CONTEXT), 0)
    end = max(span[-1] for span in gapped) + 1 + rng.randint(*_CONTEXT)
    while any(span[0] < start <= span[-1] for span in spans):
        start -= 1
    while any(span[0] < end <= span[-1] for span in spans):
        end += 1
    kept = (mention for mention in instance.mentions if start <= mention.tokens[0] < end)
    moved = (TokenMention(label, tuple(at - start for at in span)) for label, span in kept)
    return Instance(instance.tokens[start:end], frozenset(moved))


def swapped(instance: Instance, span: Span, tokens: tuple[Token, ...]) -> Instance:
    """With `tokens` in place of a span that has no gap, and that cuts no mention."""
    start, end = span[0], span[-1] + 1
    fresh = (Token(tokens[0].word, instance.tokens[start].gap), *tokens[1:])

    def moved(old: Span) -> Span:
        inside = range(start, start + len(fresh)) if start in old else ()
        after = (at + len(fresh) - len(span) for at in old if at >= end)
        return (*(at for at in old if at < start), *inside, *after)

    mentions = frozenset(TokenMention(label, moved(old)) for label, old in instance.mentions)
    return Instance((*instance.tokens[:start], *fresh, *instance.tokens[end:]), mentions)
