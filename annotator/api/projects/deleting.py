"""Deleting several documents."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.projects.documents import DocumentFiltersSerializer
from annotator.api.views import ProjectView, Shape, id_field, validated
from annotator.errors import UserError
from annotator.search.filters import filtered
from annotator.transfer.deleting import delete_documents, losses_with

MOST = 1000  # documents that a request deletes


class DocumentsDeletionSerializer(Shape):
    documents = serializers.ListField(child=id_field(), required=False, max_length=10_000)
    matching = DocumentFiltersSerializer(required=False, help_text="Instead: all that match.")
    preview = serializers.BooleanField(required=False, help_text="Count, and delete nothing.")


class LostWorkSerializer(Shape):
    username = serializers.CharField()
    documents = serializers.IntegerField(help_text="That they have worked on.")


class LossesSerializer(Shape):
    documents = serializers.IntegerField()
    accepted = serializers.IntegerField()
    work = LostWorkSerializer(many=True)
    is_done = serializers.BooleanField(help_text="If not, send the same again.")


class DocumentsDeletionView(ProjectView):
    logs_writing = None

    @extend_schema(request=DocumentsDeletionSerializer, responses=LossesSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Delete up to 1,000 documents with everyone's work on them. This can't be undone."""
        given = validated(DocumentsDeletionSerializer, request.data)
        if ("documents" in given) == ("matching" in given):
            raise UserError("Give either the documents, or the filters that they match.")
        found = filtered(self.project, **given.get("matching", {}))
        found = found.filter(pk__in=given["documents"]) if "documents" in given else found
        losses = losses_with(found)
        if not given.get("preview"):
            ids = list(found.values_list("id", flat=True)[:MOST])
            delete_documents(project=self.project, ids=ids, user=self.user)
        return Response(
            losses | {"is_done": not given.get("preview") and losses["documents"] <= MOST}
        )
