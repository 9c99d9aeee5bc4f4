"""A label's terminologies, and the codes that suit a phrase."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.terminology.concepts import ConceptSerializer
from annotator.api.terminology.loading import TerminologySerializer
from annotator.api.views import ProjectView, Shape, id_field, validated
from annotator.audit.models import Action
from annotator.coding.bindings import bind
from annotator.coding.blind_coding import hidden_from
from annotator.coding.models import Binding
from annotator.coding.ranking import CodeRanker
from annotator.learning.services import ask_for_terms


class BindingSerializer(Shape):
    id = serializers.IntegerField()
    terminology = TerminologySerializer()
    branch = serializers.CharField(help_text="A code, or empty for all of it.")
    finds_mentions = serializers.BooleanField()


class WantedBindingSerializer(Shape):
    terminology = serializers.IntegerField()
    branch = serializers.CharField(max_length=100, allow_blank=True, default="")
    finds_mentions = serializers.BooleanField(
        required=False,
        help_text="Its terms are suggested as mentions. Default: unless it is a server.",
    )


class BindingsSerializer(Shape):
    bindings = WantedBindingSerializer(many=True)


class PhraseQuerySerializer(Shape):
    phrase = serializers.CharField(max_length=1000)
    document = id_field(
        required=False,
        help_text="That it is in. Its abbreviations count, and colleagues' codes stay hidden.",
    )


class BindingView(ProjectView):
    def binding(self, binding_id: int) -> Binding:
        bindings = Binding.objects.filter(label__project=self.project).select_related()
        return get_object_or_404(bindings, pk=binding_id)


class BindingsView(ProjectView):
    logs_writing = Action.CONFIGURED, "Chose a label’s terminologies"

    @extend_schema(request=BindingsSerializer, responses=BindingSerializer(many=True))
    def put(self, request: Request, label_id: int, **_: Any) -> Response:
        """Choose the terminologies that a label is coded to."""
        label = get_object_or_404(self.project.labels, pk=label_id)
        bind(label=label, wanted=validated(BindingsSerializer, request.data)["bindings"])
        ask_for_terms(project=self.project)
        return Response(BindingSerializer(label.bindings.all(), many=True).data)


class CandidatesView(BindingView):
    @extend_schema(parameters=[PhraseQuerySerializer], responses=ConceptSerializer(many=True))
    def get(self, request: Request, binding_id: int, **_: Any) -> Response:
        """The concepts that suit a mention's words, the likeliest first."""
        binding = self.binding(binding_id)
        query = validated(PhraseQuerySerializer, request.query_params)
        hidden = hidden_from(self.user, self.project, query.get("document"))
        texts = self.project.documents.filter(pk=query.get("document", 0)).values_list("text")
        ranker = CodeRanker(binding, hurried=True, hidden=hidden)
        found = ranker.candidates(query["phrase"], *texts.first() or ())
        return Response(ConceptSerializer(found, many=True).data)
