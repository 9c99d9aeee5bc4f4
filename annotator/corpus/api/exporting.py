"""Downloading a project."""

import re
from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotator.api import ProjectView, Shape, download, validated
from annotator.corpus.exporting import SELECTIONS, Export
from annotator.formats.writing import FORMATS

_DOWNLOADS = {
    "brat": ("zip", "application/zip"),
    "jsonl": ("jsonl", "application/jsonl"),
    "csv": ("csv", "text/csv; charset=utf-8"),
}


class ExportQuerySerializer(Shape):
    format = serializers.ChoiceField(FORMATS, default="brat")
    selection = serializers.ChoiceField(SELECTIONS, default="accepted")


class ExportView(ProjectView):
    @extend_schema(
        parameters=[ExportQuerySerializer],
        responses={(200, kind): OpenApiTypes.BINARY for _, kind in _DOWNLOADS.values()},
    )
    def get(self, request: Request, **_: Any) -> StreamingHttpResponse:
        """A zip of brat files, JSON Lines, or a CSV of mentions. It needs no worker."""
        export = Export(
            project=self.project, **validated(ExportQuerySerializer, request.query_params)
        )
        extension, content_type = _DOWNLOADS[export.format]
        name = re.sub(r"[^\w-]+", "-", self.project.name).strip("-") or "export"
        return download(export.as_one_file(), f"{name}.{extension}", content_type)
