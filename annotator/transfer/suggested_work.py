"""Documents' undecided suggestions, in the shape of annotations, for an export."""

from collections.abc import Mapping
from typing import NamedTuple

import ml
from annotator.annotations.content import NOTHING, contents_of
from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Project
from annotator.formats.learnable import as_stored
from annotator.formats.records import Confidences, Detail, FileMention
from annotator.learning.suggestions.details import DetailSuggestions, without_overrides
from annotator.learning.suggestions.selectors import open_suggestions
from ml.details.suggesting import with_annotated


class SuggestedWork(NamedTuple):
    mentions: list[FileMention]
    details: list[Detail]
    confidences: Confidences


def suggested_work(project: Project, set_ids: Mapping[int, int | None]) -> dict[int, SuggestedWork]:
    """By document. An annotation is among the mentions only if a suggested detail needs it."""
    sets = list(AnnotationSet.objects.filter(pk__in=[x for x in set_ids.values() if x]))
    works = {
        x.document_id: (x, content) for x, content in zip(sets, contents_of(sets), strict=True)
    }
    annotations = {pk: works[pk][1].mentions if pk in works else () for pk in set_ids}
    by_document = open_suggestions(project, set_ids, annotations)
    source, found = DetailSuggestions(project), {}
    documents = project.documents.filter(pk__in=list(set_ids))
    for pk, text, first_new in documents.values_list("id", "text", "first_free_number"):
        work, content = works.get(pk, (None, NOTHING))
        suggestions, own = by_document[pk], [ml.Mention(*x[1:3]) for x in content.mentions]
        shown = with_annotated(text, own, suggestions)
        proposals = source.attributes_and_links(pk, text, shown).proposals
        proposals = without_overrides(proposals, content, first_new) + source.codes(text, shown)
        proposals = source.undecided(proposals, work, content, text)
        ends = (end for x in proposals for end in (x.detail.mention, x.detail.target) if end)
        mentions = dict.fromkeys([*(x.mention for x in suggestions), *ends])
        ids = {mention: f"T{number}" for number, mention in enumerate(mentions, start=1)}
        details = dict(as_stored(proposals, ids))
        confidences = Confidences(
            {ids[x.mention]: round(x.confidence, 4) for x in suggestions},
            {x[:4]: confidence for x, confidence in details.items() if confidence is not None},
        )
        listed = [FileMention(id_, x.label, x.fragments) for x, id_ in ids.items()]
        found[pk] = SuggestedWork(listed, list(details), confidences)
    return found
