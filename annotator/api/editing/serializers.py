"""The shapes of a document and of an edit in the API."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from annotator.annotations.models import Verdict
from annotator.api.editing.detail_serializer import DetailSerializer
from annotator.api.views import PageQuerySerializer, Shape
from annotator.corpus.models import DocumentState, Split, Status
from annotator.formats import limits
from annotator.learning.suggestions.details import STATES

SUGGESTED_KINDS = ("attribute", "relation", "argument", "field_link", "code")
_PAIR = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}


@extend_schema_field({"type": "array", "items": _PAIR})
class FragmentsField(serializers.ListField):
    def __init__(self, least: int = 1) -> None:
        pair = serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2)
        super().__init__(child=pair, min_length=least, max_length=limits.FRAGMENTS_PER_MENTION)


class SpanSerializer(Shape):
    label = serializers.CharField()  # type: ignore[assignment]
    fragments = FragmentsField()


class MentionSerializer(SpanSerializer):
    id = serializers.CharField(help_text="brat's id, such as T1.")
    flag = serializers.CharField(
        allow_blank=True, default="", help_text="Why its offsets need a look."
    )


class SuggestedCodeSerializer(Shape):
    name = serializers.CharField(help_text="TERMINOLOGY:CODE")
    term = serializers.CharField()
    release = serializers.CharField()


class SuggestionSerializer(SpanSerializer):
    codes = SuggestedCodeSerializer(many=True, help_text="Unconfirmed until it is accepted.")
    confidence = serializers.FloatField(help_text="The chance that it is exactly right.")
    alternatives = serializers.ListField(
        child=SpanSerializer(many=True),
        help_text="Up to three other readings of its words, the likeliest first. Each is a set of "
        "mentions, and may be a whole coordination.",
    )


class SuggestedDetailSerializer(Shape):
    kind = serializers.ChoiceField(SUGGESTED_KINDS)
    name = serializers.CharField(help_text="As a detail's, and so is its value.")
    value = serializers.CharField()
    release = serializers.CharField(help_text="Of a code's terminology.")
    mention = SpanSerializer(help_text="An annotation or a suggestion.")
    target = SpanSerializer(allow_null=True, help_text="Of a relation or an argument.")
    confidence = serializers.FloatField(
        allow_null=True, help_text="That it is right, if its mentions are. A code has none."
    )


class SuggestedDetailsSerializer(Shape):
    suggested_details = SuggestedDetailSerializer(
        many=True, help_text="A link that you took is listed while others of its type are open."
    )
    details_state = serializers.ChoiceField(
        STATES, help_text="Unless it is `ready`, the model can't yet follow new mentions."
    )


class RejectionSerializer(Shape):
    kind = serializers.ChoiceField(SUGGESTED_KINDS)
    name = serializers.CharField(max_length=limits.NOTE_CHARACTERS)  # a code may be an expression
    value = serializers.CharField(
        max_length=limits.NOTE_CHARACTERS,
        allow_blank=True,
        help_text="Of an attribute or a field_link.",
    )
    fragments = FragmentsField()
    target = FragmentsField(least=0)


class ReferenceSerializer(Shape):
    mention = serializers.CharField()
    name = serializers.CharField()
    value = serializers.CharField()


class DecisionSerializer(SpanSerializer):
    verdict = serializers.ChoiceField(Verdict.choices)
    in_bulk = serializers.BooleanField()


class UnfinishedSerializer(Shape):
    work = serializers.CharField(help_text="Ask for the document with this, to see it.")
    annotator = serializers.CharField()
    is_loaded = serializers.BooleanField(help_text="It came from a file, under that name.")


class DocumentSerializer(SuggestedDetailsSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    text = serializers.CharField()
    caution = serializers.CharField(help_text="What the text lost when its file was read.")
    state = serializers.ChoiceField(DocumentState.choices)
    split = serializers.ChoiceField(Split.choices)
    metadata = serializers.DictField(child=serializers.CharField())
    status = serializers.ChoiceField(Status.choices, help_text="Of your work.")
    skip_reason = serializers.CharField()
    revision = serializers.IntegerField()
    is_reference = serializers.BooleanField(help_text="Your work is what trains and is exported.")
    work = serializers.CharField(help_text="Names this set. Send it with edits.")
    whose = serializers.ChoiceField(
        ["own", "twice", "copy", "colleague", "reviewed", "abandoned"],
        help_text="Your own work: as the reference, as one of two, or beside a colleague's. For a "
        "reviewer also a colleague's finished work, which an edit copies, that copy, or what "
        "someone who has left did not finish, which can't be edited.",
    )
    unfinished = UnfinishedSerializer(
        many=True, help_text="For a reviewer, of those who have left."
    )
    annotator = serializers.CharField(help_text="Who edited it last, if not you.")
    held_by = serializers.ListField(
        child=serializers.CharField(), help_text="Others who have it open, or are assigned it."
    )
    is_disputed = serializers.BooleanField(help_text="It waits to be adjudicated.")
    next_number = serializers.IntegerField(help_text="A new mention's id is T and this number.")
    mentions = MentionSerializer(many=True)
    details = DetailSerializer(many=True, help_text="Some may be of mentions that are removed.")
    references = ReferenceSerializer(many=True, help_text="Normalisations that are no codes.")
    filled_fields = serializers.DictField(
        child=serializers.CharField(),
        help_text="From metadata, for fields with no detail.",
    )
    guideline_version = serializers.IntegerField(help_text="When it was last accepted, or 0.")
    decisions = DecisionSerializer(many=True)
    rejected_details = RejectionSerializer(many=True)
    suggestions = SuggestionSerializer(many=True, help_text="Those that you have not decided.")
    suggestions_state = serializers.ChoiceField(
        ["ready", "no_model", "coming", "waiting_for_worker", "stopped", "failed", "blind"],
        help_text="Of the model's. `failed` is a document that it could not read, and passed over. "
        "`blind` is a holdout document that is shown without any.",
    )
    reason = serializers.CharField(help_text="Why the queue chose it for you, if it did.")


class AddSerializer(MentionSerializer):
    kind = serializers.CharField()


class ChangeSerializer(MentionSerializer):
    kind = serializers.CharField()


class RemoveSerializer(Shape):
    kind = serializers.CharField()
    id = serializers.CharField()


class DecideSerializer(SpanSerializer):
    kind = serializers.CharField()
    verdict = serializers.ChoiceField(Verdict.choices, allow_null=True, help_text="Null undoes it.")
    in_bulk = serializers.BooleanField(required=False)
    was_suggested = serializers.BooleanField(
        required=False, help_text="False for an annotation of your own, changed or removed."
    )


class RejectDetailSerializer(Shape):
    kind = serializers.CharField()
    about = RejectionSerializer()
    is_rejected = serializers.BooleanField(help_text="False undoes it.")
    was_suggested = serializers.BooleanField(
        required=False, help_text="False for a detail of your own that you removed."
    )


class SetStatusSerializer(Shape):
    kind = serializers.CharField()
    status = serializers.ChoiceField(Status.choices)
    reason = serializers.CharField(
        required=False, allow_blank=True, max_length=500, help_text="For skipping."
    )


class SetDetailSerializer(Shape):
    kind = serializers.CharField()
    detail = DetailSerializer()


_OPERATIONS: dict[str, Any] = {
    "add": AddSerializer,
    "change": ChangeSerializer,
    "remove": RemoveSerializer,
    "decide": DecideSerializer,
    "reject_detail": RejectDetailSerializer,
    "set_detail": SetDetailSerializer,
    "set_status": SetStatusSerializer,
}


@extend_schema_field(PolymorphicProxySerializer("Operation", _OPERATIONS, "kind"))
class OperationField(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        kind = data.get("kind") if isinstance(data, dict) else None
        if not isinstance(kind, str) or kind not in _OPERATIONS:
            raise serializers.ValidationError(f"The kind is one of {', '.join(_OPERATIONS)}.")
        return dict(_OPERATIONS[kind]().run_validation(data))


class WorkSerializer(Shape):
    work = serializers.CharField(
        source="wanted",
        required=False,
        help_text="As the document gave it. In a team, it keeps you with the same person's work.",
    )


class OpeningSerializer(WorkSerializer):
    ahead = serializers.BooleanField(
        default=False, help_text="For the audit log: it is not shown yet."
    )


class PageMentionsSerializer(WorkSerializer):
    mentions = serializers.ListField(
        child=SpanSerializer(),
        max_length=2 * limits.MENTIONS_PER_DOCUMENT,
        help_text="All that are on the page, saved or not.",
    )


class HistoryQuerySerializer(WorkSerializer, PageQuerySerializer):
    pass


class EditSerializer(WorkSerializer):
    id = serializers.UUIDField(help_text="Your own. Sent again, the edit still applies once.")
    revision = serializers.IntegerField(help_text="That it was made on. A stale one answers 409.")
    operations = serializers.ListField(child=OperationField())
    seconds = serializers.IntegerField(
        required=False, min_value=0, max_value=86_400, help_text="Spent since your last edit."
    )
    keeps_codes = serializers.BooleanField(
        required=False,
        help_text="For an edit that may have waited. A new code outside its label's branch is then "
        "kept, with a question, and a NO_CONCEPT beside a code is left out. Neither is refused.",
    )


class RevisionSerializer(Shape):
    revision = serializers.IntegerField()


class StepSerializer(Shape):
    revision = serializers.IntegerField()
    at = serializers.DateTimeField()
    username = serializers.CharField(help_text="Empty for what the work began with.")
    changes = serializers.ListField(child=serializers.CharField())
    mentions = serializers.IntegerField(help_text="That it left.")


class HistorySerializer(Shape):
    revision = serializers.IntegerField(help_text="The present one.")
    count = serializers.IntegerField()
    results = StepSerializer(many=True)


class RestoreSerializer(WorkSerializer):
    id = serializers.UUIDField(help_text="As of an edit.")
    revision = serializers.IntegerField(help_text="The present one.")
    to = serializers.IntegerField()
