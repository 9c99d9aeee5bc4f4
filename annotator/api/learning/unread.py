"""The documents that the model failed on."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.views import ProjectView, Shape
from annotator.audit.models import Action
from annotator.learning.services import ask_for_suggestions
from annotator.learning.suggestions.failures import try_again, unread_documents

_MOST = 20


class UnreadDocumentSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    cause = serializers.CharField()


class UnreadSerializer(Shape):
    count = serializers.IntegerField()
    documents = UnreadDocumentSerializer(many=True, help_text=f"The first {_MOST}.")


class UnreadView(ProjectView):
    logs_writing = Action.CONFIGURED, "Had the model try its unread documents again"

    @extend_schema(responses=UnreadSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The documents that the current model failed on, and passed over."""
        unread = unread_documents(self.project)
        rows = unread.values_list("pk", "document__name", "failure")[:_MOST]
        documents = [{"id": pk, "name": name, "cause": cause} for pk, name, cause in rows]
        return Response(UnreadSerializer({"count": unread.count(), "documents": documents}).data)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Have the model try them again."""
        try_again(self.project)
        ask_for_suggestions(project=self.project)
        return Response(status=204)
