"""Finding a terminology's concepts."""

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import Shape, UserView, validated
from annotator.terminology.models import Terminology


class SearchQuerySerializer(Shape):
    query = serializers.CharField(allow_blank=True, max_length=500)
    branch = serializers.CharField(required=False, help_text="Only this code and those below it.")
    inactive = serializers.BooleanField(default=False, help_text="Inactive concepts too.")
    limit = serializers.IntegerField(default=20, min_value=1, max_value=100)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=1000)


class CodeQuerySerializer(Shape):
    code = serializers.CharField(max_length=200)


class ConceptSerializer(Shape):
    code = serializers.CharField()
    term = serializers.CharField(help_text="The preferred one.")
    tag = serializers.CharField(help_text="A semantic tag, or MedDRA's path, or empty.")
    active = serializers.BooleanField()
    matched = serializers.CharField(help_text="The synonym that a search found, or empty.")
    heading = serializers.BooleanField(help_text="A level of MedDRA that nothing is coded to.")


class DescribedSerializer(ConceptSerializer):
    definition = serializers.CharField(help_text="Empty if it has none.")
    path = ConceptSerializer(many=True, help_text="One way down from the top to a parent.")
    synonyms = serializers.ListField(child=serializers.CharField())
    parents = ConceptSerializer(many=True)
    children = ConceptSerializer(many=True, help_text="At most 200.")
    replacements = ConceptSerializer(many=True)


class SearchView(UserView):
    @extend_schema(parameters=[SearchQuerySerializer], responses=ConceptSerializer(many=True))
    def get(self, request: Request, terminology_id: int) -> Response:
        """Concepts by code, or by the beginnings of their terms' words. The best come first."""
        source = get_object_or_404(Terminology, pk=terminology_id).source
        found = source.search(**validated(SearchQuerySerializer, request.query_params))
        return Response(ConceptSerializer(found, many=True).data)


class ConceptView(UserView):
    @extend_schema(parameters=[CodeQuerySerializer], responses=DescribedSerializer)
    def get(self, request: Request, terminology_id: int) -> Response:
        """A concept, with its synonyms and its neighbours."""
        source = get_object_or_404(Terminology, pk=terminology_id).source
        if found := source.describe(**validated(CodeQuerySerializer, request.query_params)):
            return Response(DescribedSerializer(found).data)
        raise Http404("This terminology has no such code.")
