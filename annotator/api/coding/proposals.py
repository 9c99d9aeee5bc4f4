"""The codes that are proposed for a label's uncoded phrases, and taking them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.access import visible_sets
from annotator.api.coding.bindings import BindingView
from annotator.api.coding.review import GivenCodeSerializer
from annotator.api.editing.bulk import BulkProgressSerializer
from annotator.api.views import Shape, validated
from annotator.audit.models import Action
from annotator.coding import review
from annotator.coding.blind_coding import hidden_from
from annotator.coding.ranking import CodeRanker
from annotator.coding.recoding import code_phrases

_AT_ONCE = 500  # phrases
_WORTH_SHOWING = 0.15  # a confidence


class ProposalsQuerySerializer(Shape):
    search = serializers.CharField(default="", allow_blank=True, help_text="Part of a phrase.")
    offset = serializers.IntegerField(default=0, min_value=0, help_text="Phrases to pass over.")


class ProposalSerializer(Shape):
    phrase = serializers.CharField()
    mentions = serializers.IntegerField(help_text="Its uncoded ones.")
    codes = GivenCodeSerializer(many=True)
    confidence = serializers.FloatField()


class PhraseCodesSerializer(Shape):
    phrase = serializers.CharField()
    codes = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=20)


class TakingSerializer(Shape):
    id = serializers.UUIDField(help_text="Your own, by which it is undone as a recoding.")
    phrases = serializers.ListField(
        child=PhraseCodesSerializer(), min_length=1, max_length=_AT_ONCE
    )


class ProposalsView(BindingView):
    readers = writers = Role.REVIEWER
    logs_reading, logs_writing = (Action.VIEWED, "The proposed codes"), None

    @extend_schema(parameters=[ProposalsQuerySerializer], responses=ProposalSerializer(many=True))
    def get(self, request: Request, binding_id: int, **_: Any) -> Response:
        """The likeliest codes of the 500 most frequent phrases that have uncoded mentions."""
        binding = self.binding(binding_id)
        query = validated(ProposalsQuerySerializer, request.query_params)
        visible = visible_sets(self.user, self.role)
        groups = review.phrases(binding, visible, "uncoded", query["search"])[query["offset"] :]
        uncoded = {x["phrase"]: x["uncoded"] for x in groups[:_AT_ONCE]}
        hidden = hidden_from(self.user, self.project)
        ranker = CodeRanker(binding, hurried=True, hidden=hidden, at_once=_AT_ONCE)
        found = ranker.proposals(uncoded, least=_WORTH_SHOWING)
        shown = [
            {"phrase": phrase, "mentions": mentions, **found[phrase]._asdict()}
            for phrase, mentions in uncoded.items()
            if phrase in found
        ]
        return Response(ProposalSerializer(shown, many=True).data)

    @extend_schema(request=TakingSerializer, responses=BulkProgressSerializer)
    def post(self, request: Request, binding_id: int, **_: Any) -> Response:
        """Give each phrase's uncoded mentions its codes, in up to 100 documents a request."""
        binding, given = self.binding(binding_id), validated(TakingSerializer, request.data)
        wanted = {x["phrase"]: x["codes"] for x in given["phrases"]}
        progress, is_done = code_phrases(
            id_=given["id"], user=self.user, binding=binding, wanted=wanted
        )
        return Response(progress._asdict() | {"is_done": is_done})
