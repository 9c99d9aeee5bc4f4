"""The heads for attributes and links, written once for torch and NumPy.

They train in torch. They answer in NumPy, so that a web process can run them on stored vectors.

A mention is the mean of its fragments' tokens, with the tokens at its edges, and then looks at its
neighbours. A pair is scored from both ends, the words between them and their distance, and then
once more beside the other pairs of both ends. Several such networks, which differ by chance alone,
read the same token vectors, and their scores are averaged.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ml.details.features import MENTION_FEATURES, PAIR_FEATURES, Inputs

WIDTH = 128  # of a token's vector
MEMBERS = 2
_MENTION, _PAIR, _PRODUCT = 192, 128, 64
_ROUNDS = 2  # of looking at neighbours


class Operations:
    """Those that the two libraries spell differently."""

    def take(self, table: Any, rows: Any) -> Any:
        return table[rows]

    def add_up(self, table: Any, rows: Any) -> Any:
        return sum(table[rows[..., at]] for at in range(rows.shape[-1]))

    def join(self, parts: list[Any], axis: int) -> Any:
        return np.concatenate(parts, axis)

    def divide(self, values: Any, counts: Any) -> Any:
        return values / counts.astype(values.dtype)  # or the rest would run in float64

    def relu(self, values: Any) -> Any:
        return np.maximum(values, 0)

    def largest(self, values: Any, axis: int) -> Any:
        return values.max(axis)

    def drop(self, values: Any) -> Any:
        return values


def shapes(labels: int, attributes: int, links: int) -> dict[str, tuple[int, ...]]:
    """Each has the members as its first axis."""
    own = {
        "label": (labels, _MENTION),
        "flags": (MENTION_FEATURES, _MENTION),
        "words": (5 * WIDTH, _MENTION),
        **{f"neighbours{at}": (3 * _MENTION, _MENTION) for at in range(_ROUNDS)},
        "attribute": (_MENTION + 2 * WIDTH, _MENTION),
        "attribute_flags": (MENTION_FEATURES, _MENTION),
        "attribute_out": (_MENTION, attributes),
        "attribute_bias": (attributes,),
        "source": (_MENTION, _PAIR + _PRODUCT),
        "target": (_MENTION, _PAIR + _PRODUCT),
        "product": (_PRODUCT, _PAIR),
        "between": (WIDTH, _PAIR),
        "pair": (PAIR_FEATURES, _PAIR),
        "again": (_PAIR, _PAIR),
        "rivals": (_PAIR, _PAIR),
        "onward": (_PAIR, _PAIR),
        "link_out": (_PAIR, links),
        "link_bias": (links,),
    }
    return {name: (MEMBERS, *shape) for name, shape in own.items()}


def members(weights: Mapping[str, Any]) -> list[dict[str, Any]]:
    own = {name: list(x) for name, x in weights.items() if name != "tokens"}
    return [{name: x[at] for name, x in own.items()} for at in range(MEMBERS)]


def scores(w: Mapping[str, Any], tokens: Any, x: Inputs, do: Operations) -> tuple[Any, Any]:
    """[rows, attributes] and [rows, targets, links]. Saying nothing scores 0."""
    rows = len(x.labels)
    is_mention = x.shares.sum(1)[:, None]
    mean = (do.take(tokens, x.pooled) * x.shares[..., None]).sum(1)
    words = do.join([mean, do.take(tokens, x.edges).reshape(rows, -1)], 1) * is_mention
    own = do.relu(
        do.drop(words) @ w["words"] + do.take(w["label"], x.labels) + x.flags @ w["flags"]
    )
    for at in range(_ROUNDS):
        around = (do.take(own, x.neighbours) * x.are_near[..., None]).reshape(rows, -1)
        own = own + do.relu(do.drop(do.join([own, around], 1)) @ w[f"neighbours{at}"])
    own = do.drop(own)  # [rows, mention]

    sums = do.join([tokens[:1] * 0, tokens.cumsum(0)], 0)

    def mean_of(table: Any, start: Any, end: Any) -> Any:
        length = (end - start).clip(1, None)[..., None]
        return do.divide(do.take(table, end) - do.take(table, start), length)

    before = mean_of(sums, x.sentence[:, 0], x.edges[:, 1])
    after = mean_of(sums, x.edges[:, 2], x.sentence[:, 1])
    context = do.join([own, do.drop(before), do.drop(after)], 1) @ w["attribute"]
    context = do.relu(context + x.flags @ w["attribute_flags"])
    attributes = do.drop(context) @ w["attribute_out"] + w["attribute_bias"]

    def each_pair(values: Any, matrix: Any) -> Any:
        """As one product, where NumPy would make one for each row."""
        flat = values.reshape(-1, values.shape[-1]) @ matrix
        return flat.reshape(*values.shape[:-1], matrix.shape[1])

    source, target = (own @ w["source"])[:, None], do.take(own @ w["target"], x.targets)
    pair = source[..., :_PAIR] + target[..., :_PAIR] + do.add_up(w["pair"], x.pairs)
    pair = pair + each_pair(source[..., _PAIR:] * target[..., _PAIR:], w["product"])
    pair = pair + mean_of(sums @ w["between"], x.between[..., 0], x.between[..., 1])
    pair = do.relu(pair) * x.is_target[..., None]  # [rows, targets, pair]
    best = do.drop(do.largest(pair, 1))
    beside = (best @ w["rivals"])[:, None] + do.take(best @ w["onward"], x.targets)
    pair = pair + do.relu(each_pair(pair, w["again"]) + beside)
    return attributes, each_pair(pair, w["link_out"]) + w["link_bias"]
