"""Finding a terminology's concepts."""

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import Shape, UserView, validated
from annotator.terminology.hierarchy import Hierarchy
from annotator.terminology.meaning_search import search
from annotator.terminology.models import Terminology


class SearchQuerySerializer(Shape):
    query = serializers.CharField(allow_blank=True, max_length=500)
    branch = serializers.CharField(required=False, help_text="Only this code and those below it.")
    inactive = serializers.BooleanField(default=False, help_text="Inactive concepts too.")
    headings = serializers.BooleanField(default=False, help_text="MedDRA's levels too, first.")
    limit = serializers.IntegerField(default=20, min_value=1, max_value=100)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=1000)


class CodeQuerySerializer(Shape):
    code = serializers.CharField(max_length=200)
    branch = serializers.CharField(default="", help_text="To learn whether it is outside that.")


class ConceptSerializer(Shape):
    code = serializers.CharField()
    term = serializers.CharField(help_text="The preferred one.")
    tag = serializers.CharField(help_text="A semantic tag, or MedDRA's path, or empty.")
    active = serializers.BooleanField()
    matched = serializers.CharField(help_text="The synonym that a search found, or empty.")
    heading = serializers.BooleanField(help_text="A level of MedDRA that nothing is coded to.")


class AssociatedSerializer(ConceptSerializer):
    association = serializers.CharField(
        default="", help_text="Such as “same as” or “possibly equivalent to”, or empty."
    )


class FoundSerializer(ConceptSerializer):
    release = serializers.CharField(help_text="That answered.")


class DescribedSerializer(FoundSerializer):
    is_outside = serializers.BooleanField(help_text="Of the branch that was asked about.")
    definition = serializers.CharField(help_text="Empty if it has none.")
    path = ConceptSerializer(many=True, help_text="One way down from the top to a parent.")
    synonyms = serializers.ListField(child=serializers.CharField())
    parents = ConceptSerializer(many=True)
    children = ConceptSerializer(many=True, help_text="At most 200.")
    replacements = AssociatedSerializer(many=True, help_text="The surest first.")


class SearchView(UserView):
    @extend_schema(parameters=[SearchQuerySerializer], responses=FoundSerializer(many=True))
    def get(self, request: Request, terminology_id: int) -> Response:
        """Concepts by code, by their terms' words, and then by meaning. The best come first."""
        terminology = get_object_or_404(Terminology, pk=terminology_id)
        asked = dict(validated(SearchQuerySerializer, request.query_params))
        with_headings = asked.pop("headings") and not asked["offset"]
        found = search(terminology, **asked)
        if with_headings and terminology.kind == "MedDRA" and (release := terminology.files):
            found = release.headings(asked["query"])[: asked["limit"]] + found
        shown = [vars(concept) | {"release": terminology.release} for concept in found]
        return Response(FoundSerializer(shown, many=True).data)


class BranchesView(UserView):
    @extend_schema(responses=ConceptSerializer(many=True))
    def get(self, request: Request, terminology_id: int) -> Response:
        """The hierarchy's top branches. A server's are not known."""
        release = get_object_or_404(Terminology, pk=terminology_id).files
        return Response(
            ConceptSerializer(release.top_branches() if release else [], many=True).data
        )


class ConceptView(UserView):
    @extend_schema(parameters=[CodeQuerySerializer], responses=DescribedSerializer)
    def get(self, request: Request, terminology_id: int) -> Response:
        """A concept, with its synonyms and its neighbours."""
        terminology = get_object_or_404(Terminology, pk=terminology_id)
        asked = validated(CodeQuerySerializer, request.query_params)
        if found := terminology.source.describe(asked["code"]):
            is_outside = Hierarchy(terminology).is_outside(found.code, asked["branch"])
            shown = vars(found) | {"release": terminology.release, "is_outside": is_outside}
            return Response(DescribedSerializer(shown).data)
        raise Http404("This terminology has no such code.")
