"""Building and checking SNOMED CT expressions."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.terminology.concepts import ConceptSerializer, FoundSerializer
from annotator.api.views import Shape, UserView, validated
from annotator.terminology.composing import Composer, refined
from annotator.terminology.expressions import parse
from annotator.terminology.models import Terminology


class RefinementSerializer(Shape):
    attribute = serializers.RegexField("^[0-9]{6,18}$")
    value = serializers.CharField(help_text="A concept's id, or an expression.")


class ExpressionSerializer(Shape):
    expression = serializers.CharField(help_text="In the compositional grammar, or a concept's id.")
    refinement = RefinementSerializer(required=False, help_text="To add. A side goes to the site.")
    branch = serializers.CharField(
        required=False, allow_blank=True, help_text="That its focus has to be within."
    )


class AttributeQuerySerializer(Shape):
    attribute = serializers.CharField(max_length=18)


class ChoicesSerializer(Shape):
    branch = serializers.CharField(help_text="To search for others in. Empty for anywhere.")
    usual = ConceptSerializer(many=True)


class ExpressionView(UserView):
    logs_writing = None  # it stores nothing, and is a POST only since an expression may be long

    @extend_schema(request=ExpressionSerializer, responses=FoundSerializer)
    def post(self, request: Request, terminology_id: int) -> Response:
        """Check an expression against the release, and get its one spelling and its term."""
        terminology = get_object_or_404(Terminology, pk=terminology_id)
        given = validated(ExpressionSerializer, request.data)
        expression = parse(given["expression"])
        if added := given.get("refinement"):
            expression = refined(expression, added["attribute"], parse(added["value"]))
        found = Composer(terminology).checked(expression, given.get("branch", ""))
        return Response(FoundSerializer(vars(found) | {"release": terminology.release}).data)


class AttributesView(UserView):
    @extend_schema(responses=ChoicesSerializer)
    def get(self, request: Request, terminology_id: int) -> Response:
        """The attributes that a concept can be refined by."""
        composer = Composer(get_object_or_404(Terminology, pk=terminology_id))
        return Response(ChoicesSerializer(composer.attributes()).data)


class ValuesView(UserView):
    @extend_schema(parameters=[AttributeQuerySerializer], responses=ChoicesSerializer)
    def get(self, request: Request, terminology_id: int) -> Response:
        """The values that an attribute takes."""
        composer = Composer(get_object_or_404(Terminology, pk=terminology_id))
        attribute = validated(AttributeQuerySerializer, request.query_params)["attribute"]
        return Response(ChoicesSerializer(composer.values_of(attribute)).data)
