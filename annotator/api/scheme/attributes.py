"""A project's types of attribute."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.scheme.serializers import (
    TAKES,
    AttributeSerializer,
    SchemeSerializer,
    UsageSerializer,
    names_field,
)
from annotator.api.scheme.views import MergeSerializer, SchemeView, UsageQuerySerializer
from annotator.api.views import Shape, validated
from annotator.projects.scheme import offered_attribute_types
from annotator.scheme.attributes import (
    add_attribute,
    attribute_usage,
    change_attribute,
    delete_attribute,
    merge_attributes,
)


class AttributeChangeSerializer(Shape):
    name = serializers.CharField(required=False)
    applies_to = names_field(TAKES, required=False)
    default = serializers.CharField(
        required=False, allow_null=True, allow_blank=True, help_text="Blank for a flag that is on."
    )
    is_required = serializers.BooleanField(required=False)


class NewAttributeSerializer(AttributeChangeSerializer):
    name = serializers.CharField()
    values = names_field("None for one that is only on or off.", required=False)


class _WithValue(Shape):
    value = serializers.CharField(
        required=False, help_text="The value of `into` that a flag's marks get."
    )


class AttributeMergeSerializer(MergeSerializer, _WithValue):
    pass


class AttributeUsageQuerySerializer(UsageQuerySerializer, _WithValue):
    pass


class AttributesView(SchemeView):
    @extend_schema(request=NewAttributeSerializer, responses=AttributeSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Add an attribute, and answer with all."""
        given = validated(NewAttributeSerializer, request.data)
        add_attribute(project=self.project, user=self.user, **given)
        return Response(AttributeSerializer(offered_attribute_types(self.project), many=True).data)


class OneAttributeView(SchemeView):
    @extend_schema(request=AttributeChangeSerializer, responses=SchemeSerializer)
    def patch(self, request: Request, attribute_id: int, **_: Any) -> Response:
        """Change an attribute. Its former name still stands for it."""
        type_ = self.attribute(attribute_id)
        change_attribute(
            type_=type_, user=self.user, **validated(AttributeChangeSerializer, request.data)
        )
        return self.scheme()

    @extend_schema(responses={200: SchemeSerializer})
    def delete(self, request: Request, attribute_id: int, **_: Any) -> Response:
        """Delete an attribute from the scheme and from everyone's work."""
        delete_attribute(type_=self.attribute(attribute_id), user=self.user)
        return self.scheme()


class MergeView(SchemeView):
    @extend_schema(request=AttributeMergeSerializer, responses=SchemeSerializer)
    def post(self, request: Request, attribute_id: int, **_: Any) -> Response:
        """Merge an attribute into another. A mention with two values gets a question."""
        type_, given = (
            self.attribute(attribute_id),
            validated(AttributeMergeSerializer, request.data),
        )
        into = self.attribute(given["into"])
        merge_attributes(type_=type_, into=into, value=given.get("value"), user=self.user)
        return self.scheme()


class UsageView(SchemeView):
    @extend_schema(parameters=[AttributeUsageQuerySerializer], responses=UsageSerializer)
    def get(self, request: Request, attribute_id: int, **_: Any) -> Response:
        """Count what merging or deleting an attribute would touch."""
        type_ = self.attribute(attribute_id)
        query = validated(AttributeUsageQuerySerializer, request.query_params)
        into = self.attribute(query["into"]) if "into" in query else None
        return Response(attribute_usage(type_, into, query.get("value"))._asdict())
