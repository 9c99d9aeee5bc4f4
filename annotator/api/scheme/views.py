"""What the scheme's views share."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.shortcuts import get_object_or_404
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.scheme.serializers import SchemeSerializer
from annotator.api.views import ProjectView, Shape, id_field
from annotator.corpus.models import AttributeType, EventType, FieldType, Label, RelationType
from annotator.projects.scheme import offered_attribute_types


class MergeSerializer(Shape):
    into = id_field(help_text="The id of the one that stays.")


class UsageQuerySerializer(Shape):
    into = id_field(required=False, help_text="The id of one that it would be merged into.")


class SchemeView(ProjectView):
    readers = Role.MANAGER  # a count takes in work that others may not see
    logs_writing = None  # the services name what they change

    def scheme(self) -> Response:
        prefetch_related_objects([self.project], "labels__bindings__terminology")
        return Response(SchemeSerializer(self.project).data)

    def label(self, pk: int) -> Label:
        return get_object_or_404(self.project.labels, pk=pk)

    def attribute(self, pk: int) -> AttributeType:
        offered = [x.pk for x in offered_attribute_types(self.project)]
        return get_object_or_404(self.project.attribute_types.filter(pk__in=offered), pk=pk)

    def relation(self, pk: int) -> RelationType:
        return get_object_or_404(self.project.relation_types, pk=pk)

    def field(self, pk: int) -> FieldType:
        return get_object_or_404(self.project.field_types, pk=pk)

    def event(self, label_id: int) -> EventType:
        return get_object_or_404(EventType, label=self.label(label_id))

    def valued(self, route: dict[str, Any]) -> AttributeType | FieldType:
        if "field_id" in route:
            return self.field(route["field_id"])
        return self.attribute(route["attribute_id"])
