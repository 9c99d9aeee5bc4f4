"""Past loads, the one that a person is in the middle of, and undoing one."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.jobs import JobSerializer
from annotator.api.projects.deleting import LossesSerializer
from annotator.api.transfer.loading import LoadSerializer
from annotator.api.views import PageQuerySerializer, ProjectView, Shape, page_of, validated
from annotator.jobs.models import Job
from annotator.jobs.uploads import job_under_way
from annotator.transfer.unloading import Unloading, is_undone, loads_of


class PastLoadSerializer(JobSerializer):
    created_at = serializers.DateTimeField()
    username = serializers.CharField(
        source="created_by.username", allow_null=True, help_text="Null for a command."
    )
    documents = serializers.SerializerMethodField(help_text="Null unless it has succeeded.")
    first_file = serializers.CharField(allow_null=True)
    can_undo = serializers.BooleanField()
    is_undone = serializers.SerializerMethodField()

    def get_documents(self, job: Job) -> int | None:
        return job.result["loaded"] if job.result else None

    def get_is_undone(self, job: Job) -> bool:
        return is_undone(job)


class UnderWaySerializer(Shape):
    upload = serializers.UUIDField()
    job = JobSerializer()
    options = LoadSerializer()


class LoadsSerializer(Shape):
    count = serializers.IntegerField()
    results = PastLoadSerializer(many=True)
    under_way = UnderWaySerializer(
        allow_null=True, help_text="Your upload that is neither loaded nor discarded yet."
    )


class UnloadingSerializer(Shape):
    preview = serializers.BooleanField(required=False, help_text="Count, and change nothing.")


class LoadLossesSerializer(LossesSerializer):
    restored = serializers.IntegerField(help_text="Earlier documents that the load changed.")
    labels = serializers.ListField(child=serializers.CharField(), help_text="That go with it.")
    labels_kept = serializers.ListField(
        child=serializers.CharField(), help_text="That it brought, and other work has."
    )


class LoadsView(ProjectView):
    readers = Role.MANAGER

    @extend_schema(
        operation_id="loads_list", parameters=[PageQuerySerializer], responses=LoadsSerializer
    )
    def get(self, request: Request, **_: Any) -> Response:
        """The project's loads, the newest first. A load's id is that of its job."""
        loads, job = loads_of(self.project), job_under_way(self.project, self.user)
        page = page_of(validated(PageQuerySerializer, request.query_params))
        own = job and {"upload": job.parameters["upload"], "job": job, "options": job.parameters}
        answer = {"count": loads.count(), "results": loads[page], "under_way": own}
        return Response(LoadsSerializer(answer).data)


class UnloadingView(ProjectView):
    logs_writing = None

    @extend_schema(request=UnloadingSerializer, responses=LoadLossesSerializer)
    def post(self, request: Request, job_id: int, **_: Any) -> Response:
        """Undo a load, up to 1,000 documents at a time, with everyone's work on its documents."""
        unloading = Unloading(self.project, get_object_or_404(loads_of(self.project), pk=job_id))
        losses, given = unloading.losses(), validated(UnloadingSerializer, request.data)
        return Response(
            losses | {"is_done": not given.get("preview") and unloading.undo(self.user)}
        )
