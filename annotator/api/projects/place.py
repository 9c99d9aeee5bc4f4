"""The place in the work. These views show no text, and lease nothing."""

from typing import Any

from django.db.models import Q
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.annotations.access import visible_sets
from annotator.api.projects.documents import OrderedListSerializer
from annotator.api.views import ProjectView, Shape, validated
from annotator.search.filters import filtered
from annotator.search.ordering import ordered_ids
from annotator.search.place import NEIGHBOURS, completion_for, place_among, place_in


class PlaceInListSerializer(Shape):
    position = serializers.IntegerField(help_text="From 1.")
    total = serializers.IntegerField(help_text="With this one, whether it matches or not.")
    before = serializers.ListField(
        child=serializers.IntegerField(),
        help_text=f"The nearest {NEIGHBOURS} ids, in order.",
    )
    after = serializers.ListField(child=serializers.IntegerField())


class CompletionSerializer(Shape):
    done = serializers.IntegerField(help_text="Accepted or skipped, or finished on your part.")
    total = serializers.IntegerField()


class PlaceView(ProjectView):
    @extend_schema(parameters=[OrderedListSerializer], responses=PlaceInListSerializer)
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        """A document's place in the list that these filters give, and its neighbours there."""
        get_object_or_404(self.project.documents.only("id", "project"), pk=document_id)
        filters = validated(OrderedListSerializer, request.query_params)
        order, visible = filters.pop("order", ""), visible_sets(self.user, self.role)
        found = filtered(self.project, **filters, visible=visible)
        if not order:
            return Response(place_among(found, document_id)._asdict())
        own = self.project.documents.filter(Q(pk__in=found.values("id")) | Q(pk=document_id))
        ids = ordered_ids(self.project, own, order, visible)
        return Response(place_in(ids, document_id)._asdict())


class CompletionView(ProjectView):
    @extend_schema(responses=CompletionSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """How many of the project's documents need nothing more from you."""
        return Response(completion_for(self.project, self.user)._asdict())
