"""The project's conventions on a document's words, by which the editor ranks its splits."""

from typing import Any, get_args

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.annotations.access import set_for
from annotator.api.editing.serializers import WorkSerializer
from annotator.api.views import ProjectView, Shape, validated
from annotator.learning.suggestions.conventions import conventions_for
from ml.conventions import Choice


class ConventionSerializer(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    word = serializers.CharField(help_text="In lower case.")
    choice = serializers.ChoiceField(
        get_args(Choice),
        help_text="Whether the word is kept at a mention's start, inside it or at its end; is "
        "shared when leading or trailing a coordination; or is joining two conjuncts.",
    )
    yes = serializers.IntegerField()
    no = serializers.IntegerField()


class ConventionsView(ProjectView):
    @extend_schema(parameters=[WorkSerializer], responses=ConventionSerializer(many=True))
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        """What accepted work has done with this document's words. Blind work gets nothing."""
        document = get_object_or_404(self.project.documents, pk=document_id)
        wanted = validated(WorkSerializer, request.query_params).get("wanted", "")
        conventions = conventions_for(set_for(document, self.user, wanted))
        return Response(ConventionSerializer(conventions, many=True).data)
