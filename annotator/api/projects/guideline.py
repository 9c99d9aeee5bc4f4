"""The versions of a project's guideline."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import ProjectView, Shape, validated
from annotator.formats import limits
from annotator.guidelines.changes import changes_between
from annotator.guidelines.rendering import as_html
from annotator.guidelines.versions import documents_by_version


class ListedGuidelineSerializer(Shape):
    number = serializers.IntegerField()
    author = serializers.CharField(help_text="Who saved it last. Blank if that is not known.")
    saved_at = serializers.DateTimeField()
    documents = serializers.IntegerField(help_text="Whose reference was accepted under it.")


class GuidelinePieceSerializer(Shape):
    change = serializers.ChoiceField(["kept", "removed", "added"])
    text = serializers.CharField()


class GuidelinePassageSerializer(Shape):
    heading = serializers.CharField(help_text="The nearest above it.")
    pieces = GuidelinePieceSerializer(many=True)


class GuidelineHtmlSerializer(Shape):
    html = serializers.CharField(help_text="With no raw HTML, and no image that is fetched.")


class GuidelineSerializer(GuidelineHtmlSerializer):
    number = serializers.IntegerField()
    text = serializers.CharField(help_text="Markdown.")
    changes = GuidelinePassageSerializer(many=True)


class GuidelineQuerySerializer(Shape):
    since = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=2**31 - 1,
        help_text="The version that `changes` start from, by default the one before. 0 is none.",
    )


class GuidelineDraftSerializer(Shape):
    text = serializers.CharField(allow_blank=True, max_length=limits.GUIDELINE_CHARACTERS)


class VersionsView(ProjectView):
    @extend_schema(
        operation_id="guideline_versions_list", responses=ListedGuidelineSerializer(many=True)
    )
    def get(self, request: Request, **_: Any) -> Response:
        """The guideline's versions, the newest first."""
        uses = documents_by_version(self.project)
        versions = self.project.guideline_versions.order_by("-number")
        shown = [
            {"number": number, "author": name or "", "saved_at": at}
            | {"documents": uses.get(number, 0)}
            for number, name, at in versions.values_list("number", "author__username", "created_at")
        ]
        return Response(ListedGuidelineSerializer(shown, many=True).data)


class OneVersionView(ProjectView):
    @extend_schema(parameters=[GuidelineQuerySerializer], responses=GuidelineSerializer)
    def get(self, request: Request, number: int, **_: Any) -> Response:
        """A version of the guideline, and what changed in it."""
        versions = self.project.guideline_versions
        text = get_object_or_404(versions, number=number).text
        since = validated(GuidelineQuerySerializer, request.query_params).get("since", number - 1)
        earlier = get_object_or_404(versions, number=since).text if since else ""
        changes = changes_between(earlier, text)
        shown = {"number": number, "text": text, "html": as_html(text), "changes": changes}
        return Response(GuidelineSerializer(shown).data)


class PreviewView(ProjectView):
    logs_writing = None

    @extend_schema(request=GuidelineDraftSerializer, responses=GuidelineHtmlSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Render Markdown as a guideline would be shown. Nothing is saved."""
        draft = validated(GuidelineDraftSerializer, request.data)
        return Response({"html": as_html(draft["text"])})
