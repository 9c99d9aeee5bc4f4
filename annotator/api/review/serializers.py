"""The shapes of agreement and adjudication in the API."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotator.annotations.differences import Finding
from annotator.annotations.disputes import Remark
from annotator.api.editing.serializers import FragmentsField
from annotator.api.views import PageQuerySerializer, Shape, id_field
from ml.mentions import Fragments, Mention


class TallySerializer(Shape):
    first = serializers.IntegerField(help_text="The first person's mentions.")
    second = serializers.IntegerField()
    strict_f1 = serializers.FloatField(allow_null=True)
    overlap_f1 = serializers.FloatField(allow_null=True)
    coded = serializers.IntegerField(help_text="Codings that kappa is over.")
    kappa = serializers.FloatField(allow_null=True)


class PairSerializer(Shape):
    first = serializers.CharField()
    second = serializers.CharField()
    documents = serializers.IntegerField(help_text="That both have accepted.")
    all = TallySerializer()
    by_label = serializers.DictField(child=TallySerializer())


class FindingSerializer(Shape):
    label = serializers.CharField(source="span.label")  # type: ignore[assignment]
    fragments = serializers.SerializerMethodField()
    words = serializers.SerializerMethodField()
    details = serializers.SerializerMethodField()

    @extend_schema_field(FragmentsField)
    def get_fragments(self, finding: Finding) -> Fragments:
        return finding.span.fragments

    def get_words(self, finding: Finding) -> str:
        return self._words(finding.span)

    def get_details(self, finding: Finding) -> list[str]:
        """Its attributes, codes, relations and notes, in words."""
        said = []
        for detail, other in finding.details:
            if detail.kind not in ("event", "equivalence"):
                name = "" if detail.kind in ("note", "question") else detail.name
                value = f"→ {self._words(other)}" if other else detail.value
                said.append(f"{name} {value}".strip() if name else f"“{value}”")
        return said

    def _words(self, span: Mention) -> str:
        return _words(self.context["text"], span)


def _words(text: str, span: Mention) -> str:
    return " … ".join(text[start:end] for start, end in span.fragments)


class RemarkSerializer(Shape):
    side = serializers.IntegerField(help_text="The index of the side that has it.")
    kind = serializers.CharField(help_text="note or question")
    text = serializers.CharField()
    words = serializers.SerializerMethodField(help_text="Of its mention.")

    def get_words(self, remark: Remark) -> str:
        return _words(self.context["text"], remark.span)


class SkipSerializer(Shape):
    by = serializers.CharField()
    reason = serializers.CharField()


class DifferenceSerializer(Shape):
    sides = serializers.ListField(
        child=FindingSerializer(many=True), help_text="What each has here, which may be nothing."
    )
    conflicts = serializers.ListField(
        child=serializers.CharField(), help_text="Attributes that rule out keeping every side."
    )
    before = serializers.CharField()
    words = serializers.CharField()
    after = serializers.CharField()


class DisagreementSerializer(DifferenceSerializer):
    document = serializers.IntegerField()
    name = serializers.CharField()
    start = serializers.IntegerField()


class DisagreementPageSerializer(Shape):
    count = serializers.IntegerField()
    results = DisagreementSerializer(many=True)


class DisagreementQuerySerializer(PageQuerySerializer):
    first = serializers.CharField(help_text="A username.")
    second = serializers.CharField()
    label = serializers.CharField(required=False)  # type: ignore[assignment]


class AdjudicationSerializer(Shape):
    name = serializers.CharField()
    text = serializers.CharField()
    sides = serializers.ListField(child=serializers.CharField(), help_text="Whose work each is.")
    keys = serializers.ListField(
        child=serializers.CharField(), help_text="Each side's. A person's is the same everywhere."
    )
    agreed = FindingSerializer(many=True, help_text="With what an earlier adjudication settled.")
    differences = DifferenceSerializer(many=True)
    remarks = RemarkSerializer(many=True, help_text="New questions, and notes that not all have.")
    skips = SkipSerializer(many=True)
    basis = serializers.CharField(help_text="Stands for the work as it is now.")


class VerdictsSerializer(Shape):
    basis = serializers.CharField(help_text="As it was given. A stale one answers 409.")
    choices = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(min_value=0)),
        help_text="For each difference, the indices of the sides whose mentions are kept.",
    )
    skip = serializers.CharField(
        required=False, allow_blank=True, max_length=500, help_text="A reason to skip it instead."
    )


class HandoverSerializer(Shape):
    work = serializers.CharField(help_text="As the document's `unfinished` names it.")
    to = id_field(help_text="A member's id.")


class DisputedSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    annotators = serializers.ListField(child=serializers.CharField())


class DisputedPageSerializer(Shape):
    count = serializers.IntegerField()
    results = DisputedSerializer(many=True)
