"""Renaming a document."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import ProjectView, Shape, validated
from annotator.transfer.renaming import rename_document


class DocumentNameSerializer(Shape):
    name = serializers.CharField(help_text="A slash sets folders apart.")


class DocumentNameView(ProjectView):
    logs_writing = None

    @extend_schema(request=DocumentNameSerializer, responses=DocumentNameSerializer)
    def put(self, request: Request, document_id: int, **_: Any) -> Response:
        """Rename a document. All work on it stays."""
        document = get_object_or_404(self.project.documents.only("project"), pk=document_id)
        name = validated(DocumentNameSerializer, request.data)["name"]
        rename_document(project=self.project, document_id=document_id, name=name, user=self.user)
        document.refresh_from_db(fields=["name"])
        return Response({"name": document.name})
