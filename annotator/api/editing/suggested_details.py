"""Details for the mentions that a person has on the page."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

import ml
from annotator.accounts.models import Role
from annotator.annotations.access import set_for
from annotator.annotations.blinding import is_blind
from annotator.annotations.content import Content, content_of
from annotator.annotations.models import AnnotationSet
from annotator.annotations.rejections import rejections_in
from annotator.api.editing import serializers
from annotator.api.views import ProjectView, validated
from annotator.corpus.models import Status
from annotator.errors import UserError
from annotator.formats.learnable import Proposal, learnable, stored_kind
from annotator.learning.suggestions.details import (
    READY,
    DetailSuggestions,
    ask_for_vectors,
    state_of_details,
    without_overrides,
)
from ml.details.suggesting import with_annotated
from ml.mentions import as_fragments


class SuggestedDetailsView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, None

    @extend_schema(
        request=serializers.PageMentionsSerializer, responses=serializers.SuggestedDetailsSerializer
    )
    def post(self, request: Request, document_id: int, **_: Any) -> Response:
        """Attributes, links and codes for these mentions, also those that you have settled."""
        document = get_object_or_404(self.project.documents, pk=document_id)
        given = validated(serializers.PageMentionsSerializer, request.data)
        work, text = set_for(document, self.user, given.get("wanted", "")), document.text
        mentions = [ml.Mention(x["label"], as_fragments(x["fragments"])) for x in given["mentions"]]
        if not all(0 <= a <= b <= len(text) for x in mentions for a, b in x.fragments):
            raise UserError(f"A fragment is not within the {len(text)} characters.")
        if is_blind(work):
            return Response(serializers.SuggestedDetailsSerializer(_shown([], READY)).data)
        source = DetailSuggestions(self.project, hurried=True)
        proposed = source.attributes_and_links(document.pk, text, mentions)
        if proposed.lacks_vectors:
            ask_for_vectors(self.project, document.pk)
        found = without_overrides(proposed.proposals, content_of(work), document.first_free_number)
        shown = _shown(
            found + source.codes(document.pk, text, mentions),
            state_of_details(self.project, proposed),
        )
        return Response(serializers.SuggestedDetailsSerializer(shown).data)


def open_details(
    source: DetailSuggestions,
    work: AnnotationSet,
    content: Content,
    suggestions: Sequence[ml.Suggestion],
) -> dict[str, Any]:
    """A document's fields about suggested details. A suggestion brings its own codes."""
    document, rejected = work.document, [x._asdict() for x in rejections_in(work, source.names)]
    if work.status != Status.OPEN or is_blind(work):
        return _shown([], READY) | {"rejected_details": rejected}
    text, own = document.text, [ml.Mention(x.label, x.fragments) for x in content.mentions]
    proposed = source.attributes_and_links(
        document.pk, text, with_annotated(text, own, suggestions)
    )
    found = without_overrides(proposed.proposals, content, document.first_free_number)
    left = source.undecided(found + source.codes(document.pk, text, own), work, content, text)
    # The editor tells by these that the other links of their types are still open.
    made = set(learnable(content.mentions, content.details))
    wanted = {(x.detail.mention, x.detail.type) for x in left if x.detail.target}
    left += [x for x in found if x.detail in made and (x.detail.mention, x.detail.type) in wanted]
    return _shown(left, state_of_details(document.project, proposed)) | {
        "rejected_details": rejected
    }


def _shown(proposals: Iterable[Proposal], state: str) -> dict[str, Any]:
    details = [
        vars(x) | {"kind": stored_kind(x), "confidence": confidence, "release": release}
        for x, confidence, release in proposals
    ]
    return {"suggested_details": details, "details_state": state}
