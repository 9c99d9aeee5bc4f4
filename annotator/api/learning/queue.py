"""The document that comes next, and how it is chosen."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import ProjectView, Shape, validated
from annotator.audit.models import Action
from annotator.learning.queue.next_document import next_document, queue_settings, set_queue_settings
from ml.selection import Strategy


class NextQuerySerializer(Shape):
    after = serializers.IntegerField(
        default=0,
        min_value=0,
        max_value=2**62,
        help_text="The document that you are at. If it stays open, the others come before it.",
    )


class NextSerializer(Shape):
    document = serializers.IntegerField(allow_null=True, help_text="Null when no other is open.")
    reason = serializers.CharField(help_text="Why this one, in a few words.")


class QueueSettingsSerializer(Shape):
    strategy = serializers.ChoiceField([strategy.value for strategy in Strategy])
    blind_percent = serializers.IntegerField(
        min_value=0, max_value=100, help_text="Of the holdout, shown with no suggestions."
    )


class NextView(ProjectView):
    @extend_schema(parameters=[NextQuerySerializer], responses=NextSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The document to work on next."""
        query = validated(NextQuerySerializer, request.query_params)
        choice = next_document(project=self.project, user=self.user, **query)
        return Response(choice._asdict() if choice else {"document": None, "reason": ""})


class QueueSettingsView(ProjectView):
    logs_writing = Action.CONFIGURED, "Chose the queue’s strategy and blind share"

    @extend_schema(responses=QueueSettingsSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """How the next document is chosen."""
        strategy = queue_settings(self.project).strategy
        return Response({"strategy": strategy, "blind_percent": self.project.blind_percent})

    @extend_schema(request=QueueSettingsSerializer, responses=QueueSettingsSerializer)
    def put(self, request: Request, **_: Any) -> Response:
        """Choose how the next document is chosen."""
        chosen = validated(QueueSettingsSerializer, request.data)
        set_queue_settings(project=self.project, **chosen)
        return Response(chosen)
