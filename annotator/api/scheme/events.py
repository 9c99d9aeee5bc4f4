"""A project's types of event, each known by its label's id, and their roles."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.scheme.serializers import (
    TAKES,
    SchemeSerializer,
    UsageSerializer,
    names_field,
)
from annotator.api.scheme.views import SchemeView
from annotator.api.views import Shape, validated
from annotator.scheme.events import (
    add_event_type,
    add_role,
    change_role,
    delete_event_type,
    delete_role,
    event_usage,
    merge_roles,
)


class NewEventTypeSerializer(Shape):
    label = serializers.CharField(help_text="Of its triggers. It is added if it is new.")  # type: ignore[assignment]


class _RoleSettings(Shape):
    takes = names_field(TAKES, required=False)
    is_required = serializers.BooleanField(required=False)
    is_repeated = serializers.BooleanField(required=False)


class NewRoleSerializer(_RoleSettings):
    name = serializers.CharField()


class OneRoleSerializer(Shape):
    role = serializers.CharField()


class RoleChangeSerializer(OneRoleSerializer, _RoleSettings):
    name = serializers.CharField(required=False)


class RoleMergeSerializer(OneRoleSerializer):
    into = serializers.CharField(help_text="The role that stays.")


class EventsView(SchemeView):
    @extend_schema(request=NewEventTypeSerializer, responses=SchemeSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Make a label a type of event. It is renamed and merged as a label."""
        given = validated(NewEventTypeSerializer, request.data)
        add_event_type(project=self.project, user=self.user, **given)
        return self.scheme()


class OneEventView(SchemeView):
    @extend_schema(responses={200: SchemeSerializer})
    def delete(self, request: Request, label_id: int, **_: Any) -> Response:
        """Delete a type of event, with its events. The label and its mentions stay."""
        delete_event_type(type_=self.event(label_id), user=self.user)
        return self.scheme()


class UsageView(SchemeView):
    @extend_schema(responses=UsageSerializer)
    def get(self, request: Request, label_id: int, **_: Any) -> Response:
        """Count the events and arguments that deleting a type of event would remove."""
        return Response(event_usage(self.event(label_id))._asdict())


class RolesView(SchemeView):
    @extend_schema(request=NewRoleSerializer, responses=SchemeSerializer)
    def post(self, request: Request, label_id: int, **_: Any) -> Response:
        """Add a role."""
        type_ = self.event(label_id)
        add_role(type_=type_, user=self.user, **validated(NewRoleSerializer, request.data))
        return self.scheme()

    @extend_schema(request=RoleChangeSerializer, responses=SchemeSerializer)
    def patch(self, request: Request, label_id: int, **_: Any) -> Response:
        """Change a role. Its former name still stands for it."""
        type_ = self.event(label_id)
        change_role(type_=type_, user=self.user, **validated(RoleChangeSerializer, request.data))
        return self.scheme()

    @extend_schema(parameters=[OneRoleSerializer], responses={200: SchemeSerializer})
    def delete(self, request: Request, label_id: int, **_: Any) -> Response:
        """Delete a role, with its arguments."""
        type_, query = self.event(label_id), validated(OneRoleSerializer, request.query_params)
        delete_role(type_=type_, user=self.user, **query)
        return self.scheme()


class RoleMergeView(SchemeView):
    @extend_schema(request=RoleMergeSerializer, responses=SchemeSerializer)
    def post(self, request: Request, label_id: int, **_: Any) -> Response:
        """Merge a role into another of the same event."""
        type_ = self.event(label_id)
        merge_roles(type_=type_, user=self.user, **validated(RoleMergeSerializer, request.data))
        return self.scheme()


class RoleUsageView(SchemeView):
    @extend_schema(parameters=[OneRoleSerializer], responses=UsageSerializer)
    def get(self, request: Request, label_id: int, **_: Any) -> Response:
        """Count what merging or deleting a role would touch."""
        type_, query = self.event(label_id), validated(OneRoleSerializer, request.query_params)
        return Response(event_usage(type_, **query)._asdict())
