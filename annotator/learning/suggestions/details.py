"""Suggesting attributes, links and codes for whichever mentions a document has now.

It needs neither torch nor a worker. The heads run on the document's stored vectors. Without those,
what they made of its mentions when it was pre-annotated stands in, and for others the cue words.
"""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError

import ml
from annotator.annotations.content import Content
from annotator.annotations.models import AnnotationSet
from annotator.annotations.rejections import Rejection, rejections_in
from annotator.coding.bindings import bindings_by_label
from annotator.coding.ranking import CodeSuggester
from annotator.corpus.models import Project
from annotator.formats.learnable import Proposal, learnable
from annotator.jobs.kinds import KINDS
from annotator.jobs.presence import has_worker
from annotator.learning.detail_scheme import detail_scheme
from annotator.learning.models import LoadedSuggestions, Preannotation, models_folder
from annotator.learning.services import ask_for_document
from annotator.learning.suggestions.loaded import loaded_details
from annotator.learning.suggestions.selectors import current_version, was_stopped
from annotator.learning.suggestions.vectors import LONGEST, vectors_of
from annotator.projects.scheme import TodaysNames
from ml.details.heads import Heads
from ml.details.layout import Layout
from ml.details.scheme import FIELD, Scheme, answer_of
from ml.details.scoring import distinct_details
from ml.details.suggesting import Suggester, served_by
from ml.mentions import as_details, components
from ml.storage import read_manifest

STATES = READY, COMING, WAITING = "ready", "coming", "waiting_for_worker"


class Proposed(NamedTuple):
    proposals: list[Proposal]
    lacks_vectors: bool = False  # so the heads can't follow what a person draws


def heads_in(folder: Path) -> Heads | None:
    """A version's, if it has any and they can be read."""
    try:
        return _loaded_heads(folder)
    except (ml.ModelError, OSError, ValueError, KeyError, TypeError, SafetensorError):
        return None


@lru_cache(maxsize=8)
def _loaded_heads(folder: Path) -> Heads | None:
    return Heads.load(folder, read_manifest(folder))


@lru_cache(maxsize=4)
def _layout_of(text: str) -> Layout:
    """A document that is open is asked about at each of its edits."""
    return Layout.of(text)


class DetailSuggestions:
    """For one request or one export."""

    def __init__(self, project: Project, *, hurried: bool = False) -> None:
        self._project = project
        self._ranked_codes = CodeSuggester(bindings_by_label(project), hurried=hurried)
        self._loaded = lru_cache(maxsize=1)(self._read_loaded)
        self.names = TodaysNames(project)

    @cached_property
    def scheme(self) -> Scheme:
        return detail_scheme(self._project)

    def attributes_and_links(
        self, pk: int, text: str, mentions: Collection[ml.Mention]
    ) -> Proposed:
        """What was loaded as a suggestion goes before the project's own."""
        own, present = self._attributes_and_links(pk, text, mentions), {*mentions, None}
        loaded = [
            x
            for x in self._loaded(pk)
            if x.detail.kind != "code" and {x.detail.mention, x.detail.target} <= present
        ]
        return own._replace(proposals=_preferring(loaded, own.proposals))

    def _read_loaded(self, pk: int | None) -> list[Proposal]:
        stored = LoadedSuggestions.objects.filter(pk=pk).values_list("details", flat=True).first()
        return loaded_details(stored, self.scheme) if stored else []

    def _attributes_and_links(
        self, pk: int, text: str, mentions: Collection[ml.Mention]
    ) -> Proposed:
        if not mentions or not self.scheme.types:
            return Proposed([])
        read = Preannotation.objects.filter(pk=pk, failure="")
        version, folder = read.values_list(
            "model_version", "model_version__folder_name"
        ).first() or (0, "")
        heads = heads_in(models_folder() / folder) if folder else None
        served = served_by(heads or self._current_heads, self.scheme)
        if not served and not any(x.has_rule for x in self.scheme.types):
            return Proposed([])
        layout = _layout_of(text)
        suggester = Suggester(layout, mentions, self.scheme)
        vectors = vectors_of(version, pk, len(layout.words)) if heads and served else None
        if vectors is not None or not served:
            return Proposed(_as_proposals(suggester.suggest(heads, vectors)))
        had, stored = self._stored(text, read.values_list("details", flat=True).first(), mentions)
        found = [x for x in stored if x.detail.type in served] + [
            x
            for x in suggester.by_rules()
            if x.detail.type not in served
            or (x.detail.kind == "attribute" and x.detail.mention not in had)
        ]
        return Proposed(_as_proposals(found), bool(folder) and len(text) <= LONGEST)

    def codes(self, pk: int | None, text: str, mentions: Collection[ml.Mention]) -> list[Proposal]:
        present = set(mentions)
        loaded = [
            x for x in self._loaded(pk) if x.detail.kind == "code" and x.detail.mention in present
        ]
        ranked = [
            Proposal(
                ml.Detail("code", code.name, mention, code.term), round(confidence, 4), code.release
            )
            for mention, proposals in self._ranked_codes(text, mentions).items()
            for codes, confidence in proposals
            for code in codes
        ]
        return _preferring(loaded, ranked)

    def undecided(
        self, proposals: Sequence[Proposal], work: AnnotationSet | None, content: Content, text: str
    ) -> list[Proposal]:
        """Without those that the work has rejected, or has something in place of.

        The editor's `suggestedDetails.ts` has the same rules, for edits that are not saved yet.
        """
        rejected = set(rejections_in(work, self.names)) if work and proposals else set()
        defaults = {x.key: x.default for x in self.scheme.types} if proposals else {}
        offered = {x.detail for x in proposals if x.detail.target}
        places: set[object] = set()
        for x in learnable(content.mentions, content.details):
            is_default = x.kind == "attribute" and x.value == defaults.get(x.type)
            places |= {(x.mention, x.type, x.value)} if is_default else _places(x, x in offered)
        by_id = {x.id: ml.Mention(x.label, x.fragments) for x in content.mentions}
        for code in (x for x in content.attached_details if x.kind == "code"):
            places |= _places(ml.Detail("code", code.name, by_id[code.mention]))
        return [
            x
            for x in proposals
            if places.isdisjoint(
                {*_places(x.detail), (x.detail.mention, x.detail.type, x.detail.value)}
            )
            and not (rejected and Rejection.of(text, x.detail) in rejected)
        ]

    def _stored(
        self, text: str, stored: list[Any] | None, mentions: Collection[ml.Mention]
    ) -> tuple[set[ml.Mention], list[ml.SuggestedDetail]]:
        """Which of these mentions the heads have read, and their details in today's names."""
        spelled = {ml.Mention(x.label, components(text, x.fragments)): x for x in mentions}
        renamed, had, found = self.scheme.renamed_labels, set(), []
        for plain, confidence in stored or ():
            [x] = distinct_details(text, as_details([plain], renamed))
            if x.mention in spelled and (x.target or x.mention) in spelled:
                had.add(spelled[x.mention])
                _, name, value = self.scheme.today(answer_of(x))
                if x.kind != "attribute":
                    value = x.value and renamed.get(FIELD + x.value, x.value).removeprefix(FIELD)
                target = x.target and spelled[x.target]
                detail = ml.Detail(x.kind, name, spelled[x.mention], value, target)
                if self.scheme.allows(detail):
                    found.append(ml.SuggestedDetail(detail, confidence))
        return had, found

    @cached_property
    def _current_heads(self) -> Heads | None:
        version = current_version(self._project)
        return heads_in(version.folder) if version else None


def without_overrides(
    proposals: Sequence[Proposal], content: Content, first_new: int
) -> list[Proposal]:
    """A suggestion may replace the default that the editor gave, and never what a file said."""
    loaded = [x for x in content.mentions if not x.id[1:].isdecimal() or int(x.id[1:]) < first_new]
    said = {
        (x.mention, x.type) for x in learnable(loaded, content.details) if x.kind == "attribute"
    }
    return [x for x in proposals if (x.detail.mention, x.detail.type) not in said]


def state_of_details(project: Project, proposed: Proposed) -> str:
    if not proposed.lacks_vectors or was_stopped(project):
        return READY
    return COMING if has_worker(KINDS["preannotate"].queue) else WAITING


def ask_for_vectors(project: Project, pk: int) -> None:
    unasked = Preannotation.objects.filter(pk=pk, wants_vectors=False)
    if not was_stopped(project):
        unasked.update(wants_vectors=True)
        ask_for_document(project=project, pk=pk)


def _as_proposals(found: Sequence[ml.SuggestedDetail]) -> list[Proposal]:
    return [Proposal(x.detail, round(x.confidence, 4)) for x in found]


def _preferring(first: list[Proposal], rest: list[Proposal]) -> list[Proposal]:
    taken = set[object]().union(*(_places(x.detail) for x in first))
    return first + [x for x in rest if taken.isdisjoint(_places(x.detail))] if first else rest


def _places(detail: ml.Detail, was_suggested: bool = False) -> set[object]:
    """What a detail settles: its type for its mention, and the link between its two ends.

    A link that was suggested leaves the others of its type open.
    """
    if detail.kind == "code":
        return {(detail.mention, detail.name.partition(":")[0].lower())}
    pair = {frozenset((detail.mention, detail.target))} if detail.target else set()
    return {*pair} if was_suggested else {(detail.mention, detail.type), *pair}
