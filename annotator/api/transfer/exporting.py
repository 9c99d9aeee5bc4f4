"""Downloading a project."""

import re
from dataclasses import fields
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role, User
from annotator.annotations.authors import LoadedReader, loaded_readers
from annotator.annotations.models import AnnotationSet
from annotator.api.search.serializers import InContextSerializer
from annotator.api.views import ProjectView, Shape, download, id_field, validated
from annotator.audit.models import Action
from annotator.database.snapshot import snapshot
from annotator.formats.export_files import FORMAT_NAMES, FORMATS
from annotator.formats.export_writing import as_download
from annotator.formats.redaction.dates import ORDERS
from annotator.formats.redaction.replacing import Redaction
from annotator.learning.services import ask_for_all_suggestions
from annotator.learning.suggestions.waiting_for_all import wait_for_all_suggestions
from annotator.transfer.exporting import SELECTIONS, Export
from annotator.transfer.redacting import chosen_redaction

_LISTED = 500


class RedactionSerializer(Shape):
    shift_dates = serializers.BooleanField(required=False, help_text="In place of placeholders.")
    date_order = serializers.ChoiceField(
        ORDERS, required=False, help_text="Of 03/04/2021, where its document doesn't show it."
    )
    keep_notes = serializers.BooleanField(required=False)
    keep_metadata = serializers.BooleanField(required=False)


class ExportQuerySerializer(RedactionSerializer):
    format = serializers.ChoiceField(FORMAT_NAMES, default="brat")
    selection = serializers.ChoiceField(SELECTIONS, default="accepted")
    annotator = id_field(required=False, help_text="This person's own work, not the reference.")
    reader = serializers.CharField(required=False, help_text="…or this loaded reader's, by name.")
    redacted = serializers.BooleanField(required=False, help_text="Without the marked identifiers.")
    anyway = serializers.BooleanField(
        required=False,
        help_text="Otherwise a redacted export answers 409 while there are leftovers, and one of "
        "suggestions waits for the current model to read all open documents.",
    )


class LeftoverExampleSerializer(InContextSerializer):
    document = serializers.IntegerField(
        allow_null=True, help_text="Null for a value of the scheme."
    )
    start = serializers.IntegerField(
        required=False, help_text="Unless it is in a note or the like."
    )
    end = serializers.IntegerField(required=False)


class LeftoverSerializer(Shape):
    words = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    is_marked_elsewhere = serializers.BooleanField(help_text="Or else it only fits a pattern.")
    places = serializers.IntegerField()
    example = LeftoverExampleSerializer()


class LeftoversSerializer(Shape):
    count = serializers.IntegerField()
    results = LeftoverSerializer(many=True, help_text=f"The first {_LISTED}.")
    without_marks = serializers.IntegerField(help_text="Documents in which nothing is replaced.")


def _redaction_in(query: dict[str, Any]) -> Redaction:
    return Redaction(**{x.name: query.pop(x.name) for x in fields(Redaction) if x.name in query})


class ExportView(ProjectView):
    @extend_schema(
        parameters=[ExportQuerySerializer],
        responses={(200, x.content_type): OpenApiTypes.BINARY for x in FORMATS.values()},
    )
    def get(self, request: Request, **_: Any) -> StreamingHttpResponse:
        """The project's work in one of the formats. Annotators get only their own."""
        query = dict(validated(ExportQuerySerializer, request.query_params))
        if (wanted := query.pop("annotator", None)) != self.user.pk:
            self.require(Role.REVIEWER)
        worked = AnnotationSet.objects.filter(
            document__project=self.project, annotator=OuterRef("pk")
        )
        known = User.objects.filter(
            Exists(worked) | Q(pk__in=self.project.memberships.values("user"))
        )
        person: User | LoadedReader | None = get_object_or_404(known, pk=wanted) if wanted else None
        if reader := query.pop("reader", ""):
            self.require(Role.REVIEWER)
            person = next((x for x in loaded_readers(self.project) if x.name == reader), None)
            if person is None:
                raise NotFound("The project has no loaded reader of that name.")
        redaction = chosen_redaction(_redaction_in(query), is_wanted=query.pop("redacted", False))
        export = Export(project=self.project, person=person, redaction=redaction, **query)
        if export.selection == "suggestions" and not export.anyway:
            wait_for_all_suggestions(self.project)
        export.note(self.user)
        content, suffix, content_type = as_download(export.files, export.format)
        name = re.sub(r"[^\w-]+", "-", f"{self.project.name} {person or ''}").strip("-") or "export"
        return download(content, ("redacted" if redaction else name) + suffix, content_type)


class PreparationView(ProjectView):
    writers = Role.REVIEWER
    logs_writing = Action.CONFIGURED, "Asked for pre-annotation, for an export"

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Have the current version read all open documents, so that an export need not wait."""
        ask_for_all_suggestions(project=self.project)
        return Response(status=204)


class LeftoversView(ProjectView):
    readers = Role.REVIEWER
    logs_reading = Action.VIEWED, "The identifiers that stand unmarked"

    @extend_schema(parameters=[RedactionSerializer], responses=LeftoversSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """What a redacted export would still hold of words that are marked elsewhere."""
        redaction = _redaction_in(dict(validated(RedactionSerializer, request.query_params)))
        with snapshot():
            redactor = Export(project=self.project, redaction=redaction).redactor()
            found = redactor.leftovers()
            names = [x.example["name"] for x in found[:_LISTED]]
            ids = dict(self.project.documents.filter(name__in=names).values_list("name", "id"))
        for one in found[:_LISTED]:
            one.example["document"] = ids.get(str(one.example["name"]))
        shown = {"count": len(found), "results": found[:_LISTED]}
        return Response(LeftoversSerializer(shown | {"without_marks": redactor.without_marks}).data)
