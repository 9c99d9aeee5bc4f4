"""The values of an attribute or a field. One may hold a slash, so no path names it."""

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
from annotator.api.scheme.views import SchemeView
from annotator.api.views import Shape, validated
from annotator.corpus.models import FieldType, Meaning
from annotator.errors import UserError
from annotator.scheme.values import (
    add_values,
    change_value,
    delete_value,
    merge_values,
    value_usage,
)


class NewValuesSerializer(Shape):
    values = names_field("Those that it has already are passed over.", min_length=1)


class OneValueSerializer(Shape):
    value = serializers.CharField(
        allow_blank=True, trim_whitespace=False, help_text="Blank for a flag's one option."
    )


class ValueChangeSerializer(OneValueSerializer):
    name = serializers.CharField(required=False)
    key = serializers.RegexField(
        "^[A-Za-z]$",
        required=False,
        allow_blank=True,
        error_messages={"invalid": "A value's key is a letter from A to Z."},
    )
    meaning = serializers.ChoiceField(Meaning.choices, required=False, allow_blank=True)


class ValueMergeSerializer(OneValueSerializer):
    into = serializers.CharField(
        allow_blank=True, trim_whitespace=False, help_text="The value that stays."
    )


class ValuesView(SchemeView):
    @extend_schema(request=NewValuesSerializer, responses=SchemeSerializer)
    def post(self, request: Request, **route: Any) -> Response:
        """Add values. A flag's marks then have the value "yes"."""
        type_, names = self.valued(route), validated(NewValuesSerializer, request.data)["values"]
        add_values(type_=type_, names=names, user=self.user)
        return self.scheme()

    @extend_schema(request=ValueChangeSerializer, responses=SchemeSerializer)
    def patch(self, request: Request, **route: Any) -> Response:
        """Rename a value, or change the key or the meaning of an attribute's."""
        type_, given = self.valued(route), validated(ValueChangeSerializer, request.data)
        if isinstance(type_, FieldType) and given.keys() & {"key", "meaning"}:
            raise UserError("A field's value has no key and no meaning.")
        change_value(type_=type_, user=self.user, **given)
        return self.scheme()

    @extend_schema(parameters=[OneValueSerializer], responses={200: SchemeSerializer})
    def delete(self, request: Request, **route: Any) -> Response:
        """Delete a value from the scheme and from everyone's work."""
        type_, query = self.valued(route), validated(OneValueSerializer, request.query_params)
        delete_value(type_=type_, user=self.user, **query)
        return self.scheme()


class MergeView(SchemeView):
    @extend_schema(request=ValueMergeSerializer, responses=SchemeSerializer)
    def post(self, request: Request, **route: Any) -> Response:
        """Merge a value into another of the same type."""
        type_, given = self.valued(route), validated(ValueMergeSerializer, request.data)
        merge_values(type_=type_, user=self.user, **given)
        return self.scheme()


class UsageView(SchemeView):
    @extend_schema(parameters=[OneValueSerializer], responses=UsageSerializer)
    def get(self, request: Request, **route: Any) -> Response:
        """Count what merging or deleting a value would touch."""
        type_, query = self.valued(route), validated(OneValueSerializer, request.query_params)
        return Response(value_usage(type_, **query)._asdict())
