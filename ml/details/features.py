"""Mentions and their possible targets, as the arrays that the heads read.

Each mention is paired with a fixed number of targets in its block: its nearest allowed ones, and
then the nearest of other labels. So the cost is linear, and a post's one drug is among them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ml.details.cues import MEANINGS
from ml.details.layout import Layout
from ml.details.scheme import FIELD
from ml.mentions import Mention

Array = NDArray[Any]

TARGETS = 24
_POOLED = 6  # tokens of a mention
_BLOCK, _MARGIN = 256, 32  # mentions that are read at once, and their context on either side
_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 22, 32, 64, 128])
_SIGNED = 2 * len(_STEPS) + 1
_PAIR_SIZES = (_SIGNED,) * 6 + (4, 3, 2, 2, 2)
PAIR_FEATURES = sum(_PAIR_SIZES)
MENTION_FEATURES = len(MEANINGS) + 5


class Inputs(NamedTuple):
    """A row is a mention or, after them, a field."""

    labels: Any  # [rows]
    flags: Any  # [rows, MENTION_FEATURES]
    pooled: Any  # [rows, _POOLED] tokens
    shares: Any  # [rows, _POOLED] of each in the mean
    edges: Any  # [rows, 4] tokens: before it, its first, its last, after it
    sentence: Any  # [rows, 2] the first token of its sentence, and the one after the last
    neighbours: Any  # [rows, 2] rows before and after
    are_near: Any  # [rows, 2] whether those are in its sentence
    targets: Any  # [rows, targets] rows
    is_target: Any  # [rows, targets] false where it has fewer
    between: Any  # [rows, targets, 2] the tokens from one to the other
    pairs: Any  # [rows, targets, features] rows of one table


class Block(NamedTuple):
    mentions: list[Mention]
    own: range  # those that it answers for. The others are context.
    tokens: slice
    inputs: Inputs


def blocks(
    layout: Layout,
    placed: Mapping[Mention, list[int]],
    cued: Mapping[Mention, set[str]],
    labels: Mapping[str, int],
    may_link: Array,
) -> Iterator[Block]:
    """`labels` numbers labels and fields, and `may_link` is [source label, target label]."""
    known = [x for x in placed if x.label in labels]
    fields = [number for name, number in labels.items() if name.startswith(FIELD)]
    sentences = np.array(layout.sentences)
    for first in range(0, len(known), _BLOCK):
        start = max(first - _MARGIN, 0)
        mentions = known[start : first + _BLOCK + _MARGIN]
        ends = placed[mentions[0]][0], max(placed[x][-1] for x in mentions)
        window = slice(
            int(np.searchsorted(sentences, sentences[ends[0]])),
            int(np.searchsorted(sentences, sentences[ends[1]], "right")),
        )
        tokens = [[at - window.start for at in placed[x]] for x in mentions]
        meanings = [cued.get(x, set()) for x in mentions]
        numbers = np.array([labels[x.label] for x in mentions] + fields)
        inputs = _inputs(
            layout.words[window], sentences[window], tokens, meanings, numbers, may_link
        )
        own = range(first - start, min(first - start + _BLOCK, len(mentions)))
        yield Block(mentions, own, window, inputs)


def _inputs(
    words: Sequence[str],
    sentences: Array,
    tokens: Sequence[list[int]],
    meanings: Sequence[set[str]],
    labels: Array,
    may_link: Array,
) -> Inputs:
    rows, count = np.arange(len(labels)), len(tokens)
    is_field = rows >= count
    pooled, shares = np.zeros((len(rows), _POOLED), int), np.zeros((len(rows), _POOLED), np.float32)
    flags = np.zeros((len(rows), MENTION_FEATURES), np.float32)
    first, last = np.zeros((2, len(rows)), int)
    phrases, seen = -1 - rows, dict[tuple[str, ...], int]()
    for row, (own, meant) in enumerate(zip(tokens, meanings, strict=True)):
        some = own if len(own) <= _POOLED else own[: _POOLED // 2] + own[-_POOLED // 2 :]
        pooled[row, : len(some)], shares[row, : len(some)] = some, 1 / len(some)
        first[row], last[row] = own[0], own[-1]
        phrases[row] = seen.setdefault(tuple(words[at] for at in own), row)
        has_gap = own[-1] - own[0] >= len(own)
        flags[row, :-2] = [
            *(x in meant for x in MEANINGS),
            has_gap,
            len(own) > 1,
            phrases[row] < row,
        ]
    number = np.where(is_field, -1, sentences[first])
    neighbours = np.stack([rows - 1, rows + 1], 1).clip(0, count - 1)
    are_near = (number[neighbours] == number[:, None]) & (neighbours != rows[:, None])
    flags[:, -2:] = are_near
    sentence = np.stack([np.searchsorted(sentences, number, x) for x in ("left", "right")], 1)

    # [source, target]: how many targets lie up to this one, of any label and of its own.
    allowed = may_link[labels[:, None], labels] & ~is_field[:, None] & (rows[:, None] != rows)
    is_after = rows > rows[:, None]
    passed = allowed.cumsum(1)
    rank = np.where(
        is_after, passed - passed.diagonal()[:, None], passed - passed.diagonal()[:, None] - 1
    )
    alike = (labels[:, None] == labels).cumsum(0)  # [row, target]: of its label, up to that row
    of_label = alike.diagonal() - alike
    of_label = np.where(is_after, of_label, of_label - (labels[:, None] != labels))
    order = (
        np.minimum(abs(rank), 4 + 3 * abs(of_label) + abs(rank) / (_BLOCK + 2 * _MARGIN))
        * ~is_field
    )
    most = min(max(int(allowed.sum(1).max()), 1), TARGETS)
    targets = np.argsort(np.where(allowed, order, np.inf), 1, kind="stable")[:, :most]

    source, is_after = rows[:, None], targets > rows[:, None]
    low, high = np.minimum(source, targets), np.maximum(source, targets)
    between = np.stack([np.minimum(last[low] + 1, first[high]), first[high]], 2)
    between[is_field[targets]] = 0
    sign = np.where(is_after, 1, -1) * ~is_field[targets]
    commas = np.array([0, *accumulate(word in ",;" for word in words)])
    signed = [
        high - low,
        between[..., 1] - between[..., 0] + 1,
        abs(number[targets] - number[source]) + 1,
        commas[between[..., 1]] - commas[between[..., 0]] + 1,
        abs(rank[source, targets]),
        abs(of_label[source, targets]),
    ]
    columns = [len(_STEPS) + sign * np.searchsorted(_STEPS, x, "right") for x in signed]
    columns += [
        np.minimum(alike[-1][targets], 4) - 1,  # how many mentions its label has
        np.minimum(alike.diagonal()[targets], 3) - 1,  # and which of them it is
        phrases[targets] == phrases[source],
        (last[low] >= first[high]) & (sign != 0),
        labels[targets] == labels[source],
    ]
    edges = np.stack([first - 1, first, last, last + 1], 1).clip(0, len(words) - 1)
    pairs = np.stack(columns, 2) + np.cumsum([0, *_PAIR_SIZES[:-1]])
    is_target = allowed[source, targets]
    return Inputs(
        labels, flags, pooled, shares, edges, sentence, neighbours, are_near, targets, is_target,
        between, pairs,
    )  # fmt: skip
