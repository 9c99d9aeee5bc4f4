"""A project's metadata: what its list can be filtered by, and what is withheld."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.views import ProjectView, Shape, validated
from annotator.formats import limits
from annotator.projects.metadata import columns_of, metadata_choices, set_chosen


class MetadataKeySerializer(Shape):
    key = serializers.CharField()
    values = serializers.ListField(child=serializers.CharField(), help_text="The commonest 50.")


class ChosenColumnSerializer(Shape):
    key = serializers.CharField(trim_whitespace=False, max_length=limits.NAME_CHARACTERS)
    chosen = serializers.BooleanField(help_text="Members see it, and exports have it.")


class IdentifierColumnSerializer(ChosenColumnSerializer):
    documents = serializers.IntegerField(help_text="How many have it.")


class MetadataView(ProjectView):
    @extend_schema(responses=MetadataKeySerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """What the list of documents can be filtered by."""
        choices = metadata_choices(self.project)
        return Response([{"key": key, "values": values} for key, values in choices.items()])


class IdentifierColumnsView(ProjectView):
    readers = Role.MANAGER
    logs_writing = None  # the service names the column

    @extend_schema(responses=IdentifierColumnSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The columns of metadata. Those that may identify a person are not chosen at first."""
        return Response(columns_of(self.project))

    @extend_schema(request=ChosenColumnSerializer, responses=IdentifierColumnSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Show a column to the members and put it in exports, or withhold it."""
        given = validated(ChosenColumnSerializer, request.data)
        key, chosen = given["key"], given["chosen"]
        set_chosen(project=self.project, keys=[key], chosen=chosen, user=self.user)
        return self.get(request)
