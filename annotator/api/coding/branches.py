"""Which labels' branches a document's codes lie outside of."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.views import ProjectView, Shape, validated
from annotator.coding.branches import labels_closed_to


class CodeNamesSerializer(Shape):
    names = serializers.ListField(
        child=serializers.CharField(), max_length=1000, help_text="Each is TERMINOLOGY:CODE."
    )


class OutsideSerializer(Shape):
    name = serializers.CharField()
    labels = serializers.ListField(child=serializers.CharField())


class OutsideBranchesView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, None  # it stores nothing

    @extend_schema(request=CodeNamesSerializer, responses=OutsideSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Those of the codes that are outside some label's branch, each with those labels."""
        names = validated(CodeNamesSerializer, request.data)["names"]
        closed = labels_closed_to(self.project, names).items()
        shown = [{"name": name, "labels": labels} for name, labels in closed]
        return Response(OutsideSerializer(shown, many=True).data)
