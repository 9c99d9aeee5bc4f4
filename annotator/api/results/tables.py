"""The table of results, its cells' sentences, and its files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db.models import Count
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.context import mention_in_context
from annotator.annotations.leases import live_leases
from annotator.api.jobs import JobSerializer
from annotator.api.results import serializers
from annotator.api.views import ProjectView, download, page_of, validated
from annotator.audit.models import Action
from annotator.corpus.models import Document, Status
from annotator.database.pragmas import pragmas
from annotator.database.snapshot import snapshot
from annotator.formats.spreadsheets import CSV_TYPE, XLSX_TYPE
from annotator.jobs.services import AlreadyRunningError, start_job
from annotator.learning.suggestions.selectors import latest_job
from annotator.results import files, forecasts
from annotator.results.headings import Heading
from annotator.results.pairs import numbers
from annotator.results.question import LEFT_OUT, Axis, Question
from annotator.results.rolling_up import rule_of
from annotator.results.table import NONE, Table
from annotator.search.filters import filtered

_COUNTS = ("mentions", "documents", "suggested_mentions", "suggested_documents")


@contextmanager
def _moment() -> Iterator[None]:
    """A table reads most pages of the database once, which SQLite does quicker from a map."""
    with pragmas(mmap_size=2**31), snapshot():
        yield


class _ResultsView(ProjectView):
    readers = writers = Role.REVIEWER

    def table(self, asked: dict[str, Any]) -> Table:
        question = Question(
            rows=Axis(**asked["rows"]),
            columns=Axis(**asked["columns"]) if "columns" in asked else None,
            label=asked.get("label"),
            left_out=asked.get("left_out", LEFT_OUT),
            with_suggestions=asked.get("with_suggestions", False),
        )
        return Table(self.project, filtered(self.project, **asked.get("documents", {})), question)


class TableView(_ResultsView):
    logs_writing = Action.VIEWED, "The results"

    @extend_schema(
        request=serializers.TableQuerySerializer, responses=serializers.ResultTableSerializer
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Count the mentions and documents of accepted work. It changes nothing."""
        asked = dict(validated(serializers.TableQuerySerializer, request.data))
        with _moment():
            table = self.table(asked)
            shown = _grid(table, asked) | _scope(table)
        return Response(shown)


def _grid(table: Table, asked: dict[str, Any]) -> dict[str, Any]:
    measure = files.MEASURES.index(asked.get("measure", "mentions"))
    counts, question = [x.counts for x in table.tallies], table.question

    def count(*pairs: tuple[int, int]) -> dict[str, int]:
        return dict(zip(_COUNTS, (*pairs[0], *(*pairs, NONE)[1]), strict=True))

    def cut(ordered: list[tuple[int, Heading]], page: slice) -> tuple[list[Any], int]:
        plain = [x for x in ordered if not x[1].is_gap]
        return plain[page] + ordered[len(plain) :], len(plain)

    def headed(heading: Heading, *totals: tuple[int, int]) -> dict[str, Any]:
        return heading._asdict() | {"is_gap": heading.is_gap, "total": count(*totals)}

    rows, row_count = cut(table.ordered_rows(measure), page_of(asked))
    columns, column_count = cut(
        table.ordered_columns(measure), slice(asked.get("most_columns", 12))
    )
    axes = list(filter(None, (question.rows, question.columns)))
    return {
        "row_title": files.title_of(question.rows),
        "column_title": files.title_of(question.columns) if question.columns else "",
        "rows": [
            headed(heading, *(x.rows.get(row, NONE) for x in counts))
            | {
                "cells": [
                    count(*(x.cells.get((row, at), NONE) for x in counts)) for at, _ in columns
                ]
            }
            for row, heading in rows
        ],
        "row_count": row_count,
        "columns": [headed(y, *(x.columns.get(at, NONE) for x in counts)) for at, y in columns],
        "column_count": column_count,
        "total": count(*(x.total for x in counts)),
        "left_out": [
            {"meaning": meaning, "mentions": mentions}
            | {"suggested_mentions": table.suggested.left_out[meaning] if table.suggested else 0}
            for meaning, mentions in table.accepted.left_out.items()
        ],
        "rules": list(dict.fromkeys(filter(None, map(rule_of, axes)))),
    }


def _scope(table: Table) -> dict[str, Any]:
    statuses = dict(table.documents.order_by().values_list("status").annotate(Count("id")))
    made, job = table.forecasts, latest_job(table.project, forecasts.KIND)
    return {
        "documents": sum(statuses.values()),
        "accepted": statuses.get(Status.ACCEPTED, 0),
        "unread": forecasts.unread(table.documents).count(),
        "gathered": 0 if made is None else made.count(),
        "gathered_at": None if made is None else forecasts.made_at(made),
        "gathering": job and JobSerializer(job).data,
    }


class SentencesView(_ResultsView):
    logs_writing = Action.VIEWED, "The sentences of the results"

    @extend_schema(
        request=serializers.CellQuerySerializer, responses=serializers.SentencesSerializer
    )
    def post(self, request: Request, **_: Any) -> Response:
        """A cell's mentions in their context, but for documents that you are to read blind."""
        asked = dict(validated(serializers.CellQuerySerializer, request.data))
        to_read = live_leases().filter(user=self.user, document__is_doubled=True)
        with _moment():
            count, places = self.table(asked).places_in(
                asked.get("row"),
                asked.get("column"),
                suggested=asked.get("suggested", False),
                hidden=numbers(to_read.values_list("document", flat=True)),
                page=page_of(asked),
            )
            documents = Document.objects.only("name", "text").in_bulk({x.document for x in places})
        results = [
            {"document": pk, "name": documents[pk].name, "mention": id_}
            | {"start": min(fragments)[0], "end": max(fragments)[1]}
            | mention_in_context(documents[pk].text, fragments)
            for pk, id_, fragments in places
        ]
        return Response({"count": count, "results": results})


class FileView(_ResultsView):
    logs_writing = Action.EXPORTED, "The table of results"

    @extend_schema(
        request=serializers.TableFileSerializer,
        responses={(200, kind): OpenApiTypes.BINARY for kind in (XLSX_TYPE, CSV_TYPE)},
    )
    def post(self, request: Request, **_: Any) -> StreamingHttpResponse:
        """The whole table. A workbook also says how it was counted."""
        asked = dict(validated(serializers.TableFileSerializer, request.data))
        is_csv = asked["format"] == "csv"

        def content() -> Iterator[bytes]:
            with _moment():
                table = self.table(asked)
                if is_csv:
                    pieces = files.as_csv(table, asked.get("measure", "mentions"))
                else:
                    pieces = files.as_workbook(table, asked.get("documents", {}))
            yield from pieces

        return download(content(), f"results.{asked['format']}", CSV_TYPE if is_csv else XLSX_TYPE)


class GatheringView(_ResultsView):
    logs_writing = None

    @extend_schema(request=serializers.GatheringSerializer, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Have a worker gather the suggestions on unread documents, so that they can be counted."""
        given = dict(validated(serializers.GatheringSerializer, request.data))
        with suppress(AlreadyRunningError):
            start_job(project=self.project, kind=forecasts.KIND, parameters=given, user=self.user)
        return Response(JobSerializer(latest_job(self.project, forecasts.KIND)).data, 202)
