"""The project's model, for texts that are not in the project."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotator.accounts.models import Role
from annotator.api.views import ProjectView, Shape, validated
from annotator.audit.models import Action
from annotator.errors import UserError
from annotator.formats.export_files import FORMAT_NAMES, FORMATS
from annotator.formats.names import safe_name
from annotator.learning.suggestions.posted import MOST_TEXTS, predicted_file


class PostedTextsSerializer(Shape):
    texts = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False, allow_blank=True),
        min_length=1,
        max_length=MOST_TEXTS,
    )
    names = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="By default text-1, text-2 …"
    )
    format = serializers.ChoiceField(FORMAT_NAMES, required=False, help_text="By default jsonl.")


class PredictionsView(ProjectView):
    writers, logs_writing = Role.REVIEWER, (Action.VIEWED, "Suggestions for posted texts")

    @extend_schema(
        request=PostedTextsSerializer,
        responses={(200, x.content_type): OpenApiTypes.BINARY for x in FORMATS.values()},
    )
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Mentions with attributes, links, codes and confidences. No text is stored."""
        given = validated(PostedTextsSerializer, request.data)
        texts, format_ = given["texts"], given.get("format", "jsonl")
        names = [safe_name(x, "names") for x in given.get("names", ())]
        names = names or [f"text-{number}" for number in range(1, len(texts) + 1)]
        if not len(texts) == len(names) == len(set(names)):
            raise UserError("Give every text a name of its own, or give none.")
        content = predicted_file(self.project, list(zip(names, texts, strict=True)), format_)
        return HttpResponse(content, content_type=FORMATS[format_].content_type)
