"""The shapes of a question and of its table in the API."""

from rest_framework import serializers

from annotator.api.jobs import JobSerializer
from annotator.api.projects.documents import DocumentFiltersSerializer
from annotator.api.search.serializers import InContextSerializer
from annotator.api.views import PageQuerySerializer, Shape, id_field
from annotator.corpus.models import Meaning
from annotator.results.files import MEASURES
from annotator.results.question import KINDS

FILE_FORMATS = ("xlsx", "csv")


class AxisSerializer(Shape):
    kind = serializers.ChoiceField(KINDS)
    name = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Of the terminology, attribute, field or column of metadata.",
    )
    level = serializers.RegexField(
        r"^(PT|HLT|HLGT|SOC|[0-9]{1,2})$",
        required=False,
        allow_blank=True,
        help_text="One of MedDRA's, or a number of steps below `top`. Blank is as coded.",
    )
    top = serializers.CharField(required=False, allow_blank=True, help_text="A code.")
    relation = serializers.CharField(
        required=False, help_text="It is about the other end of the links of this type."
    )
    role = serializers.CharField(
        required=False, help_text="It is about the arguments in this role of the mention's events."
    )
    linked_label = id_field(required=False, help_text="Only other ends with this label count.")


class ResultsQuestionSerializer(Shape):
    label = id_field(required=False)  # type: ignore[assignment]
    rows = AxisSerializer()
    columns = AxisSerializer(required=False)
    left_out = serializers.ListField(
        child=serializers.ChoiceField(Meaning.choices),
        required=False,
        help_text="By default negated, hypothetical and someone_elses.",
    )
    with_suggestions = serializers.BooleanField(required=False)
    documents = DocumentFiltersSerializer(required=False)
    measure = serializers.ChoiceField(
        MEASURES, required=False, help_text="What orders the table, and what a CSV holds."
    )


class TableQuerySerializer(ResultsQuestionSerializer, PageQuerySerializer):
    most_columns = serializers.IntegerField(required=False, min_value=1, max_value=500)


class TableFileSerializer(ResultsQuestionSerializer):
    format = serializers.ChoiceField(FILE_FORMATS)


class CellQuerySerializer(ResultsQuestionSerializer, PageQuerySerializer):
    row = serializers.CharField(required=False, help_text="A heading's key. Without it, all.")
    column = serializers.CharField(required=False)
    suggested = serializers.BooleanField(required=False)


class ResultCountSerializer(Shape):
    mentions = serializers.IntegerField()
    documents = serializers.IntegerField()
    suggested_mentions = serializers.IntegerField()
    suggested_documents = serializers.IntegerField()


class HeadingSerializer(Shape):
    key = serializers.CharField()
    title = serializers.CharField()
    code = serializers.CharField()
    is_gap = serializers.BooleanField(help_text="It stands for the uncoded, unlinked or the like.")
    total = ResultCountSerializer()


class ResultRowSerializer(HeadingSerializer):
    cells = ResultCountSerializer(many=True)


class LeftOutSerializer(Shape):
    meaning = serializers.ChoiceField(Meaning.choices)
    mentions = serializers.IntegerField()
    suggested_mentions = serializers.IntegerField()


class ResultTableSerializer(Shape):
    row_title = serializers.CharField()
    column_title = serializers.CharField()
    rows = ResultRowSerializer(many=True, help_text="A page of them, and then the gaps.")
    row_count = serializers.IntegerField(help_text="Without the gaps.")
    columns = HeadingSerializer(many=True, help_text="The largest, and then the gaps.")
    column_count = serializers.IntegerField()
    total = ResultCountSerializer()
    left_out = LeftOutSerializer(many=True, help_text="Each mention under its first reason.")
    rules = serializers.ListField(child=serializers.CharField())
    documents = serializers.IntegerField(help_text="That meet the filters.")
    accepted = serializers.IntegerField()
    unread = serializers.IntegerField()
    gathered = serializers.IntegerField(help_text="Unread ones whose suggestions are counted.")
    gathered_at = serializers.DateTimeField(allow_null=True)
    gathering = JobSerializer(allow_null=True, help_text="The last job that gathered them.")


class SentenceSerializer(InContextSerializer):
    mention = serializers.CharField(help_text="Its id. A suggestion has none.")
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class SentencesSerializer(Shape):
    count = serializers.IntegerField()
    results = SentenceSerializer(many=True)


class GatheringSerializer(Shape):
    anew = serializers.BooleanField(required=False, help_text="Also those gathered before.")
