"""A project's labels."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.scheme.serializers import (
    LabelSerializer,
    UsageSerializer,
)
from annotator.api.scheme.views import MergeSerializer, SchemeView
from annotator.api.views import Shape, validated
from annotator.formats.records import COLOUR
from annotator.formats.redaction.patterns import PATTERNS
from annotator.projects.labels import add_identifying_labels, add_labels, change_label
from annotator.scheme.changing import note
from annotator.scheme.label_deleting import delete_label, label_usage
from annotator.scheme.label_merging import merge_labels


class NewLabelsSerializer(Shape):
    labels = serializers.ListField(child=serializers.CharField(), required=False)


class AddedLabelsSerializer(NewLabelsSerializer):
    identifying = serializers.BooleanField(
        required=False, help_text="Also add the usual identifying labels, with their patterns."
    )


class LabelChangeSerializer(Shape):
    is_identifying = serializers.BooleanField(required=False)
    patterns = serializers.ListField(child=serializers.ChoiceField(PATTERNS), required=False)
    name = serializers.CharField(required=False)
    short_name = serializers.CharField(required=False, allow_blank=True)
    colour = serializers.RegexField(
        f"^(?:{COLOUR})$",
        required=False,
        error_messages={"invalid": "A colour is a name, or a number such as #8ec5ff."},
    )
    key = serializers.RegexField(
        "^[A-Za-z0-9]$",
        required=False,
        allow_blank=True,
        error_messages={"invalid": "A label's key is a digit or a letter from A to Z."},
    )


class _AnswersWithLabels(SchemeView):
    def labels(self) -> Response:
        return Response(LabelSerializer(self.project.labels.all(), many=True).data)


class LabelsView(_AnswersWithLabels):
    @extend_schema(request=AddedLabelsSerializer, responses=LabelSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Add the labels that are new, and answer with all. Underscores may stand for blanks."""
        given = validated(AddedLabelsSerializer, request.data)
        add_labels(project=self.project, names=given.get("labels", ()))
        if given.get("identifying"):
            add_identifying_labels(self.project)
        note(self.project, self.user, "Added labels")
        return self.labels()


class OneLabelView(_AnswersWithLabels):
    @extend_schema(request=LabelChangeSerializer, responses=LabelSerializer(many=True))
    def patch(self, request: Request, label_id: int, **_: Any) -> Response:
        """Change a label's name, short name, colour, key or patterns. Former names still count."""
        old = (label := self.label(label_id)).name
        change_label(label=label, **validated(LabelChangeSerializer, request.data))
        renamed = f"Renamed the label “{old}” to “{label.name}”"
        note(
            self.project, self.user, f"Changed the label “{old}”" if old == label.name else renamed
        )
        return self.labels()

    @extend_schema(responses={200: LabelSerializer(many=True)})
    def delete(self, request: Request, label_id: int, **_: Any) -> Response:
        """Delete a label with its mentions. Accepted work that is left with none is reopened."""
        delete_label(label=self.label(label_id), user=self.user)
        return self.labels()


class MergeView(_AnswersWithLabels):
    @extend_schema(request=MergeSerializer, responses=LabelSerializer(many=True))
    def post(self, request: Request, label_id: int, **_: Any) -> Response:
        """Give all of a label's mentions another label, and remove it. This can't be undone."""
        label = self.label(label_id)
        into = self.label(validated(MergeSerializer, request.data)["into"])
        merge_labels(label=label, into=into, user=self.user)
        return self.labels()


class UsageView(SchemeView):
    @extend_schema(responses=UsageSerializer)
    def get(self, request: Request, label_id: int, **_: Any) -> Response:
        """Count what merging or deleting a label would touch."""
        return Response(label_usage(self.label(label_id))._asdict())
