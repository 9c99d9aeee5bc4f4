"""Reading the model's and the memory's suggestions, and which documents still wait for a model."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from django.db.models import QuerySet

import ml
from annotator.annotations.documents import not_accepted
from annotator.annotations.models import Decision, Verdict
from annotator.annotations.selectors import mentions_by_set
from annotator.coding.bindings import bindings_by_label
from annotator.coding.term_matching import TermFinder, beside, terms_in
from annotator.corpus.models import Document, Project, Status
from annotator.formats.records import FileMention
from annotator.formats.redaction.patterns import identifiers_in
from annotator.jobs.kinds import KINDS
from annotator.jobs.models import Job, State
from annotator.jobs.presence import has_worker
from annotator.learning.models import ModelVersion, Preannotation, Suggestion
from annotator.learning.suggestions.due import due_in
from annotator.learning.suggestions.loaded import before, loaded_mentions
from annotator.learning.suggestions.phrase_memory import memory_of
from ml.mentions import as_fragments, place, tidy

_BY_A_PATTERN = 0.9  # a confidence


def current_version(project: Project) -> ModelVersion | None:
    return project.model_versions.filter(is_current=True).defer("snapshot").first()


def outdated_documents(version: ModelVersion) -> QuerySet[Document]:
    """Those not accepted that only other versions have read, or none."""
    return not_accepted(version.project).exclude(preannotation__model_version=version)


def unread_by(version: ModelVersion) -> QuerySet[Document]:
    """The outdated ones, and those that it is to read again for their vectors."""
    return not_accepted(version.project).exclude(
        preannotation__model_version=version, preannotation__wants_vectors=False
    )


def waiting_documents(version: ModelVersion) -> QuerySet[Document]:
    """Those that are lined up for it to read."""
    return unread_by(version).filter(pk__in=due_in(version.project).values("document"))


def latest_job(project: Project, kind: str) -> Job | None:
    return project.jobs.filter(kind=kind).order_by("id").last()


def was_stopped(project: Project) -> bool:
    """The last pre-annotation failed or was cancelled, so it won't start again by itself."""
    job = latest_job(project, "preannotate")
    return job is not None and job.state in (State.FAILED, State.CANCELLED)


def state_of_suggestions(document: Document) -> str:
    version = current_version(document.project)
    if version is None:
        return "no_model"
    read = Preannotation.objects.filter(pk=document.pk, model_version=version)
    if document.status == Status.ACCEPTED:
        return "ready"
    if (failure := read.values_list("failure", flat=True).first()) is not None:
        return "failed" if failure else "ready"
    if not has_worker(KINDS["preannotate"].queue):
        return "waiting_for_worker"
    return "stopped" if was_stopped(document.project) else "coming"


def open_suggestions(
    project: Project,
    set_ids: Mapping[int, int | None],
    annotations: Mapping[int, Sequence[FileMention]] | None = None,
    *,
    hurried: bool = False,
) -> dict[int, list[ml.Suggestion]]:
    """By document id, those that the given annotation set has not decided.

    `annotations` are the sets' mentions by document id, from a caller that has read them.
    If someone waits, it is `hurried`, and looks for terms only as far as that is quick.
    """
    if annotations is None:
        by_set = mentions_by_set(set_ids.values())
        annotations = {pk: by_set[set_id] for pk, set_id in set_ids.items()}
    decisions = Decision.objects.filter(annotation_set__in=[x for x in set_ids.values() if x])
    verdicts: dict[int | None, dict[ml.Mention, str]] = defaultdict(dict)
    columns = ("annotation_set", "label__name", "fragments", "verdict")
    for set_id, label, fragments, verdict in decisions.values_list(*columns):
        verdicts[set_id][ml.Mention(label, as_fragments(fragments))] = verdict
    stored, memory = _of_the_model(project, list(set_ids)), memory_of(project)
    texts = project.documents.filter(pk__in=list(set_ids)).values_list("id", "text")
    bindings = (x for some in bindings_by_label(project).values() for x in some)
    finders = [
        TermFinder(x, memory.documents, hurried=hurried) for x in bindings if x.finds_mentions
    ]

    loaded, labels = loaded_mentions(project, list(set_ids)), project.labels.exclude(patterns=[])
    by_pattern = {x: name for name, own in labels.values_list("name", "patterns") for x in own}

    def suggested(pk: int, text: str) -> list[ml.Suggestion]:
        found = learned(pk, text)
        if pk in loaded:
            found = before(loaded[pk], found)
        if by_pattern:
            marked = [ml.Mention(x.label, x.fragments) for x in annotations[pk]]
            found = _with_identifiers(text, by_pattern, found, marked)
        return found

    def learned(pk: int, text: str) -> list[ml.Suggestion]:
        annotated = [ml.Mention(x.label, x.fragments) for x in annotations[pk]]
        terms = terms_in(text, (x for x in finders if pk not in stored or x.binding.helps_model))
        terms = memory.fitting(text, terms, annotated) if terms else []
        if pk in stored:
            return memory.suggest(text, beside(stored[pk], terms), annotated)
        own = memory.suggest(text, None, annotated)
        return memory.suggest(text, _with_terms(own, terms), annotated) if terms else own

    return {pk: list(_undecided(suggested(pk, text), verdicts[set_ids[pk]])) for pk, text in texts}


def _with_identifiers(
    text: str, by_pattern: Mapping[str, str], found: list[ml.Suggestion], marked: list[ml.Mention]
) -> list[ml.Suggestion]:
    """What fits a pattern takes the place of that label's other suggestions on its words."""
    fitting = [
        ml.Suggestion(ml.Mention(by_pattern[name], tidy(text, [span])), _BY_A_PATTERN)
        for name, span in identifiers_in(text)
        if name in by_pattern
    ]
    labels = set(by_pattern.values())
    covered = frozenset[int]().union(*(x.characters for x in marked if x.label in labels))
    fitting = [x for x in fitting if not x.mention.characters <= covered]
    own = before(fitting, (x for x in found if x.mention.label in labels))
    rest = (x for x in found if x.mention.label not in labels)
    return sorted([*own, *rest], key=lambda x: place(x.mention))


def _with_terms(own: list[ml.Suggestion], terms: list[ml.Suggestion]) -> list[ml.Suggestion]:
    """A phrase that the project has accepted wins over a term, unless it is only part of that."""
    over = defaultdict(list)
    for one in own:
        for at in one.mention.characters:
            over[at].append(one)
    kept, outgrown = [], set()
    for term in terms:
        characters = term.mention.characters
        met = {x.mention for at in characters for x in over[at]}
        if all(x.characters < characters for x in met):
            kept.append(term)
            outgrown |= met
    return [*(x for x in own if x.mention not in outgrown), *kept]


def _undecided(
    suggestions: Iterable[ml.Suggestion], verdicts: Mapping[ml.Mention, str]
) -> Iterator[ml.Suggestion]:
    seen = set(verdicts)
    for suggestion in suggestions:
        if suggestion.mention not in seen:  # a merge of labels may have made two the same
            seen.add(suggestion.mention)
            readings = tuple(
                reading
                for reading in suggestion.alternatives
                if all(verdicts.get(mention) != Verdict.REJECTED for mention in reading)
            )
            yield replace(suggestion, alternatives=readings)


def _of_the_model(project: Project, ids: list[int]) -> dict[int, list[ml.Suggestion]]:
    """For the documents that a model has read."""
    # Read before the labels' names, so that a label that is new in them has one.
    suggestions = Suggestion.objects.filter(preannotation__in=ids).order_by("id")
    columns = ("preannotation", "label", "fragments", "confidence", "alternatives")
    rows = list(suggestions.values_list(*columns))
    names = dict(project.labels.values_list("id", "name"))
    read = Preannotation.objects.filter(pk__in=ids).values_list("pk", flat=True)
    found: dict[int, list[ml.Suggestion]] = {pk: [] for pk in read}
    for pk, label, listed, confidence, readings in rows:
        if label in names:  # else it has just been merged into another
            alternatives = tuple(
                tuple(ml.Mention(names[x], as_fragments(pairs)) for x, pairs in reading)
                for reading in readings
                if all(x in names for x, _ in reading)
            )
            mention = ml.Mention(names[label], as_fragments(listed))
            found.setdefault(pk, []).append(ml.Suggestion(mention, confidence, alternatives))
    return found
