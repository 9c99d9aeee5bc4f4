"""Assigning documents, and the share that is annotated twice."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.annotations.access import visible_sets
from annotator.api.projects.documents import OrderedListSerializer
from annotator.api.views import ProjectView, Shape, id_field, validated
from annotator.assignment.planning import Effect
from annotator.assignment.services import assign, set_double_share
from annotator.corpus.models import WANTS_TWO
from annotator.search.filters import filtered
from annotator.search.ordering import ordered_ids

_MOST = 2000


class AssignmentSerializer(OrderedListSerializer):
    users = serializers.ListField(
        child=id_field(), max_length=20, help_text="Each gets every document. None takes them back."
    )
    documents = serializers.ListField(
        child=id_field(), required=False, max_length=_MOST, help_text="Only those with these ids."
    )
    most = serializers.IntegerField(
        default=_MOST, min_value=1, max_value=_MOST, help_text="The first so many that match."
    )

    preview = serializers.BooleanField(required=False, help_text="Count, and change nothing.")
    cancel_second_readings = serializers.BooleanField(
        required=False, help_text="In taking back. Otherwise the queue gives them to someone."
    )


class AssignedSerializer(Shape):
    documents = serializers.IntegerField(help_text="That now wait for them, or were taken back.")
    assigned = serializers.IntegerField()
    reassigned = serializers.IntegerField(help_text="From someone who had not begun them.")
    second_reading = serializers.IntegerField(help_text="That have been read, to be read again.")
    taken_back = serializers.IntegerField()
    cancelled = serializers.IntegerField(help_text="That no longer wait for a second reading.")
    unchanged = serializers.IntegerField(help_text="That were as wanted already.")
    read_already = serializers.IntegerField(help_text="Left alone, since they have read them.")
    in_progress = serializers.IntegerField(help_text="Left alone, since another is at work.")
    disputed = serializers.IntegerField(help_text="Left alone, for a reviewer.")


class DoublingSerializer(Shape):
    percent = serializers.IntegerField(min_value=0, max_value=100, help_text="Of those not begun.")
    under_way = serializers.IntegerField(read_only=True, help_text="That wait for an annotator.")


class AssignmentsView(ProjectView):
    logs_writing = None

    @extend_schema(request=AssignmentSerializer, responses=AssignedSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Assign the documents that match, in place of assignments that nobody has begun."""
        given = dict(validated(AssignmentSerializer, request.data))
        most, only = given.pop("most"), given.pop("documents", None)
        names = ("users", "preview", "cancel_second_readings")
        how = {name: given.pop(name) for name in names if name in given}
        order = given.pop("order", "")
        found = filtered(self.project, **given)
        found = found if only is None else found.filter(pk__in=only)
        if order:
            ids = ordered_ids(self.project, found, order, visible_sets(self.user, self.role))[:most]
        else:
            ids = list(found.values_list("id", flat=True)[:most])
        effects = assign(project=self.project, documents=ids, by=self.user, **how)
        refused = (Effect.READ_ALREADY, Effect.IN_PROGRESS, Effect.DISPUTED)
        documents = sum(n for effect, n in effects.items() if effect not in refused)
        return Response({"documents": documents} | {x.value: effects[x] for x in Effect})


class DoublingView(ProjectView):
    logs_writing = None

    @extend_schema(responses=DoublingSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The share of documents that two people annotate, each blind to the other."""
        under_way = self.project.documents.filter(WANTS_TWO).count()
        return Response({"percent": self.project.double_percent, "under_way": under_way})

    @extend_schema(request=DoublingSerializer, responses=DoublingSerializer)
    def put(self, request: Request, **_: Any) -> Response:
        """Choose that share. What leaves it no longer waits for a second annotator."""
        set_double_share(
            project=self.project, by=self.user, **validated(DoublingSerializer, request.data)
        )
        return self.get(request)
