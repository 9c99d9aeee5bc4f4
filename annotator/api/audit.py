"""The audit log: a project's for its managers, and all of it for administrators."""

from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.views import (
    AdministratorView,
    PageQuerySerializer,
    ProjectView,
    Shape,
    UserView,
    download,
    page_of,
    validated,
)
from annotator.audit import log
from annotator.audit.models import Action


class EntryFiltersSerializer(Shape):
    username = serializers.CharField(required=False)
    action = serializers.ChoiceField(Action.choices, required=False)
    document = serializers.CharField(required=False, help_text="Its whole name.")
    since = serializers.DateField(required=False, help_text="A day in UTC.")
    until = serializers.DateField(required=False, help_text="That day counts too.")


class EntryQuerySerializer(EntryFiltersSerializer, PageQuerySerializer):
    pass


class EntrySerializer(Shape):
    id = serializers.IntegerField()
    at = serializers.DateTimeField()
    username = serializers.CharField(help_text="Empty for a command, or for Suture itself.")
    action = serializers.ChoiceField(Action.choices)
    project = serializers.CharField()
    document_id = serializers.IntegerField(allow_null=True)
    document = serializers.CharField(
        source="name", help_text="Empty outside your projects, and once it is deleted."
    )
    detail = serializers.CharField()


class EntryPageSerializer(Shape):
    count = serializers.IntegerField()
    results = EntrySerializer(many=True)


class _Log(UserView):
    @extend_schema(parameters=[EntryQuerySerializer], responses=EntryPageSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The audit log, the newest first."""
        query = validated(EntryQuerySerializer, request.query_params)
        page = page_of(query)
        found = log.entries_for(self.user, project=self.scope, **query)
        return Response(EntryPageSerializer({"count": found.count(), "results": found[page]}).data)


class _LogFile(UserView):
    logs_reading = Action.EXPORTED, "The audit log"

    @extend_schema(
        parameters=[EntryFiltersSerializer], responses={(200, "text/csv"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, **_: Any) -> StreamingHttpResponse:
        """The audit log as a spreadsheet."""
        filters = validated(EntryFiltersSerializer, request.query_params)
        found = log.entries_for(self.user, project=self.scope, **filters)
        return download(log.as_csv(found), "audit-log.csv", "text/csv; charset=utf-8")


class ProjectLogView(_Log, ProjectView):
    readers = Role.MANAGER


class ProjectLogFileView(_LogFile, ProjectView):
    readers = Role.MANAGER


class WholeLogView(_Log, AdministratorView):
    pass


class WholeLogFileView(_LogFile, AdministratorView):
    pass
