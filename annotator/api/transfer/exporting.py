"""Downloading a project."""

import re
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotator.accounts.models import Role, User
from annotator.annotations.models import AnnotationSet
from annotator.api.views import ProjectView, Shape, download, id_field, validated
from annotator.formats.export_files import FORMATS
from annotator.transfer.exporting import SELECTIONS, Export

_DOWNLOADS = {
    "brat": ("zip", "application/zip"),
    "jsonl": ("jsonl", "application/jsonl"),
    "csv": ("csv", "text/csv; charset=utf-8"),
}


class ExportQuerySerializer(Shape):
    format = serializers.ChoiceField(FORMATS, default="brat")
    selection = serializers.ChoiceField(SELECTIONS, default="accepted")
    annotator = id_field(required=False, help_text="This person's own work, not the reference.")


class ExportView(ProjectView):
    @extend_schema(
        parameters=[ExportQuerySerializer],
        responses={(200, kind): OpenApiTypes.BINARY for _, kind in _DOWNLOADS.values()},
    )
    def get(self, request: Request, **_: Any) -> StreamingHttpResponse:
        """A zip of brat files, JSON Lines, or a CSV of mentions. Annotators get only their own."""
        query = dict(validated(ExportQuerySerializer, request.query_params))
        if (wanted := query.pop("annotator", None)) != self.user.pk:
            self.require(Role.REVIEWER)
        worked = AnnotationSet.objects.filter(
            document__project=self.project, annotator=OuterRef("pk")
        )
        known = User.objects.filter(
            Exists(worked) | Q(pk__in=self.project.memberships.values("user"))
        )
        person = get_object_or_404(known, pk=wanted) if wanted else None
        export = Export(project=self.project, person=person, **query)
        export.note(self.user)
        extension, content_type = _DOWNLOADS[export.format]
        name = re.sub(r"[^\w-]+", "-", f"{self.project.name} {person or ''}").strip("-") or "export"
        return download(export.as_one_file(), f"{name}.{extension}", content_type)
