"""Starting a comparison, and reading it."""

from typing import Any

from django.http import Http404, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.comparison import serializers
from annotator.api.jobs import JobSerializer
from annotator.api.views import ProjectView, download, page_of, validated
from annotator.audit.models import Action
from annotator.comparison.models import Comparison
from annotator.comparison.reports import FILES, as_file, tables_of
from annotator.comparison.services import examples_of, last_comparison, parameters_for
from annotator.jobs.services import start_job
from annotator.learning.suggestions.selectors import latest_job


class _View(ProjectView):
    readers = Role.REVIEWER

    @property
    def comparison(self) -> Comparison:
        if found := last_comparison(self.project):
            return found
        raise Http404("No comparison has finished yet.")


class ComparisonView(_View):
    logs_writing = None  # the job does

    @extend_schema(responses=serializers.ComparisonSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The last comparison of systems, and the job of the next."""
        job, last = latest_job(self.project, "compare"), last_comparison(self.project)
        shown = {"job": job, "finished": last and vars(last) | {"tables": tables_of(last)}}
        return Response(serializers.ComparisonSerializer(shown).data)

    @extend_schema(request=serializers.NewComparisonSerializer, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Train systems on the accepted work and compare them. The project's model stays."""
        given = parameters_for(
            self.project, **validated(serializers.NewComparisonSerializer, request.data)
        )
        job = start_job(project=self.project, kind="compare", parameters=given, user=self.user)
        return Response(JobSerializer(job).data, 202)


class ExamplesView(_View):
    logs_reading = Action.VIEWED, "The examples of a comparison"

    @extend_schema(
        parameters=[serializers.CellQuerySerializer], responses=serializers.CasePageSerializer
    )
    def get(self, request: Request, **_: Any) -> Response:
        """The mentions behind one cell, the errors first."""
        query = validated(serializers.CellQuerySerializer, request.query_params)
        page = page_of(query)
        return Response(
            serializers.CasePageSerializer(examples_of(self.comparison, **query, page=page)).data
        )


class FileView(_View):
    logs_reading = Action.EXPORTED, "The comparison’s tables"

    @extend_schema(
        parameters=[serializers.ComparisonFileSerializer],
        responses={(200, f"text/{kind}"): OpenApiTypes.BINARY for kind in FILES},
    )
    def get(self, request: Request, **_: Any) -> StreamingHttpResponse:
        """Every table, as a spreadsheet or as one page with its plots."""
        kind = validated(serializers.ComparisonFileSerializer, request.query_params)["format"]
        return download(as_file(self.comparison, kind), f"comparison.{kind}", FILES[kind])
