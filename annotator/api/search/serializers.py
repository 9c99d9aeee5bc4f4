"""The shapes of matches, labellings and flags in the API."""

from rest_framework import serializers

from annotator.api.projects.documents import DocumentFiltersSerializer
from annotator.api.views import Shape
from annotator.corpus.models import Status
from annotator.search.phrases import PAGE
from annotator.search.wording import KINDS


class PhraseSerializer(Shape):
    phrase = serializers.CharField(max_length=200)
    label = serializers.IntegerField(help_text="A label's id.")  # type: ignore[assignment]


class WordingSerializer(Shape):
    kind = serializers.ChoiceField(
        KINDS,
        required=False,
        help_text="`phrase` is whole words by default. A `list` has a term a line.",
    )


class MatchQuerySerializer(PhraseSerializer, WordingSerializer):
    phrase = serializers.CharField(trim_whitespace=False)
    since = serializers.RegexField(
        r"^[0-9]{1,9}-[0-9]{1,9}$", default="0-0", help_text="The last page's `next`."
    )


class MatchSearchSerializer(MatchQuerySerializer):
    documents = DocumentFiltersSerializer(required=False)


class PlaceSerializer(Shape):
    document = serializers.IntegerField(min_value=0, max_value=2**62)
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class InContextSerializer(Shape):
    document = serializers.IntegerField()
    name = serializers.CharField(help_text="The document's.")
    before = serializers.CharField()
    words = serializers.CharField()
    after = serializers.CharField()


class MatchSerializer(InContextSerializer, PlaceSerializer):
    status = serializers.ChoiceField(Status.choices, help_text="Of the document.")
    state = serializers.ChoiceField(
        ["free", "labelled", "overlaps", "rejected", "blocked"],
        help_text="Whether it has the label, overlaps a mention that has, or was rejected with it.",
    )
    obstacle = serializers.CharField(help_text="Why it is blocked, and can't be labelled now.")


class MatchPageSerializer(Shape):
    results = MatchSerializer(many=True)
    next = serializers.CharField(allow_null=True, help_text="Null on the last page.")


class PlacesSerializer(PhraseSerializer):
    id = serializers.UUIDField(help_text="Your own, for the labelling.")
    places = serializers.ListField(child=PlaceSerializer(), max_length=PAGE)


class MadeSerializer(Shape):
    mentions = serializers.IntegerField(help_text="That the labelling has made in all.")
    skipped = serializers.IntegerField(help_text="Places that it could not label. See its report.")


class FlagSerializer(InContextSerializer):
    mention = serializers.CharField(help_text="Its id.")
    label = serializers.CharField()  # type: ignore[assignment]
    question = serializers.CharField()
    reading_of = serializers.CharField(help_text="The colleague, if it is only in their reading.")


class FlagPageSerializer(Shape):
    count = serializers.IntegerField()
    results = FlagSerializer(many=True)
