"""Keeping the vectors from which the web process suggests details."""

from collections.abc import Iterable

import numpy as np
from django.db.models import Sum

from annotator.corpus.models import Project, Status
from annotator.learning.models import ModelVersion, Preannotation, Vectors
from ml.details.layout import TokenVectors
from ml.details.network import WIDTH

LONGEST = 300_000  # characters of a document that has any
ROOM = 64_000_000  # bytes for one version: about half a million tokens


def keep_vectors(version: ModelVersion, found: Iterable[tuple[int, int, TokenVectors]]) -> None:
    """Each with its document and its offset. Without room, only those that someone waits for."""
    own = Vectors.objects.filter(model_version=version)
    room = None
    for pk, start, vectors in found:
        own.filter(document=pk, start__gte=start).delete()
        if room is None:
            room = ROOM - (own.aggregate(all=Sum("size"))["all"] or 0)
        room -= vectors.nbytes
        if room >= 0 or Preannotation.objects.filter(pk=pk, wants_vectors=True).exists():
            content = {"size": vectors.nbytes, "content": vectors.tobytes()}
            Vectors.objects.create(document_id=pk, model_version=version, start=start, **content)


def drop_older_vectors(version: ModelVersion, ids: Iterable[int]) -> None:
    Vectors.objects.filter(document__in=ids).exclude(model_version=version).delete()


def drop_earlier_versions_vectors(version: ModelVersion) -> None:
    """A document that lacks them is read again when it is opened."""
    Vectors.objects.filter(model_version__project=version.project).exclude(
        model_version=version
    ).delete()


def drop_spent_vectors(project: Project) -> None:
    Vectors.objects.filter(
        model_version__project=project, document__status=Status.ACCEPTED
    ).delete()


def vectors_of(version_id: int, pk: int, tokens: int) -> TokenVectors | None:
    """None unless those of all of its tokens are there."""
    rows = Vectors.objects.filter(document=pk, model_version=version_id).order_by("start")
    content = b"".join(rows.values_list("content", flat=True))
    is_whole = len(content) == tokens * WIDTH
    return np.frombuffer(content, np.int8).reshape(-1, WIDTH) if is_whole else None
