"""A project's labels and attributes."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.coding.bindings import BindingSerializer
from annotator.api.scheme.serializers import AttributeSerializer
from annotator.api.views import ProjectView, Shape, validated
from annotator.audit.models import Action
from annotator.formats.records import COLOUR
from annotator.projects.labels import add_labels, change_label
from annotator.projects.scheme import offered_attribute_types
from annotator.transfer.label_changes import add_attribute
from annotator.transfer.label_merging import merge_labels


class LabelSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    short_name = serializers.CharField(help_text="For its tags; empty if it has none.")
    colour = serializers.CharField(help_text="A CSS colour.")
    key = serializers.CharField(help_text="A digit or a capital letter; empty if it has none.")
    bindings = BindingSerializer(many=True, help_text="The terminologies that it is coded to.")


class NewLabelsSerializer(Shape):
    labels = serializers.ListField(child=serializers.CharField(), required=False)


class LabelChangeSerializer(Shape):
    name = serializers.CharField(required=False)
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


class MergeSerializer(Shape):
    into = serializers.IntegerField(help_text="The id of the label that stays.")


class NewAttributeSerializer(Shape):
    name = serializers.CharField()
    values = serializers.ListField(
        child=serializers.CharField(), help_text="None for one that is only on or off."
    )


class _AnswersWithLabels(ProjectView):
    def labels(self) -> Response:
        return Response(LabelSerializer(self.project.labels.all(), many=True).data)


class LabelsView(_AnswersWithLabels):
    logs_writing = Action.CONFIGURED, "Added labels"

    @extend_schema(request=NewLabelsSerializer, responses=LabelSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Add the labels that are new, and answer with all. Blanks become underscores."""
        names = validated(NewLabelsSerializer, request.data).get("labels", ())
        add_labels(project=self.project, names=names)
        return self.labels()


class OneLabelView(_AnswersWithLabels):
    logs_writing = Action.CONFIGURED, "Changed the name, colour or key of label {label_id}"

    @extend_schema(request=LabelChangeSerializer, responses=LabelSerializer(many=True))
    def patch(self, request: Request, label_id: int, **_: Any) -> Response:
        """Change a label's name, colour or key. Its former name still stands for it."""
        label = get_object_or_404(self.project.labels, pk=label_id)
        change_label(label=label, **validated(LabelChangeSerializer, request.data))
        return self.labels()


class MergeView(_AnswersWithLabels):
    logs_writing = Action.CONFIGURED, "Merged label {label_id} into another"

    @extend_schema(request=MergeSerializer, responses=LabelSerializer(many=True))
    def post(self, request: Request, label_id: int, **_: Any) -> Response:
        """Give all of a label's mentions another label, and remove it. This can't be undone."""
        label = get_object_or_404(self.project.labels, pk=label_id)
        wanted = validated(MergeSerializer, request.data)["into"]
        into = get_object_or_404(self.project.labels, pk=wanted)
        merge_labels(label=label, into=into, user=self.user)
        return self.labels()


class AttributesView(ProjectView):
    logs_writing = Action.CONFIGURED, "Added an attribute"

    @extend_schema(request=NewAttributeSerializer, responses=AttributeSerializer(many=True))
    def post(self, request: Request, **_: Any) -> Response:
        """Add an attribute that any mention may have, and answer with all."""
        add_attribute(project=self.project, **validated(NewAttributeSerializer, request.data))
        return Response(AttributeSerializer(offered_attribute_types(self.project), many=True).data)
