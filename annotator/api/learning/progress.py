"""Whether annotating pays."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import ProjectView, Shape
from annotator.learning.training import progress


class PointSerializer(Shape):
    number = serializers.IntegerField(help_text="The version's.")
    words = serializers.IntegerField(help_text="That it trained on.")
    f1 = serializers.FloatField()
    discontinuous_f1 = serializers.FloatField(allow_null=True)
    holdout_mentions = serializers.IntegerField()
    was_promoted = serializers.BooleanField()


class EffortSerializer(Shape):
    documents = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)
    accepted = serializers.IntegerField(help_text="Suggestions that were accepted unchanged.")
    changed = serializers.IntegerField()
    rejected = serializers.IntegerField()


class ProgressSerializer(Shape):
    curve = PointSerializer(many=True)
    has_levelled = serializers.BooleanField(help_text="More annotation has stopped helping.")
    first = EffortSerializer(help_text=f"The first {progress.STRETCH} accepted documents.")
    latest = EffortSerializer(help_text=f"The latest {progress.STRETCH}.")
    all = EffortSerializer()


class ProgressView(ProjectView):
    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The learning curve, and the effort that accepted documents took."""
        curve = progress.curve(self.project)
        shown = {"curve": curve, "has_levelled": progress.has_levelled(curve)}
        return Response(ProgressSerializer(shown | progress.effort(self.project)).data)
