"""Assigning documents, and the share that is annotated twice."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import User
from annotator.api.projects.documents import DocumentFiltersSerializer
from annotator.api.views import ProjectView, Shape, id_field, validated
from annotator.assignment.services import assign, set_double_share
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Status
from annotator.search.filters import filtered
from annotator.wording import count

_MOST = 2000


class AssignmentSerializer(DocumentFiltersSerializer):
    users = serializers.ListField(
        child=id_field(), max_length=20, help_text="Each gets every document. None takes them back."
    )
    documents = serializers.ListField(
        child=id_field(), required=False, max_length=_MOST, help_text="Only those with these ids."
    )
    most = serializers.IntegerField(
        default=_MOST, min_value=1, max_value=_MOST, help_text="The first so many that match."
    )


class AssignedSerializer(Shape):
    documents = serializers.IntegerField(help_text="That were assigned, or taken back.")


class DoublingSerializer(Shape):
    percent = serializers.IntegerField(min_value=0, max_value=100, help_text="Of those not begun.")
    under_way = serializers.IntegerField(read_only=True, help_text="That wait for an annotator.")


class AssignmentsView(ProjectView):
    logs_writing = None

    @extend_schema(request=AssignmentSerializer, responses=AssignedSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Assign the documents that match, in place of their earlier assignments."""
        given = dict(validated(AssignmentSerializer, request.data))
        users, most, only = given.pop("users"), given.pop("most"), given.pop("documents", None)
        found = filtered(self.project, **given)
        found = found if only is None else found.filter(pk__in=only)
        ids = list(found.values_list("id", flat=True)[:most])
        due = assign(project=self.project, documents=ids, users=users)
        names = " and ".join(User.objects.filter(pk__in=users).values_list("username", flat=True))
        what = f"Assigned {count(len(ids), 'document')} to {names or 'nobody'}"
        record(Action.CONFIGURED, self.user, self.project, what)
        return Response({"documents": due if users else len(ids)})


class DoublingView(ProjectView):
    logs_writing = Action.CONFIGURED, "Chose the share that is annotated twice"

    @extend_schema(responses=DoublingSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The share of documents that two people annotate, each blind to the other."""
        doubled = self.project.documents.filter(is_doubled=True, status=Status.OPEN)
        under_way = doubled.filter(is_disputed=False).count()
        return Response({"percent": self.project.double_percent, "under_way": under_way})

    @extend_schema(request=DoublingSerializer, responses=DoublingSerializer)
    def put(self, request: Request, **_: Any) -> Response:
        """Choose that share. What leaves it no longer waits for a second annotator."""
        set_double_share(project=self.project, **validated(DoublingSerializer, request.data))
        return self.get(request)
