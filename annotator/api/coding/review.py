"""Coding across a project: by phrase, and after a new release."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.access import visible_sets
from annotator.api.coding.bindings import BindingView
from annotator.api.editing.bulk import BulkProgressSerializer
from annotator.api.terminology.concepts import AssociatedSerializer, ConceptSerializer
from annotator.api.views import PageQuerySerializer, Shape, page_of, validated
from annotator.audit.models import Action
from annotator.coding import review
from annotator.coding.recoding import recode
from annotator.coding.retired import retired


class GivenCodeSerializer(Shape):
    code = serializers.CharField()
    term = serializers.CharField()
    release = serializers.CharField(help_text="Empty if it came from a file that doesn't say.")


class ExampleSerializer(Shape):
    document = serializers.IntegerField()
    mention = serializers.CharField(source="brat_id")


class CodingSerializer(Shape):
    codes = GivenCodeSerializer(many=True)
    mentions = serializers.IntegerField()
    example = ExampleSerializer()


class PhraseGroupSerializer(Shape):
    phrase = serializers.CharField()
    mentions = serializers.IntegerField()
    uncoded = serializers.IntegerField()
    codings = CodingSerializer(many=True, help_text="The ways in which it is coded.")
    example = ExampleSerializer()


class PhraseGroupsSerializer(Shape):
    count = serializers.IntegerField()
    results = PhraseGroupSerializer(many=True)


class PhrasesQuerySerializer(PageQuerySerializer):
    showing = serializers.ChoiceField(review.SHOWINGS, default="uncoded")
    search = serializers.CharField(default="", allow_blank=True, help_text="Part of a phrase.")


class ReplacementSerializer(AssociatedSerializer):
    outside_of = serializers.ListField(
        child=serializers.CharField(),
        help_text="The labels with the retired code whose branches lack this one.",
    )
    can_apply = serializers.BooleanField(help_text="Some other label has the retired code too.")


class RetiredSerializer(Shape):
    code = GivenCodeSerializer()
    mentions = serializers.IntegerField()
    example = ExampleSerializer()
    retired_parts = ConceptSerializer(many=True, help_text="Of an expression.")
    replacements = ReplacementSerializer(many=True)


class RecodingSerializer(Shape):
    id = serializers.UUIDField(help_text="Your own, by which it is undone.")
    code = serializers.CharField(help_text="Or an expression, or NO_CONCEPT.")
    phrase = serializers.CharField(required=False, help_text="Its uncoded mentions get the code.")
    overwrite = serializers.BooleanField(required=False, help_text="And so do its coded ones.")
    replacing = serializers.CharField(
        required=False, help_text="Instead of a phrase: a code, in mentions of any label."
    )


class PhrasesView(BindingView):
    readers = Role.REVIEWER
    logs_reading = Action.VIEWED, "The phrases to code"

    @extend_schema(parameters=[PhrasesQuerySerializer], responses=PhraseGroupsSerializer)
    def get(self, request: Request, binding_id: int, **_: Any) -> Response:
        """The label's mentions, grouped by their words, with their codes of this terminology."""
        binding = self.binding(binding_id)
        query = validated(PhrasesQuerySerializer, request.query_params)
        groups = review.phrases(
            binding, visible_sets(self.user, self.role), query["showing"], query["search"]
        )
        shown = {"count": len(groups), "results": groups[page_of(query)]}
        return Response(PhraseGroupsSerializer(shown).data)


class RetiredView(BindingView):
    readers = Role.REVIEWER
    logs_reading = Action.VIEWED, "The retired codes"

    @extend_schema(responses=RetiredSerializer(many=True))
    def get(self, request: Request, binding_id: int, **_: Any) -> Response:
        """The project's codes that the terminology's release has retired, with replacements."""
        terminology = self.binding(binding_id).terminology
        found = retired(self.project, terminology, visible_sets(self.user, self.role))
        return Response(RetiredSerializer(found, many=True).data)


class RecodingsView(BindingView):
    writers, logs_writing = Role.REVIEWER, None  # each document's edit does

    @extend_schema(request=RecodingSerializer, responses=BulkProgressSerializer)
    def post(self, request: Request, binding_id: int, **_: Any) -> Response:
        """Give many mentions one code, in up to 100 documents a request."""
        binding, given = self.binding(binding_id), dict(validated(RecodingSerializer, request.data))
        if "phrase" in given:
            given["label"] = binding.label
        given |= {"id_": given.pop("id"), "terminology": binding.terminology}
        progress, is_done = recode(project=self.project, user=self.user, **given)
        return Response(progress._asdict() | {"is_done": is_done})
