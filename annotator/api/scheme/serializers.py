"""The shapes of a project's types in the API."""

from typing import Any

from rest_framework import serializers

from annotator.api.views import Shape
from annotator.corpus.models import AttributeType, Meaning

_TAKES = "Labels' names, or <ENTITY>, <EVENT> and <ANY>."


def _names(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text)


class OptionSerializer(Shape):
    value = serializers.CharField(help_text="Blank for a flag's one option.")  # type: ignore[assignment]
    key = serializers.CharField(help_text="A letter that is pressed with Shift, or blank.")
    meaning = serializers.ChoiceField(Meaning.choices, allow_blank=True)


class AttributeSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    applies_to = _names(_TAKES)
    values = _names("None for one that is only on or off.")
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
    sources = _names(_TAKES)
    targets = _names(_TAKES)
    target_fields = _names("The document fields that it may point at.")
    is_equivalence = serializers.BooleanField(help_text="It joins a group, with no direction.")
    is_required = serializers.BooleanField(help_text="Each mention that may be its source has one.")


class EventRoleSerializer(Shape):
    name = serializers.CharField()
    takes = _names(_TAKES)
    is_required = serializers.BooleanField()
    is_repeated = serializers.BooleanField()


class EventTypeSerializer(Shape):
    label = serializers.CharField(source="label.name", help_text="Of its triggers.")  # type: ignore[assignment]
    roles = EventRoleSerializer(many=True)


class FieldTypeSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    values = _names("None for free text.")
    is_required = serializers.BooleanField()
    column = serializers.CharField(help_text="The column of metadata that fills it, or blank.")
