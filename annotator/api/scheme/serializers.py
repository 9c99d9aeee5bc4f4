"""The shapes of a project's types in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotator.api.coding.bindings import BindingSerializer
from annotator.api.views import Shape
from annotator.corpus.models import AttributeType, EventType, Meaning, Project
from annotator.formats.redaction.patterns import PATTERNS
from annotator.projects.scheme import offered_attribute_types

TAKES = "Labels' names, or <ENTITY>, <EVENT> and <ANY>."


def names_field(help_text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text, **options)


class LabelSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    short_name = serializers.CharField(help_text="For its tags; empty if it has none.")
    colour = serializers.CharField(help_text="A CSS colour.")
    key = serializers.CharField(help_text="A digit or a capital letter; empty if it has none.")
    is_identifying = serializers.BooleanField(help_text="A redacted export replaces its mentions.")
    patterns = serializers.ListField(
        child=serializers.ChoiceField(PATTERNS), help_text="That suggest its mentions."
    )
    bindings = BindingSerializer(many=True, help_text="The terminologies that it is coded to.")


class OptionSerializer(Shape):
    value = serializers.CharField(help_text="Blank for a flag's one option.")
    key = serializers.CharField(help_text="A letter that is pressed with Shift, or blank.")
    meaning = serializers.ChoiceField(Meaning.choices, allow_blank=True)


class AttributeSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    applies_to = names_field(TAKES)
    values = names_field("None for one that is only on or off.")
    options = OptionSerializer(many=True, help_text="One for each value.")
    default = serializers.CharField(allow_null=True, help_text="Blank for a flag that is on.")
    is_required = serializers.BooleanField()

    def to_representation(self, instance: AttributeType) -> dict[str, Any]:
        blank = {"key": "", "meaning": ""}
        options = [blank | instance.options.get(x, {}) | {"value": x} for x in instance.values]
        values = list(filter(None, instance.values))
        return super().to_representation(vars(instance) | {"values": values, "options": options})


class RelationTypeSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    sources = names_field(TAKES)
    targets = names_field(TAKES)
    target_fields = names_field("The document fields that it may point at.")
    is_equivalence = serializers.BooleanField(help_text="It joins a group, with no direction.")
    is_required = serializers.BooleanField(help_text="Each mention that may be its source has one.")


class EventRoleSerializer(Shape):
    name = serializers.CharField()
    takes = names_field(TAKES)
    is_required = serializers.BooleanField()
    is_repeated = serializers.BooleanField()


class EventTypeSerializer(Shape):
    label = serializers.CharField(source="label.name", help_text="Of its triggers.")  # type: ignore[assignment]
    roles = EventRoleSerializer(many=True)


class FieldTypeSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    values = names_field("None for free text.")
    is_required = serializers.BooleanField()
    column = serializers.CharField(help_text="The column of metadata that fills it, or blank.")


class SchemeSerializer(Shape):
    labels = LabelSerializer(many=True)
    attributes = serializers.SerializerMethodField()
    relations = RelationTypeSerializer(source="relation_types", many=True)
    events = serializers.SerializerMethodField()
    document_fields = FieldTypeSerializer(source="field_types", many=True)

    @extend_schema_field(AttributeSerializer(many=True))
    def get_attributes(self, project: Project) -> Any:
        return AttributeSerializer(offered_attribute_types(project), many=True).data

    @extend_schema_field(EventTypeSerializer(many=True))
    def get_events(self, project: Project) -> Any:
        types = EventType.objects.filter(label__project=project).select_related("label")
        return EventTypeSerializer(types.order_by("label"), many=True).data


class UsageSerializer(Shape):
    annotations = serializers.IntegerField(help_text="In everyone's work.")
    documents = serializers.IntegerField()
    conflicts = serializers.IntegerField(
        help_text="The mentions, or for a field the documents, that a merge would give two values."
    )
    reopened = serializers.IntegerField(
        help_text="The accepted documents that deleting a label would leave with no mention."
    )
    details = serializers.IntegerField(
        help_text="The details that deleting a label would take too: those of its mentions, and "
        "the links and arguments that point at them."
    )
