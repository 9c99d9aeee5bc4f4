"""Documents' undecided suggestions, in the shape of annotations, for an export or a count."""

from collections.abc import Iterator, Mapping

import ml
from annotator.annotations.content import NOTHING, Content, contents_of
from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Project
from annotator.formats.learnable import Proposal, learnable
from annotator.formats.predicted import SuggestedWork, as_work
from annotator.learning.suggestions.details import DetailSuggestions, without_overrides
from annotator.learning.suggestions.selectors import open_suggestions
from ml.details.suggesting import with_annotated
from ml.mentions import TypeKey
from ml.scoring import distinct


def suggested_work(
    project: Project, set_ids: Mapping[int, int | None], *, with_annotations: bool = False
) -> dict[int, SuggestedWork]:
    """By document. An annotation is among the mentions only if a suggested detail needs it.

    `with_annotations` it is all that the document would hold if every suggestion were accepted.
    """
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
        proposals = without_overrides(proposals, content, first_new) + source.codes(pk, text, shown)
        proposals = source.undecided(proposals, work, content, text)
        if with_annotations:
            there = distinct(text, own)
            suggestions = [x for x in suggestions if not distinct(text, [x.mention]) <= there]
            proposals += _annotated(content, {(x.detail.mention, x.detail.type) for x in proposals})
        found[pk] = as_work(suggestions, proposals, own if with_annotations else ())
    return found


def _annotated(content: Content, suggested: set[tuple[ml.Mention, TypeKey]]) -> Iterator[Proposal]:
    """Its details, but for the attributes that a suggestion would replace."""
    for x in learnable(content.mentions, content.details):
        if x.kind != "attribute" or (x.mention, x.type) not in suggested:
            yield Proposal(x, None)
    by_id = {x.id: ml.Mention(x.label, x.fragments) for x in content.mentions}
    for code in (x for x in content.attached_details if x.kind == "code"):
        yield Proposal(ml.Detail("code", code.name, by_id[code.mention], code.value or ""), None)
