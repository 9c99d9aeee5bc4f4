"""Uploading files, loading them, and the report."""

from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.api.jobs import JobSerializer
from annotator.api.views import (
    PageQuerySerializer,
    ProjectView,
    Shape,
    download,
    page_of,
    validated,
)
from annotator.audit.models import Action
from annotator.corpus.models import Outcome, ReportRow, Upload
from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.text_encodings import checked_encoding
from annotator.jobs import uploads
from annotator.transfer.loading.report import WAITS, report_csv, rows_of, summary_of


class UploadSerializer(Shape):
    id = serializers.UUIDField()
    limit = serializers.IntegerField(help_text="How many bytes its files may have together.")


class FilesSerializer(Shape):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), help_text="At most 100 a request."
    )
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="Each file's relative path, to keep its folders.",
    )


class ColumnChoiceSerializer(Shape):
    table = serializers.CharField(trim_whitespace=False, help_text="As a question names it.")
    text = serializers.CharField(required=False)
    name = serializers.CharField(
        required=False, allow_blank=True, help_text="Empty numbers the rows."
    )
    is_left_out = serializers.BooleanField(required=False, help_text="The whole table.")
    without = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Columns to leave out."
    )
    as_fields = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Columns that also fill a field."
    )


class EncodingField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        return checked_encoding(super().to_internal_value(data))


class LoadSerializer(Shape):
    preview = serializers.BooleanField(required=False, help_text="Report, and store nothing.")
    accepted = serializers.BooleanField(required=False, help_text="Annotations are finished work.")
    as_suggestions = serializers.BooleanField(
        required=False, help_text="Annotations are another system's, and become suggestions."
    )
    all_read = serializers.BooleanField(
        required=False, help_text="Every text was read, so JSON records without spans are finished."
    )
    columns = ColumnChoiceSerializer(many=True, required=False)
    keep_columns = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="Columns to store and show, although they may identify a person.",
    )
    labels_as = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="For a label in the files: one of the project's, or itself to make it a new one.",
    )
    update_metadata = serializers.BooleanField(
        required=False, help_text="Documents that are loaded already get their rows' metadata."
    )
    encoding = EncodingField(required=False, help_text="Of every file that is not Unicode.")
    encodings = serializers.DictField(
        child=EncodingField(), required=False, help_text="Answers, by the question's `group`."
    )


class QuestionSerializer(Shape):
    table = serializers.CharField()
    role = serializers.ChoiceField(["text", "name"])
    candidates = serializers.ListField(
        child=serializers.CharField(),
        help_text="None if the names are taken, and the rows could be numbered.",
    )


class LoadedTableSerializer(Shape):
    table = serializers.CharField()
    documents = serializers.IntegerField()
    text = serializers.CharField(help_text="The column of texts. Empty if it gave no document.")
    as_fields = serializers.ListField(child=serializers.CharField(), help_text="They fill fields.")
    name = serializers.CharField(help_text="The column of names. Empty if rows are numbered.")
    name_identifies = serializers.BooleanField(help_text="That column may identify a person.")
    columns = serializers.ListField(child=serializers.CharField(), help_text="All but the text.")


class LabelChoiceSerializer(Shape):
    name = serializers.CharField(help_text="In the files.")
    mentions = serializers.IntegerField()
    becomes = serializers.CharField(help_text="One of the project's labels, or the same name.")


class SampleSerializer(Shape):
    name = serializers.CharField()
    text = serializers.CharField(help_text="Its beginning.")


class EncodingCandidateSerializer(Shape):
    encoding = serializers.CharField()
    words = serializers.ListField(child=serializers.CharField(), help_text="As it reads them.")


class FileEncodingQuestionSerializer(Shape):
    group = serializers.CharField(help_text="`file:PATH` for one file, `names` for files' names.")
    count = serializers.IntegerField(help_text="How many files it is about.")
    files = serializers.ListField(child=serializers.CharField(), help_text="The first three.")
    candidates = EncodingCandidateSerializer(
        many=True, help_text="The likeliest first. Only a preview has them."
    )


class EncodingQuestionSerializer(FileEncodingQuestionSerializer):
    by_file = FileEncodingQuestionSerializer(
        many=True, help_text="If it is about many files, a question for each of the first 50."
    )


class LoadSummarySerializer(Shape):
    loaded = serializers.IntegerField()
    duplicate = serializers.IntegerField()
    repaired = serializers.IntegerField()
    flagged = serializers.IntegerField()
    skipped = serializers.IntegerField()
    refused = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Those of `refused` that a preview asks about.")
    annotated = serializers.IntegerField(help_text="Documents that `accepted` applies to.")
    true_negatives = serializers.IntegerField(help_text="Documents accepted with no mention.")
    doubtful_negatives = serializers.BooleanField(help_text="`all_read` may finish some records.")
    mentions = serializers.IntegerField()
    suggestions = serializers.IntegerField()
    has_predictions = serializers.BooleanField(help_text="`as_suggestions` would load more.")
    labels = serializers.ListField(child=serializers.CharField(), help_text="The new ones.")
    questions = QuestionSerializer(many=True)
    tables = LoadedTableSerializer(many=True, help_text="None if there are more than twenty.")
    label_choices = LabelChoiceSerializer(many=True, help_text="Labels that the project lacks.")
    samples = SampleSerializer(many=True, help_text="A preview's first documents.")
    other_metadata = serializers.IntegerField(help_text="Documents that `update_metadata` changes.")
    identifier_columns = serializers.ListField(
        child=serializers.CharField(), help_text="Those that only `keep_columns` lets in."
    )
    encodings = serializers.ListField(
        child=serializers.CharField(), help_text="The code pages that documents were read in."
    )
    encoding_questions = EncodingQuestionSerializer(many=True)


class ReportRowSerializer(Shape):
    outcome = serializers.ChoiceField(Outcome.choices)
    file = serializers.CharField(source="source")
    document = serializers.CharField()
    message = serializers.CharField()
    waiting = serializers.SerializerMethodField(help_text="Refused only until it is answered for.")

    def get_waiting(self, row: ReportRow) -> bool:
        return row.message == WAITS


class ReportSerializer(Shape):
    summary = LoadSummarySerializer(allow_null=True, help_text="Null until the job has succeeded.")
    count = serializers.IntegerField()
    results = ReportRowSerializer(many=True)


class UploadsView(ProjectView):
    logs_writing = None

    @extend_schema(request=None, responses={201: UploadSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Begin an upload. Add files to it, then load it. It is discarded after a day."""
        upload = uploads.create_upload(project=self.project, user=self.user)
        return Response({"id": upload.pk, "limit": limits.UPLOAD_BYTES}, 201)


class _UploadView(ProjectView):
    logs_writing = None  # the job does

    def upload(self, upload_id: UUID) -> Upload:
        return get_object_or_404(self.project.uploads, pk=upload_id, user=self.user)


class OneUploadView(_UploadView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, upload_id: UUID, **_: Any) -> Response:
        """Discard an upload's files."""
        uploads.discard_upload(upload=self.upload(upload_id))
        return Response(status=204)


class FilesView(_UploadView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=FilesSerializer, responses={204: None})
    def post(self, request: Request, upload_id: UUID, **_: Any) -> Response:
        """Add files to an upload."""
        upload = self.upload(upload_id)
        given = validated(FilesSerializer, request.data)
        paths = given.get("paths") or [file.name for file in given["files"]]
        if len(paths) != len(given["files"]):
            raise UserError("Give a path for every file, or for none.")
        uploads.add_files(upload=upload, files=list(zip(paths, given["files"], strict=True)))
        return Response(status=204)


class LoadView(_UploadView):
    @extend_schema(request=LoadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, upload_id: UUID, **_: Any) -> Response:
        """Start the job that loads an upload, or previews it."""
        upload, options = self.upload(upload_id), validated(LoadSerializer, request.data)
        job = uploads.load_upload(upload=upload, user=self.user, options=options)
        return Response(JobSerializer(job).data, 202)


class ReportView(ProjectView):
    readers = Role.MANAGER

    @extend_schema(parameters=[PageQuerySerializer], responses=ReportSerializer)
    def get(self, request: Request, job_id: int, **_: Any) -> Response:
        """A load's report, with what needs attention first."""
        job = get_object_or_404(self.project.jobs, pk=job_id, kind="load")
        rows = rows_of(job)[page_of(validated(PageQuerySerializer, request.query_params))]
        report = {"summary": summary_of(job), "count": job.report.count(), "results": rows}
        return Response(ReportSerializer(report).data)


class ReportFileView(ProjectView):
    readers = Role.MANAGER
    logs_reading = Action.EXPORTED, "The report of load {job_id}"

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, job_id: int, **_: Any) -> StreamingHttpResponse:
        """A load's whole report."""
        job = get_object_or_404(self.project.jobs, pk=job_id, kind="load")
        return download(report_csv(job), f"load-report-{job.pk}.csv", "text/csv; charset=utf-8")
