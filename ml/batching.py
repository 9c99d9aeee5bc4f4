"""Batches of sentences of like length, so that little of the work is padding."""

import random
from collections.abc import Sequence


def batches(
    lengths: Sequence[int], tokens: int, rng: random.Random | None = None
) -> list[list[int]]:
    """Indices in batches of about `tokens` tokens. With `rng`, mixed anew at every call."""
    keys = [length * rng.uniform(0.85, 1.15) if rng else length for length in lengths]
    groups: list[list[int]] = []
    filled = tokens
    for index in sorted(range(len(lengths)), key=keys.__getitem__):
        if filled + lengths[index] / 2 > tokens:
            groups.append([])
            filled = 0
        groups[-1].append(index)
        filled += lengths[index]
    if rng:
        rng.shuffle(groups)
    return groups
