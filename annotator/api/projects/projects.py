"""Projects."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.documents import count_by_status
from annotator.annotations.leases import assignments
from annotator.api.scheme.labels import NewLabelsSerializer
from annotator.api.scheme.serializers import (
    SchemeSerializer,
)
from annotator.api.views import ProjectView, Shape, UserView, id_field, validated
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.coding.bindings import bind_by_name
from annotator.corpus.models import IS_DISPUTED, Project
from annotator.formats import limits
from annotator.guidelines.versions import set_guideline
from annotator.learning.services import ask_for_terms
from annotator.projects.services import create_project, rename_project
from annotator.projects.templates import NAMES, TEMPLATES
from annotator.scheme.project_merging import move_into
from annotator.terminology.models import Terminology
from annotator.transfer.deleting import delete_project

_LABELS = "labels__bindings__terminology"


class StatusCountsSerializer(Shape):
    open = serializers.IntegerField()
    accepted = serializers.IntegerField()
    skipped = serializers.IntegerField()


class ProjectSerializer(SchemeSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    is_demo = serializers.BooleanField()
    guideline = serializers.CharField()
    guideline_version = serializers.IntegerField(help_text="0 before the first.")
    documents = serializers.SerializerMethodField()
    role = serializers.SerializerMethodField(help_text="Yours.")
    members = serializers.IntegerField(source="memberships.count")
    assigned = serializers.SerializerMethodField(help_text="Documents that wait for you.")
    disputed = serializers.SerializerMethodField(help_text="Documents that wait for a reviewer.")

    @extend_schema_field(serializers.ChoiceField(Role.choices))
    def get_role(self, project: Project) -> str:
        return project.memberships.get(user=self.context["user"]).role

    def get_assigned(self, project: Project) -> int:
        return assignments(project).filter(user=self.context["user"]).count()

    def get_disputed(self, project: Project) -> int:
        return project.documents.filter(IS_DISPUTED).count()

    @extend_schema_field(StatusCountsSerializer)
    def get_documents(self, project: Project) -> dict[str, int]:
        return count_by_status(project)


class FirstBindingSerializer(Shape):
    label = serializers.CharField(help_text="It is made if need be.")  # type: ignore[assignment]
    terminology = id_field()
    branch = serializers.CharField(max_length=100, allow_blank=True, default="")


class NewProjectSerializer(NewLabelsSerializer):
    name = serializers.CharField()
    template = serializers.ChoiceField(NAMES, required=False)
    like = id_field(required=False, help_text="A project of yours, whose scheme it starts from.")
    bindings = FirstBindingSerializer(many=True, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if {"template", "like"} <= attrs.keys():
            raise serializers.ValidationError("Give a template or a project, not both.")
        return attrs


class TemplateSerializer(Shape):
    name = serializers.ChoiceField(NAMES)
    title = serializers.CharField()
    description = serializers.CharField()
    labels = serializers.ListField(child=serializers.CharField())


class ProjectChangeSerializer(Shape):
    name = serializers.CharField(required=False, help_text="Only an administrator changes it.")
    guideline = serializers.CharField(
        required=False, allow_blank=True, max_length=limits.GUIDELINE_CHARACTERS
    )
    previous_guideline = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="The guideline that this one was written over. A stale one answers 409.",
    )


class DeletionSerializer(Shape):
    name = serializers.CharField(help_text="The project's, to show that it is meant.")


class ProjectMergeSerializer(DeletionSerializer):
    into = id_field(help_text="The id of the project that stays, which you manage too.")


class ProjectsView(UserView):
    logs_writing = None

    @extend_schema(operation_id="projects_list", responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The projects that you belong to."""
        projects = Project.objects.of(self.user).order_by("name").prefetch_related(_LABELS)
        return Response(ProjectSerializer(projects, many=True, context={"user": self.user}).data)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, as an administrator. You become its manager."""
        self.require_administrator()  # or a name that is taken would tell of another project
        given = validated(NewProjectSerializer, request.data)
        if "like" in given:
            given["like"] = get_object_or_404(Project.objects.of(self.user), pk=given["like"])
        wanted = given.pop("bindings", [])
        for one in wanted:  # first, so that a wrong one leaves no project behind
            one["terminology"] = get_object_or_404(Terminology, pk=one["terminology"])
            if one["branch"]:
                one["terminology"].source.check_branch(one["branch"])
        project = create_project(creator=self.user, **given)
        for one in wanted:
            bind_by_name(project, one["label"], one["terminology"], one["branch"])
        ask_for_terms(project=project)
        return Response(ProjectSerializer(project, context={"user": self.user}).data, 201)


class TemplatesView(UserView):
    logs_writing = None

    @extend_schema(responses=TemplateSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The schemes that a new project can start from."""
        listed = [{"name": name, **template._asdict()} for name, template in TEMPLATES.items()]
        return Response(TemplateSerializer(listed, many=True).data)


class OneProjectView(ProjectView):
    logs_writing = None

    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """A project, with its labels and progress."""
        prefetch_related_objects([self.project], _LABELS)
        return Response(ProjectSerializer(self.project, context={"user": self.user}).data)

    @extend_schema(request=ProjectChangeSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, **_: Any) -> Response:
        """Change a project's name or guideline."""
        changes = validated(ProjectChangeSerializer, request.data)
        if changes.get("name", self.project.name) != self.project.name:
            self.require_administrator()  # or a name that is taken would tell of another project
            rename_project(project=self.project, name=changes["name"], user=self.user)
        if "guideline" in changes:
            set_guideline(
                project=self.project,
                guideline=changes["guideline"],
                previous=changes.get("previous_guideline"),
                user=self.user,
            )
            record(Action.CONFIGURED, self.user, self.project, "Changed the guideline")
        self.project.refresh_from_db()
        return self.get(request)


class MergeView(ProjectView):
    logs_writing = None

    @extend_schema(request=ProjectMergeSerializer, responses=ProjectSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Move all documents, work and types into another project, and delete this one."""
        given = validated(ProjectMergeSerializer, request.data)
        is_managed = {"memberships__user": self.user, "memberships__role": Role.MANAGER}
        into = get_object_or_404(Project, pk=given["into"], **is_managed)
        move_into(project=self.project, into=into, name=given["name"], user=self.user)
        delete_project(project=self.project, name=given["name"], user=self.user)
        return Response(ProjectSerializer(into, context={"user": self.user}).data)


class DeletionView(ProjectView):
    logs_writing = None

    @extend_schema(request=DeletionSerializer, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Delete the project, with its documents, work and models. This can't be undone."""
        name = validated(DeletionSerializer, request.data)["name"]
        delete_project(project=self.project, name=name, user=self.user)
        return Response(status=204)
