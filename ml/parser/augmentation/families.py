"""Coordinations made of plain mentions that begin or end alike, in the project's own wordings.

    site pain  +  site swelling  +  hip or leg pain  ->  site pain or swelling

A project has ten plain mentions for each one with a gap, so these show the model many more words
in a list than its real lists do. A label with no real list gets none: it may not split them at all.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ml.parser.augmentation.reshaping import groups, mirror, words_at
from ml.parser.instances import Instance
from ml.tokens import Gap, Token, TokenMention, has_gap
from ml.transitions.moves import Span

_LONGEST_SHARED, _LONGEST_CONJUNCT = 4, 3  # tokens
_LONGEST_JOINT = 3
_TRIES = 6  # for each sentence that is asked for

_Words = tuple[str, ...]
_Tokens = tuple[Token, ...]


class _Wording(NamedTuple):
    """A real list without its shared words and its conjuncts."""

    joints: list[_Tokens]  # what stands before each conjunct, and last what closes the list
    gaps: list[Gap]  # before each conjunct
    abbreviates: bool  # its last conjunct is like "(BMD)"


class _Host(NamedTuple):
    instance: Instance
    mention: TokenMention
    shared: int  # how many of its first tokens are the family's


class Composer:
    def __init__(self, sentences: Sequence[Instance]) -> None:
        self._sides = [_Side(sentences), _Side([mirror(x) for x in sentences])]

    def sample(self, count: int, rng: random.Random) -> list[Instance]:
        """Up to `count` sentences, whose wordings are as frequent as the real ones."""
        wordings = [(at, *x) for at, side in enumerate(self._sides) for x in side.wordings]
        made: list[Instance] = []
        for mirrored, label, wording in rng.choices(wordings, k=_TRIES * count * bool(wordings)):
            if len(made) < count and (one := self._sides[mirrored].compose(label, wording, rng)):
                made.append(mirror(one) if mirrored else one)
        return made


class _Side:
    """The lists whose shared words come first."""

    def __init__(self, sentences: Sequence[Instance]) -> None:
        self.wordings: list[tuple[str, _Wording]] = []
        really_shared: set[tuple[str, str]] = set()
        for instance in sentences:
            for label, last_shared, wording in _lists(instance):
                self.wordings.append((label, wording))
                really_shared.add((label, last_shared))
        whole = {(x, words_at(one, span)) for one in sentences for x, span in one.mentions}
        rests: dict[tuple[str, _Words], dict[_Words, _Tokens]] = defaultdict(dict)
        hosts: dict[tuple[str, _Words], list[_Host]] = defaultdict(list)
        for instance in sentences:
            alone = {group[0] for group in groups(instance) if len(group) == 1}
            for mention in sorted(instance.mentions):
                label, span = mention
                for cut in _cuts(instance, span):
                    head, rest = words_at(instance, span[:cut]), words_at(instance, span[cut:])
                    # "severe pain and nausea" may be no list, since "nausea" stands by itself.
                    if (label, rest) not in whole or (label, head[-1]) in really_shared:
                        rests[label, head][rest] = tuple(instance.tokens[at] for at in span[cut:])
                    if mention in alone and not has_gap(span):
                        hosts[label, head].append(_Host(instance, mention, cut))
        self._families: dict[str, list[tuple[list[_Host], list[_Tokens]]]] = defaultdict(list)
        for key, some in rests.items():
            if len(some) > 1 and hosts[key]:
                self._families[key[0]].append((hosts[key], list(some.values())))

    def compose(self, label: str, wording: _Wording, rng: random.Random) -> Instance | None:
        if not (families := self._families[label]):
            return None
        [(hosts, rests)] = rng.choices(families, [len(rests) ** 0.5 for _, rests in families])
        host, others = rng.choice(hosts), len(wording.gaps) - 1
        own = tuple(host.instance.tokens[at] for at in host.mention.tokens[host.shared :])
        conjuncts = [*rng.sample(rests, min(others, len(rests))), own]
        if wording.abbreviates and len(own) > 1:
            conjuncts = [own, (Token("".join(x.word[0] for x in own).upper(), Gap.BLANK),)]
        words = [x.word.lower()[:5] for conjunct in conjuncts for x in conjunct]
        if len(conjuncts) <= others or len(set(words)) < len(words):
            return None
        return _listed(host, conjuncts, wording)


def _cuts(instance: Instance, span: Span) -> Iterator[int]:
    """Where a mention may be parted into shared words and a conjunct: at a blank between words."""
    for cut in range(max(len(span) - _LONGEST_CONJUNCT, 1), min(len(span), _LONGEST_SHARED + 1)):
        before, after = (instance.tokens[at] for at in span[cut - 1 : cut + 1])
        is_whole = not has_gap(span[cut:])
        if is_whole and after.gap == Gap.BLANK and before.word.isalpha() and after.word.isalpha():
            yield cut


def _lists(instance: Instance) -> Iterator[tuple[str, str, _Wording]]:
    """Each with its label and its last shared word."""
    tokens = instance.tokens
    for group in groups(instance):
        head = sorted(set.intersection(*(set(mention.tokens) for mention in group)))
        conjuncts = [mention.tokens[len(head) :] for mention in group]
        if not head or not all(conjuncts) or head[-1] > conjuncts[0][0]:
            continue
        between = [range(a[-1] + 1, b[0]) for a, b in pairwise([tuple(head), *conjuncts])]
        if all(x.start <= x.stop <= x.start + _LONGEST_JOINT for x in between):
            joints = [tokens[x.start : x.stop] for x in between]
            after = tokens[conjuncts[-1][-1] + 1 :][:1]
            is_open = sum(x.word in "()" for joint in joints for x in joint) % 2
            if is_open and not any(x.word in "()" for x in after):
                continue
            last = tokens[conjuncts[-1][0]].word
            abbreviates = bool(is_open) and last.isupper() and len(conjuncts[-1]) == 1
            gaps = [tokens[conjunct[0]].gap for conjunct in conjuncts]
            wording = _Wording([*joints, after if is_open else ()], gaps, abbreviates)
            yield group[0].label, tokens[head[-1]].word.lower(), wording


def _listed(host: _Host, conjuncts: Sequence[_Tokens], wording: _Wording) -> Instance:
    """The host's sentence, with the list in place of its mention's last words."""
    (old, others), (label, span) = host.instance, host.mention
    tokens, mentions = list(old[: span[host.shared]]), set()
    for joint, gap, (first, *more) in zip(wording.joints, wording.gaps, conjuncts, strict=False):
        tokens += joint
        own = range(len(tokens), len(tokens) + 1 + len(more))
        tokens += [Token(first.word, gap), *more]
        mentions.add(TokenMention(label, (*span[: host.shared], *own)))
    tokens += [*wording.joints[-1], *old[span[-1] + 1 :]]
    longer = len(tokens) - len(old)
    for other, places in others - {host.mention}:
        mentions.add(TokenMention(other, tuple(at + longer * (at > span[-1]) for at in places)))
    return Instance(tuple(tokens), frozenset(mentions))
