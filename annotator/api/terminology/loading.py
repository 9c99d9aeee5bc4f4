"""Terminologies. Anyone may list them, and administrators add and remove them."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.jobs import JobSerializer
from annotator.api.transfer.loading import EncodingField
from annotator.api.views import Shape, UserView, validated
from annotator.audit.models import Action
from annotator.corpus.models import Upload
from annotator.errors import UserError
from annotator.formats.terminologies.table_columns import ROLES
from annotator.jobs import uploads
from annotator.jobs.models import ACTIVE, Job
from annotator.jobs.services import cancel_job, start_job
from annotator.terminology import services
from annotator.terminology.load_job import KIND
from annotator.terminology.models import Terminology
from annotator.terminology.preview import preview_files

_PREVIEW_SECONDS = 3


class TerminologySerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    kind = serializers.CharField(help_text="SNOMED CT, MedDRA, UMLS, OBO, table or FHIR.")
    release = serializers.CharField()
    loaded_at = serializers.DateTimeField()
    concepts = serializers.IntegerField(allow_null=True, help_text="Active ones. Null on a server.")
    terms = serializers.IntegerField(allow_null=True)
    url = serializers.CharField(help_text="Of the server that searches go to, or empty.")
    notes = serializers.CharField(help_text="What its load decided or passed over, one a line.")


class TerminologiesSerializer(Shape):
    results = TerminologySerializer(many=True)
    jobs = JobSerializer(many=True, help_text="The loads that are under way, and the last one.")
    may_change = serializers.BooleanField(help_text="You are an administrator.")


class _NamedSerializer(Shape):
    name = serializers.CharField(help_text="One that exists gets this as its new release.")
    release = serializers.CharField(
        required=False, allow_blank=True, max_length=100, help_text="Default: what it says itself."
    )
    replace = serializers.BooleanField(
        required=False, allow_null=True, help_text="If false, a name that exists answers 409."
    )


class ReadingSerializer(Shape):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)
    language = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="A tag, or ids of SNOMED CT's language reference sets.",
    )
    sources = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Of UMLS. Default: all."
    )
    encoding = EncodingField(
        required=False, allow_blank=True, help_text="Of files that are not Unicode."
    )
    columns = serializers.JSONField(
        required=False,
        help_text=f"A table's headings by role, as a JSON object. Roles: {', '.join(ROLES)}.",
    )

    def validate_columns(self, columns: Any) -> Any:
        if not isinstance(columns, dict) or not all(
            role in ROLES and isinstance(heading, str) for role, heading in columns.items()
        ):
            raise serializers.ValidationError(f"Give a heading for any of {', '.join(ROLES)}.")
        return columns


class TerminologyFilesSerializer(_NamedSerializer, ReadingSerializer):
    smaller = serializers.BooleanField(
        required=False, help_text="It is meant to be much smaller than the release in use."
    )


class ServerSerializer(_NamedSerializer):
    url = serializers.CharField(max_length=2000)
    value_set = serializers.CharField(
        required=False, allow_blank=True, max_length=2000, help_text="Default: all of SNOMED CT."
    )
    language = serializers.CharField(required=False, allow_blank=True, max_length=60)
    token_url = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=2000,
        help_text="For OAuth2 client credentials.",
    )
    client_id = serializers.CharField(required=False, allow_blank=True, max_length=500)
    client_secret = serializers.CharField(
        required=False, allow_blank=True, max_length=2000, help_text="No answer ever holds it."
    )
    scope = serializers.CharField(required=False, allow_blank=True, max_length=500)


class SampleConceptSerializer(Shape):
    code = serializers.CharField()
    term = serializers.CharField()
    synonyms = serializers.ListField(child=serializers.CharField())
    parents = serializers.ListField(child=serializers.CharField())
    definition = serializers.CharField()


class TerminologyPreviewSerializer(Shape):
    kind = serializers.CharField()
    release = serializers.CharField(help_text="As the files name it, or empty.")
    concepts = serializers.IntegerField(
        allow_null=True, help_text="Active ones. Null if the files were not read to their end."
    )
    first = SampleConceptSerializer(many=True)
    headings = serializers.ListField(child=serializers.CharField(), help_text="Of a table.")
    columns = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()), help_text="Headings by role."
    )
    notes = serializers.ListField(child=serializers.CharField())
    fault = serializers.CharField(help_text="Why a load would refuse the files, or empty.")


class RemovalQuerySerializer(Shape):
    force = serializers.BooleanField(default=False, help_text="Even if labels are coded to it.")


class _View(UserView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in SAFE_METHODS:
            self.require_administrator()

    def named(self, shape: type[Shape]) -> dict[str, Any]:
        given = dict(validated(shape, self.request.data))
        given["name"] = services.checked_name(given["name"])
        if given.pop("replace", None) is False:
            services.check_name_is_free(given["name"])
        return given

    def uploaded(self, files: list[Any]) -> Upload:
        upload = uploads.create_upload(project=None, user=self.user)
        try:
            uploads.add_files(upload=upload, files=[(file.name, file) for file in files])
        except UserError:
            uploads.discard_upload(upload=upload)
            raise
        return upload


class TerminologiesView(_View):
    @extend_schema(operation_id="terminologies_list", responses=TerminologiesSerializer)
    def get(self, request: Request) -> Response:
        """This installation's terminologies."""
        loads = Job.objects.filter(kind=KIND).order_by("id")
        # Jobs first: a finished one is then never shown without what it loaded.
        jobs = list(dict.fromkeys([*loads.filter(state__in=ACTIVE), *loads.reverse()[:1]]))
        may_change = self.user.is_superuser
        shown = {"jobs": jobs if may_change else [], "may_change": may_change}
        return Response(
            TerminologiesSerializer(shown | {"results": Terminology.objects.all()}).data
        )


class FilesView(_View):
    parser_classes = [MultiPartParser]
    logs_writing = Action.CONFIGURED, "Began to load a terminology"

    @extend_schema(request=TerminologyFilesSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start the job that loads a terminology from its files, or from a zip of them."""
        given = self.named(TerminologyFilesSerializer)
        upload = self.uploaded(given.pop("files"))
        parameters = given | {"upload": str(upload.pk)}
        job = start_job(project=None, kind=KIND, parameters=parameters, user=self.user)
        return Response(JobSerializer(job).data, 202)


class PreviewView(_View):
    parser_classes = [MultiPartParser]
    logs_writing = None

    @extend_schema(request=ReadingSerializer, responses=TerminologyPreviewSerializer)
    def post(self, request: Request) -> Response:
        """Say what a load would make of the files, from up to three seconds of reading."""
        given = validated(ReadingSerializer, request.data)
        upload = self.uploaded(given["files"])
        try:
            preview = preview_files(sorted(upload.folder.iterdir()), given, _PREVIEW_SECONDS)
        finally:
            uploads.discard_upload(upload=upload)
        return Response(TerminologyPreviewSerializer(preview).data)


class ServersView(_View):
    logs_writing = Action.CONFIGURED, "Named a FHIR server as a terminology"

    @extend_schema(request=ServerSerializer, responses={201: TerminologySerializer})
    def post(self, request: Request) -> Response:
        """Use a value set on a FHIR terminology server. What is searched for then goes there."""
        terminology = services.connect_server(**self.named(ServerSerializer))
        return Response(TerminologySerializer(terminology).data, 201)


class CancelView(_View):
    logs_writing = Action.CONFIGURED, "Cancelled terminology load {load_id}"

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, load_id: int) -> Response:
        """Stop a load. The release in use stays."""
        cancel_job(job=get_object_or_404(Job, pk=load_id, kind=KIND))
        return Response(status=204)


class OneTerminologyView(_View):
    logs_writing = Action.CONFIGURED, "Removed terminology {terminology_id}"

    @extend_schema(parameters=[RemovalQuerySerializer], responses={204: None})
    def delete(self, request: Request, terminology_id: int) -> Response:
        """Remove a terminology. It answers 409 if a label is coded to it."""
        terminology = get_object_or_404(Terminology, pk=terminology_id)
        given = validated(RemovalQuerySerializer, request.query_params)
        services.remove_terminology(terminology=terminology, **given)
        return Response(status=204)
