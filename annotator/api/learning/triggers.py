"""When a project trains by itself."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import ProjectView, Shape, validated
from annotator.audit.models import Action
from annotator.learning.training.triggers import set_triggers, triggers_of


class TriggersSerializer(Shape):
    after_documents = serializers.IntegerField(
        min_value=0, max_value=1_000_000, help_text="Newly accepted ones. 0 is never."
    )
    cron = serializers.CharField(
        allow_blank=True, max_length=100, help_text="Five fields, as in a crontab. Blank is never."
    )
    time_zone = serializers.CharField(max_length=100, help_text="Such as Europe/London.")
    next_run_at = serializers.DateTimeField(read_only=True, allow_null=True)


class TriggersView(ProjectView):
    logs_writing = Action.CONFIGURED, "Chose when to train"

    @extend_schema(responses=TriggersSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """When training starts by itself."""
        return Response(TriggersSerializer(triggers_of(self.project)).data)

    @extend_schema(request=TriggersSerializer, responses=TriggersSerializer)
    def put(self, request: Request, **_: Any) -> Response:
        """Choose when training starts by itself. A run with nothing new is skipped."""
        chosen = validated(TriggersSerializer, request.data)
        return Response(TriggersSerializer(set_triggers(project=self.project, **chosen)).data)
