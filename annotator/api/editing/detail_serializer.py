"""The shape of a detail in the API."""

import re
from typing import Any

from rest_framework import serializers

from annotator.annotations.models import DetailKind
from annotator.api.views import Shape
from annotator.formats import limits
from annotator.formats.records import is_code
from ml.mentions import LINE_ENDS

_POINTING = (DetailKind.RELATION, DetailKind.ARGUMENT)
_OF_AN_EVENT = (DetailKind.EVENT, DetailKind.ARGUMENT)
_NAMELESS = (DetailKind.QUESTION, DetailKind.EVENT)
_VALUELESS = (*_POINTING, DetailKind.EVENT, DetailKind.EQUIVALENCE)
_OPTIONAL = ("event", "other_event", "group")


def _word(help_text: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(
        max_length=limits.LABEL_CHARACTERS, allow_blank=True, help_text=help_text, **options
    )


class DetailSerializer(Shape):
    kind = serializers.ChoiceField(DetailKind.choices)
    mention = _word("Its id. A field has none.", default="")
    name = serializers.CharField(
        allow_blank=True,
        help_text="Of its type, or an argument's role. A note's is AnnotatorNotes; a question and "
        "an event have none; a code's is TERMINOLOGY:CODE, and its value is the term.",
        default="",
    )
    other = _word("The id of the mention that a relation or an argument points at.", default="")
    value = serializers.CharField(
        max_length=limits.NOTE_CHARACTERS,
        allow_blank=True,
        allow_null=True,
        help_text="Of an attribute or a field, or a text. A field_link's is the field's name. "
        "Blank for the other kinds, and for an attribute that is only on. Null removes it.",
    )
    release = serializers.CharField(
        max_length=100,
        allow_blank=True,
        required=False,
        help_text="Of a code's terminology. An edit may name one that this work had it from.",
    )
    event = _word(
        "The id of an event, or of an argument's. Other kinds have one only if they are about a "
        "second or later event of their mention.",
        required=False,
    )
    other_event = _word("If it points at a second or later event of `other`.", required=False)
    group = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=2**31 - 1,
        help_text="The number that the members of one equivalence share.",
    )

    def to_representation(self, instance: Any) -> dict[str, Any]:
        said = super().to_representation(instance)
        return {name: x for name, x in said.items() if x or name not in _OPTIONAL}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        kind, name, value = attrs["kind"], attrs["name"], attrs["value"]
        if kind == DetailKind.NOTE:
            name = name or "AnnotatorNotes"
        if fault := _fault_of({**attrs, "name": name}):
            raise serializers.ValidationError(fault)
        if value is not None:
            value = "" if kind in _VALUELESS else re.sub(f"[\t{LINE_ENDS}]+", " ", value)
        return {**attrs, "name": name, "value": value}


def _fault_of(detail: dict[str, Any]) -> str:
    kind, name, event = detail["kind"], detail["name"], detail.get("event")
    rules = {
        "A question and an event have no name, and every other detail has one.": (
            (kind in _NAMELESS) != bool(name)
        ),
        f"Only a code's name has over {limits.LABEL_CHARACTERS} characters.": (
            kind == DetailKind.CODE or len(name) <= limits.LABEL_CHARACTERS
        ),
        "A note's name is one word.": kind != DetailKind.NOTE or name.split() == [name],
        "A code's name is TERMINOLOGY:CODE.": kind != DetailKind.CODE or is_code(name),
        "A field has no mention, and every other detail has one.": (
            (kind == DetailKind.FIELD) != bool(detail["mention"])
        ),
        "A relation and an argument have an other, and no other detail has.": (
            (kind in _POINTING) == bool(detail["other"])
        ),
        "An event and an argument need an `event`.": event or kind not in _OF_AN_EVENT,
        "This kind of detail can't name that event.": not (
            (detail.get("other_event") and not detail["other"])
            or (event and kind in (DetailKind.QUESTION, DetailKind.FIELD))
        ),
        "An equivalence has a group from 1 on, and no other detail has one.": (
            (kind == DetailKind.EQUIVALENCE) == bool(detail.get("group"))
        ),
    }
    return next((rule for rule, holds in rules.items() if not holds), "")
