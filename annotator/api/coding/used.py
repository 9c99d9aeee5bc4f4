"""The terminologies that a project's codes are of."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.annotations.models import AnnotationSet, Coding
from annotator.api.views import ProjectView, Shape
from annotator.terminology.models import Terminology


class UsedTerminologySerializer(Shape):
    name = serializers.CharField(help_text="It need not be loaded.")


class UsedTerminologiesView(ProjectView):
    @extend_schema(
        operation_id="used_terminologies", responses=UsedTerminologySerializer(many=True)
    )
    def get(self, request: Request, **_: Any) -> Response:
        """The terminologies of the references' codes."""
        sets = AnnotationSet.objects.filter(document__project=self.project, is_reference=True)
        used = Coding.objects.filter(annotation_set__in=sets).values_list("terminology", flat=True)
        names = {x.lower(): x for x in sorted(used.distinct())}
        loaded = {x.lower(): x for x in Terminology.objects.values_list("name", flat=True)}
        return Response([{"name": loaded.get(key, name)} for key, name in names.items()])
