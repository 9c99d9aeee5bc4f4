"""Terms by their meaning, in an index of nearest neighbours.

An embedder knows little of medicine. So its vectors are projected to where the terminology's
synonyms lie close together and its concepts far apart, which also makes them a third the size.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from usearch.index import Index

from ml.terms.embedder import Vectors, unit

WIDTH = 128
_LEAST_SYNONYMS = 2000  # to learn from. With fewer, vectors stay as they are.
_SHRINKAGE = 0.1
_EXACT_UP_TO = 5000  # terms


class Projection(NamedTuple):
    centre: Vectors
    axes: Vectors

    @classmethod
    def learned_from(cls, vectors: Vectors, concepts: NDArray[np.int64]) -> "Projection":
        """Shrink the directions in which synonyms differ, and keep the widest that are left."""
        width = vectors.shape[1]
        _, numbers, sizes = np.unique(concepts, return_inverse=True, return_counts=True)
        if len(vectors) - len(sizes) < _LEAST_SYNONYMS:
            return cls(np.zeros(width, np.float32), np.eye(width, dtype=np.float32))
        sums = np.zeros((len(sizes), width), np.float32)
        np.add.at(sums, numbers, vectors)
        apart = vectors - (sums / sizes[:, None].astype(np.float32))[numbers]
        spread = apart.T @ apart
        spread = (1 - _SHRINKAGE) * spread * width / np.trace(spread) + _SHRINKAGE * np.eye(width)
        variances, directions = np.linalg.eigh(spread)
        whitening, centre = (directions / np.sqrt(variances)).astype(np.float32), vectors.mean(0)
        white = (vectors - centre) @ whitening
        return cls(centre, whitening @ np.linalg.eigh(white.T @ white)[1][:, -WIDTH:])

    def __call__(self, vectors: Vectors) -> Vectors:
        return unit((vectors - self.centre) @ self.axes)


def write_index(
    folder: Path,
    projection: Projection,
    batches: Iterable[tuple[NDArray[np.int64], Vectors]],
    on_progress: Callable[[int], object],
) -> None:
    """Each batch has terms' ids and their projected vectors."""
    index = Index(ndim=projection.axes.shape[1], metric="cos", dtype="i8", expansion_add=64)
    for ids, vectors in batches:
        on_progress(len(index))
        index.add(np.ascontiguousarray(ids), vectors)
    index.save(folder / "terms.usearch")
    np.savez(folder / "projection.npz", centre=projection.centre, axes=projection.axes)


class MeaningIndex:
    def __init__(self, folder: Path, embed: Callable[[Sequence[str]], Vectors]) -> None:
        with np.load(folder / "projection.npz") as saved:
            self._projection = Projection(saved["centre"], saved["axes"])
        self._embed = embed
        self._index: Any = Index.restore(folder / "terms.usearch", view=True, expansion_search=200)
        if self._index is None:
            raise ValueError(f"{folder} holds no index.")
        self._lock = threading.Lock()  # an index has room for only so many searches at once

    def nearest(
        self, phrases: Sequence[str], most: int, also: Sequence[set[int]]
    ) -> list[dict[int, float]]:
        """For each phrase the likeness, by id, of its nearest terms and of those in `also`."""
        found = []
        is_small = len(self._index) <= _EXACT_UP_TO
        for vector, more in zip(self._projection(self._embed(phrases)), also, strict=True):
            with self._lock:
                matches = self._index.search(vector, most, exact=is_small, threads=1)
            own = dict(zip(matches.keys.tolist(), (1 - matches.distances).tolist(), strict=True))
            for id_ in more - own.keys():
                if (its := self._index.get(id_, np.float32)) is not None:
                    own[id_] = float(unit(its.reshape(1, -1))[0] @ vector)
            found.append(own)
        return found
