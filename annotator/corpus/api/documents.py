"""The list of a project's documents."""

from typing import Any

from django.db.models import Count
from django.db.models.functions import Left
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api import PageQuerySerializer, ProjectView, Shape, page_of, validated
from annotator.corpus import documents
from annotator.corpus.models import Split
from annotator.editing.models import Mention, Status


class DocumentQuerySerializer(PageQuerySerializer):
    status = serializers.ChoiceField(Status.choices, required=False)
    flagged = serializers.BooleanField(
        required=False, help_text="Only those with a flagged mention."
    )
    search = serializers.CharField(required=False, help_text="Part of a name or a text.")
    key = serializers.CharField(required=False, help_text="Only those with this metadata key.")
    value = serializers.CharField(required=False, help_text="…and this value for it.")


class ListedDocumentSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField(help_text="The start of the text.")
    status = serializers.ChoiceField(Status.choices)
    split = serializers.ChoiceField(Split.choices)
    mentions = serializers.IntegerField()
    flagged = serializers.BooleanField()


class DocumentPageSerializer(Shape):
    count = serializers.IntegerField()
    results = ListedDocumentSerializer(many=True)


class MetadataKeySerializer(Shape):
    key = serializers.CharField()
    values = serializers.ListField(child=serializers.CharField(), help_text="The commonest 50.")


class DocumentsView(ProjectView):
    @extend_schema(
        operation_id="documents_list",
        parameters=[DocumentQuerySerializer],
        responses=DocumentPageSerializer,
    )
    def get(self, request: Request, **_: Any) -> Response:
        """Documents in the order of loading, with the status of their reference work."""
        query = validated(DocumentQuerySerializer, request.query_params)
        page = page_of(query)
        found: Any = documents.filtered(self.project, **query)
        columns = ("id", "name", "status", "split", "flagged", "set_id")
        rows = list(found.values(*columns, opening=Left("text", 160))[page])
        counts = dict(
            Mention.objects.filter(annotation_set__in=[row["set_id"] for row in rows])
            .values_list("annotation_set")
            .annotate(Count("id"))
        )
        results = [{**row, "mentions": counts.get(row["set_id"], 0)} for row in rows]
        return Response(DocumentPageSerializer({"count": found.count(), "results": results}).data)


class MetadataView(ProjectView):
    @extend_schema(responses=MetadataKeySerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """What the list of documents can be filtered by."""
        choices = documents.metadata_choices(self.project)
        return Response([{"key": key, "values": values} for key, values in choices.items()])
