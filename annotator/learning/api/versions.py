"""A project's model versions."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api import ProjectView, Shape, validated
from annotator.learning.api.state import ModelVersionSerializer
from annotator.learning.versions import use_version

_LISTED = 50


class UseSerializer(Shape):
    pinned = serializers.BooleanField(default=False, help_text="No training then replaces it.")


class VersionsView(ProjectView):
    @extend_schema(responses=ModelVersionSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The newest 50 versions, newest first, and the current one."""
        versions = self.project.model_versions.order_by("-number")
        shown = dict.fromkeys([*versions[:_LISTED], *versions.filter(is_current=True)])
        return Response(ModelVersionSerializer(list(shown), many=True).data)


class UseView(ProjectView):
    @extend_schema(request=UseSerializer, responses={204: None})
    def post(self, request: Request, number: int, **_: Any) -> Response:
        """Make this version the one that suggests."""
        version = get_object_or_404(self.project.model_versions, number=number)
        use_version(version=version, **validated(UseSerializer, request.data))
        return Response(status=204)
