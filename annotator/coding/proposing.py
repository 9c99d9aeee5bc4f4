"""The worker's part in suggesting codes: ranking them for the phrases that a model has found."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pkgutil import resolve_name
from typing import NamedTuple

import ml
from annotator.coding.bindings import bindings_by_label
from annotator.coding.codes import decisions_in
from annotator.coding.models import Binding, Proposal
from annotator.coding.ranking import CANDIDATES, offered_for
from annotator.corpus.models import Project
from annotator.errors import UserError
from annotator.terminology.models import Terminology
from ml.coding import Coder, Embed
from ml.mentions import phrase_of
from ml.presets import NO_ENCODER

_MOST_DECISIONS = 100_000
_AT_ONCE = 100  # phrases
_unavailable: set[tuple[str | None, int]] = set()  # encoders, and the versions that asked for them


class Version(NamedTuple):
    """The model version whose suggestions are to be coded."""

    project: Project
    pk: int
    encoder: str | None  # that the project's settings name


def propose_codes(version: Version, found: Iterable[tuple[str, str]]) -> None:
    """For each label and the words of a mention. A server is never asked unbidden."""
    bound = bindings_by_label(version.project)
    renamed, wanted = version.project.renamed_labels(), defaultdict(set)
    for label, words in found if bound else ():
        for binding in bound.get(renamed.get(label, label), ()):
            wanted[binding].add(phrase_of(words))
    for binding, phrases in wanted.items():
        made_for = f"{version.pk} {binding.terminology.file_name}"
        done = binding.proposals.filter(phrase__in=list(phrases), made_for=made_for)
        new = sorted(phrases - set(done.values_list("phrase", flat=True)))
        for start in range(0, len(new), _AT_ONCE):
            _propose(version, binding, new[start : start + _AT_ONCE], made_for)


def _propose(version: Version, binding: Binding, phrases: list[str], made_for: str) -> None:
    try:
        offered = [offered_for(binding, phrase) for phrase in phrases]
    except UserError:  # its file or its branch is gone, which the picker will say
        return
    ranked = _coder(version, binding.terminology, made_for).rank(phrases, offered, CANDIDATES)
    Proposal.objects.bulk_create(
        [
            Proposal(binding=binding, phrase=phrase, ranked=codes, made_for=made_for)
            for phrase, codes in zip(phrases, ranked, strict=True)
        ],
        update_conflicts=True,
        unique_fields=["binding", "phrase"],
        update_fields=["ranked", "made_for"],
    )


@lru_cache(maxsize=2)
def _coder(version: Version, terminology: Terminology, _made_for: str) -> Coder:
    """It learns once for each model version. Decisions since then are added on reading."""
    decisions = decisions_in(version.project, terminology, _MOST_DECISIONS)
    return Coder(*decisions, _embedder(version.encoder, version.pk))


def _embedder(encoder: str | None, version: int) -> Embed | None:
    """Without one, phrases are alike by their spelling alone. The next version tries again."""
    if encoder == NO_ENCODER or (encoder, version) in _unavailable:
        return None
    try:
        return _loaded(encoder)
    except ml.ModelError:
        _unavailable.add((encoder, version))
        return None


@lru_cache(maxsize=1)
def _loaded(encoder: str | None) -> Embed:
    # By name, so that the web process never imports torch.
    embedder: Embed = resolve_name("ml.embedding:Embedder")(encoder)
    return embedder
