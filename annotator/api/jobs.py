"""Following and cancelling a job."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.views import ProjectView, Shape
from annotator.audit.models import Action
from annotator.jobs.models import ACTIVE, Job, State
from annotator.jobs.presence import has_worker
from annotator.jobs.services import cancel_job


class JobSerializer(Shape):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    state = serializers.ChoiceField(State.choices)
    done = serializers.IntegerField()
    total = serializers.IntegerField(help_text="0 while it is not known.")
    message = serializers.CharField()
    error = serializers.CharField()
    cancel_requested = serializers.BooleanField()
    waiting_for_worker = serializers.SerializerMethodField(
        help_text="The job is not finished, and no worker is there to run it."
    )

    def get_waiting_for_worker(self, job: Job) -> bool:
        return job.state in ACTIVE and not job.is_run_by_a_command and not has_worker(job.queue)


class JobView(ProjectView):
    readers = Role.REVIEWER

    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int, **_: Any) -> Response:
        """A job's state and progress."""
        return Response(JobSerializer(get_object_or_404(self.project.jobs, pk=job_id)).data)


class CancelView(ProjectView):
    writers = Role.REVIEWER
    logs_writing = Action.CONFIGURED, "Cancelled job {job_id}"

    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, job_id: int, **_: Any) -> Response:
        """Ask a job to stop. What it has finished stays."""
        job = get_object_or_404(self.project.jobs, pk=job_id)
        if job.created_by != self.user:
            self.require(Role.MANAGER)
        cancel_job(job=job)
        job.refresh_from_db()
        return Response(JobSerializer(job).data)
