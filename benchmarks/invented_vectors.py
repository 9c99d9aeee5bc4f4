"""Binds a label to the one terminology, and gives its terms invented vectors.

A concept's terms lie around one point, and concepts around a thousand others.
"""

import os

import django
import numpy as np

_WIDTH = 384


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    from annotator.coding.bindings import bind_by_name
    from annotator.projects.services import create_project
    from annotator.terminology.indexes import CHUNK
    from annotator.terminology.models import Terminology
    from ml.terms.embedder import unit

    index = bind_by_name(
        create_project(name="bench"), "Finding", Terminology.objects.get(), ""
    ).index
    assert index
    rng, terms = np.random.default_rng(0), index.listed()
    topics = rng.standard_normal((1000, _WIDTH), np.float32)
    for start in range(0, len(terms), CHUNK):
        concepts, own = np.unique(terms[start : start + CHUNK, 1], return_inverse=True)
        centres = topics[concepts % 1000] + rng.standard_normal((len(concepts), _WIDTH), np.float32)
        vectors = centres[own] + 0.5 * rng.standard_normal((len(own), _WIDTH), np.float32)
        np.save(index.unfinished / f"{start}.npy", unit(vectors).astype(np.float16))


if __name__ == "__main__":
    main()
