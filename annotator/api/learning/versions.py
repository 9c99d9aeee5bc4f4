"""A project's model versions: choosing among them, and bringing them in and out."""

from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.jobs import JobSerializer
from annotator.api.learning.state import ModelVersionSerializer
from annotator.api.views import ProjectView, Shape, download, validated
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.errors import UserError
from annotator.formats.model_file import SUFFIX
from annotator.jobs.services import start_job
from annotator.learning.training.exchange import check_upload, lending_version, version_file
from annotator.learning.training.versions import use_version

_LISTED = 50


class UseSerializer(Shape):
    pinned = serializers.BooleanField(default=False, help_text="No training then replaces it.")


class ImportSerializer(Shape):
    project = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=2**62,
        help_text="Whose current model to take. You have to manage it.",
    )
    upload = serializers.UUIDField(required=False, help_text="That holds one model file.")


class VersionsView(ProjectView):
    @extend_schema(responses=ModelVersionSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The newest 50 versions, newest first, and the current one."""
        versions = self.project.model_versions.order_by("-number")
        shown = dict.fromkeys([*versions[:_LISTED], *versions.filter(is_current=True)])
        return Response(ModelVersionSerializer(list(shown), many=True).data)


class UseView(ProjectView):
    logs_writing = Action.CONFIGURED, "Chose model version {number}"

    @extend_schema(request=UseSerializer, responses={204: None})
    def post(self, request: Request, number: int, **_: Any) -> Response:
        """Make this version the one that suggests."""
        version = get_object_or_404(self.project.model_versions, number=number)
        use_version(version=version, **validated(UseSerializer, request.data))
        return Response(status=204)


class FileView(ProjectView):
    readers = Role.MANAGER
    logs_reading = Action.EXPORTED, "Model version {number}"

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, number: int, **_: Any) -> StreamingHttpResponse:
        """The version as one file, which any project can import."""
        version = get_object_or_404(self.project.model_versions, number=number)
        name = f"{self.project.name} {number}{SUFFIX}"
        return download(version_file(version), name, "application/zip")


class ImportView(ProjectView):
    logs_writing = Action.CONFIGURED, "Began to import a model"

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Start the job that makes a version of another project's model, or of a model file."""
        given = validated(ImportSerializer, request.data)
        if len(given) != 1:
            raise UserError("Give either a project or an upload.")
        parameters: dict[str, Any]
        if "project" in given:
            managed = self.user.memberships.filter(role=Role.MANAGER)
            other = get_object_or_404(managed, project=given["project"]).project
            record(Action.EXPORTED, self.user, other, "Its model, to another project")
            parameters = {"version": lending_version(other).pk}
        else:
            upload = get_object_or_404(self.project.uploads, pk=given["upload"], user=self.user)
            check_upload(upload)
            parameters = {"upload": str(upload.pk)}
        job = start_job(
            project=self.project, kind="import_model", parameters=parameters, user=self.user
        )
        return Response(JobSerializer(job).data, 202)
