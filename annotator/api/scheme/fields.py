"""A project's document fields."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.scheme.serializers import (
    SchemeSerializer,
    UsageSerializer,
    names_field,
)
from annotator.api.scheme.views import MergeSerializer, SchemeView, UsageQuerySerializer
from annotator.api.views import Shape, validated
from annotator.formats import limits
from annotator.scheme.fields import add_field, change_field, delete_field, field_usage, merge_fields


class FieldChangeSerializer(Shape):
    name = serializers.CharField(required=False)
    is_required = serializers.BooleanField(required=False)
    column = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        max_length=limits.NAME_CHARACTERS,
        help_text="The column of metadata that fills it. It can't be a withheld one.",
    )


class NewFieldSerializer(FieldChangeSerializer):
    name = serializers.CharField()
    values = names_field("None for free text.", required=False)


class FieldsView(SchemeView):
    @extend_schema(request=NewFieldSerializer, responses=SchemeSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Add a document field."""
        add_field(
            project=self.project, user=self.user, **validated(NewFieldSerializer, request.data)
        )
        return self.scheme()


class OneFieldView(SchemeView):
    @extend_schema(request=FieldChangeSerializer, responses=SchemeSerializer)
    def patch(self, request: Request, field_id: int, **_: Any) -> Response:
        """Change a field. Its former name still stands for it."""
        type_ = self.field(field_id)
        change_field(type_=type_, user=self.user, **validated(FieldChangeSerializer, request.data))
        return self.scheme()

    @extend_schema(responses={200: SchemeSerializer})
    def delete(self, request: Request, field_id: int, **_: Any) -> Response:
        """Delete a field, with its values and the relations that point at it."""
        delete_field(type_=self.field(field_id), user=self.user)
        return self.scheme()


class MergeView(SchemeView):
    @extend_schema(request=MergeSerializer, responses=SchemeSerializer)
    def post(self, request: Request, field_id: int, **_: Any) -> Response:
        """Merge a field into another. Two texts are joined, and two listed values refused."""
        type_ = self.field(field_id)
        into = self.field(validated(MergeSerializer, request.data)["into"])
        merge_fields(type_=type_, into=into, user=self.user)
        return self.scheme()


class UsageView(SchemeView):
    @extend_schema(parameters=[UsageQuerySerializer], responses=UsageSerializer)
    def get(self, request: Request, field_id: int, **_: Any) -> Response:
        """Count what merging or deleting a field would touch."""
        type_ = self.field(field_id)
        into = validated(UsageQuerySerializer, request.query_params).get("into")
        return Response(field_usage(type_, self.field(into) if into else None)._asdict())
