"""Projects and their labels."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api import ProjectView, Shape, UserView, validated
from annotator.corpus.documents import count_by_status
from annotator.corpus.labels import add_labels
from annotator.corpus.models import Project
from annotator.corpus.projects import create_project
from annotator.formats.brat.conf_reading import declared_attributes


class LabelSerializer(Shape):
    name = serializers.CharField()
    colour = serializers.CharField(help_text="A CSS colour.")
    key = serializers.CharField(help_text="A digit or a capital letter; empty if it has none.")


class AttributeSerializer(Shape):
    name = serializers.CharField()
    applies_to = serializers.ListField(child=serializers.CharField())
    values = serializers.ListField(child=serializers.CharField())


class StatusCountsSerializer(Shape):
    open = serializers.IntegerField()
    accepted = serializers.IntegerField()
    skipped = serializers.IntegerField()


class ProjectSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    is_demo = serializers.BooleanField()
    labels = LabelSerializer(many=True)
    attributes = serializers.SerializerMethodField()
    documents = serializers.SerializerMethodField()

    @extend_schema_field(AttributeSerializer(many=True))
    def get_attributes(self, project: Project) -> list[dict[str, Any]]:
        return [attribute._asdict() for attribute in declared_attributes(project.conf_files)]

    @extend_schema_field(StatusCountsSerializer)
    def get_documents(self, project: Project) -> dict[str, int]:
        return count_by_status(project)


class NewLabelsSerializer(Shape):
    labels = serializers.ListField(child=serializers.CharField(), required=False)


class NewProjectSerializer(NewLabelsSerializer):
    name = serializers.CharField()


class ProjectsView(UserView):
    @extend_schema(operation_id="projects_list", responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The projects that you belong to."""
        projects = Project.objects.of(self.user).order_by("name").prefetch_related("labels")
        return Response(ProjectSerializer(projects, many=True).data)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project."""
        project = create_project(creator=self.user, **validated(NewProjectSerializer, request.data))
        return Response(ProjectSerializer(project).data, 201)


class OneProjectView(ProjectView):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """A project, with its labels and progress."""
        return Response(ProjectSerializer(self.project).data)


class LabelsView(ProjectView):
    @extend_schema(request=NewLabelsSerializer, responses=LabelSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Add the labels that are new, and answer with all. Blanks become underscores."""
        names = validated(NewLabelsSerializer, request.data).get("labels", ())
        add_labels(project=self.project, names=names)
        return Response(LabelSerializer(self.project.labels.all(), many=True).data)
