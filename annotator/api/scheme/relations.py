"""A project's types of relation."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.scheme.serializers import (
    TAKES,
    SchemeSerializer,
    UsageSerializer,
    names_field,
)
from annotator.api.scheme.views import MergeSerializer, SchemeView, UsageQuerySerializer
from annotator.api.views import Shape, validated
from annotator.scheme.relations import (
    add_relation,
    change_relation,
    delete_relation,
    merge_relations,
    relation_usage,
)


class RelationChangeSerializer(Shape):
    name = serializers.CharField(required=False)
    sources = names_field(TAKES, required=False)
    targets = names_field(f"{TAKES} An equivalence's are its sources.", required=False)
    target_fields = names_field("The document fields that it may point at.", required=False)
    is_equivalence = serializers.BooleanField(required=False)
    is_required = serializers.BooleanField(required=False)


class NewRelationSerializer(RelationChangeSerializer):
    name = serializers.CharField()


class RelationsView(SchemeView):
    @extend_schema(request=NewRelationSerializer, responses=SchemeSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Add a type of relation or equivalence."""
        given = validated(NewRelationSerializer, request.data)
        add_relation(project=self.project, user=self.user, **given)
        return self.scheme()


class OneRelationView(SchemeView):
    @extend_schema(request=RelationChangeSerializer, responses=SchemeSerializer)
    def patch(self, request: Request, relation_id: int, **_: Any) -> Response:
        """Change a type of relation. Its former name still stands for it."""
        type_ = self.relation(relation_id)
        change_relation(
            type_=type_, user=self.user, **validated(RelationChangeSerializer, request.data)
        )
        return self.scheme()

    @extend_schema(responses={200: SchemeSerializer})
    def delete(self, request: Request, relation_id: int, **_: Any) -> Response:
        """Delete a type of relation from the scheme and from everyone's work."""
        delete_relation(type_=self.relation(relation_id), user=self.user)
        return self.scheme()


class MergeView(SchemeView):
    @extend_schema(request=MergeSerializer, responses=SchemeSerializer)
    def post(self, request: Request, relation_id: int, **_: Any) -> Response:
        """Merge a type of relation into another, which then joins the labels of both."""
        type_ = self.relation(relation_id)
        into = self.relation(validated(MergeSerializer, request.data)["into"])
        merge_relations(type_=type_, into=into, user=self.user)
        return self.scheme()


class UsageView(SchemeView):
    @extend_schema(parameters=[UsageQuerySerializer], responses=UsageSerializer)
    def get(self, request: Request, relation_id: int, **_: Any) -> Response:
        """Count what merging or deleting a type of relation would touch."""
        type_ = self.relation(relation_id)
        into = validated(UsageQuerySerializer, request.query_params).get("into")
        return Response(relation_usage(type_, self.relation(into) if into else None)._asdict())
