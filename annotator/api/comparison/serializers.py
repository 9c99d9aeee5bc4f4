"""The shapes of a comparison in the API."""

from rest_framework import serializers

from annotator.api.jobs import JobSerializer
from annotator.api.search.serializers import InContextSerializer, PlaceSerializer
from annotator.api.views import PageQuerySerializer, Shape
from annotator.comparison.reports import FILES
from ml.presets import PRESETS
from ml.systems import SYSTEMS


class NewComparisonSerializer(Shape):
    systems = serializers.ListField(
        child=serializers.ChoiceField(list(SYSTEMS)),
        help_text="With none, only the corpus is described.",
    )
    preset = serializers.ChoiceField(
        list(PRESETS), required=False, help_text="Default: the project's."
    )
    folds = serializers.IntegerField(required=False, help_text="Default: score on the holdout.")
    labels = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Default: all."
    )


class CellSerializer(Shape):
    text = serializers.CharField()
    has_examples = serializers.BooleanField()


class TableRowSerializer(Shape):
    title = serializers.CharField()
    cells = CellSerializer(many=True)


class TableSerializer(Shape):
    title = serializers.CharField()
    note = serializers.CharField()
    scoring = serializers.CharField(help_text="`strict` or `relaxed`, if it comes in both.")
    plot = serializers.CharField(help_text="A data: address, or nothing.")
    columns = serializers.ListField(child=serializers.CharField())
    rows = TableRowSerializer(many=True)


class FinishedComparisonSerializer(Shape):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    summary = serializers.CharField()
    tables = TableSerializer(many=True)


class ComparisonSerializer(Shape):
    job = JobSerializer(allow_null=True, help_text="The last one.")
    finished = FinishedComparisonSerializer(allow_null=True, help_text="The last that did finish.")


class CellQuerySerializer(PageQuerySerializer):
    table = serializers.IntegerField(min_value=0, max_value=10_000, help_text="These count from 0.")
    row = serializers.IntegerField(min_value=0, max_value=10_000)
    column = serializers.IntegerField(min_value=0, max_value=10_000)


class CaseSerializer(InContextSerializer, PlaceSerializer):
    label = serializers.CharField()  # type: ignore[assignment]
    mention = serializers.CharField(help_text="Its words, without its gaps.")
    pieces = serializers.ListField(
        child=serializers.CharField(), help_text="Its components and gaps, by turns."
    )
    is_gold = serializers.BooleanField()
    verdicts = serializers.DictField(
        child=serializers.CharField(),
        help_text="By system. Gold is `right`, `near` or `missed`; any other `off` or `wrong`.",
    )


class CasePageSerializer(Shape):
    count = serializers.IntegerField()
    gold = serializers.IntegerField(help_text="Of those. The others only a system has marked.")
    results = CaseSerializer(many=True)


class ComparisonFileSerializer(Shape):
    format = serializers.ChoiceField(list(FILES))
