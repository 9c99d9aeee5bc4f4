"""Accepted annotations that deserve a second look."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.jobs import JobSerializer
from annotator.api.views import ProjectView, Shape, validated
from annotator.audit.models import Action
from annotator.jobs.services import start_job
from annotator.learning.label_errors import open_label_errors
from annotator.learning.models import LabelError
from annotator.learning.services import check_trainable


class QuotedSerializer(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    words = serializers.CharField()
    details = serializers.CharField(help_text="In words, if the dispute is about its details.")


class LabelErrorSerializer(Shape):
    id = serializers.IntegerField()
    document = serializers.IntegerField()
    name = serializers.CharField()
    start = serializers.IntegerField(help_text="Of the first mention that it is about.")
    end = serializers.IntegerField()
    annotated = QuotedSerializer(many=True, help_text="What only the annotator has.")
    proposed = QuotedSerializer(many=True, help_text="What the model has instead.")
    before = serializers.CharField()
    words = serializers.CharField()
    after = serializers.CharField()


class DismissalSerializer(Shape):
    dismissed = serializers.BooleanField(help_text="The annotation is right as it is.")


class SecondLookView(ProjectView):
    readers = writers = Role.REVIEWER
    logs_reading = Action.VIEWED, "The second look’s disputes"
    logs_writing = Action.TRAINED, "Began a second look"

    @extend_schema(responses=LabelErrorSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The disputes that still stand, the strongest first."""
        return Response(LabelErrorSerializer(open_label_errors(self.project), many=True).data)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Start the job that checks all accepted work anew."""
        check_trainable(self.project)
        job = start_job(project=self.project, kind="second_look", parameters={}, user=self.user)
        return Response(JobSerializer(job).data, 202)


class LabelErrorView(ProjectView):
    writers = Role.REVIEWER
    logs_writing = Action.CONFIGURED, "Dismissed or brought back dispute {dispute_id}"

    @extend_schema(request=DismissalSerializer, responses={204: None})
    def put(self, request: Request, dispute_id: int, **_: Any) -> Response:
        """Dismiss a dispute, for later checks too, or bring it back."""
        disputes = LabelError.objects.filter(annotation_set__document__project=self.project)
        dispute = get_object_or_404(disputes, pk=dispute_id)
        dismissed = validated(DismissalSerializer, request.data)["dismissed"]
        disputes.filter(pk=dispute.pk).update(is_dismissed=dismissed)
        return Response(status=204)
