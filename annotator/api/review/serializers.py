"""The shapes of agreement and adjudication in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotator.api.editing.serializers import FragmentsField, SpanSerializer
from annotator.api.views import PageQuerySerializer, Shape, id_field
from annotator.review.agreement import Pair
from annotator.review.detail_agreement import PARTS


def _sentences(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text)


class TallySerializer(Shape):
    first = serializers.IntegerField(help_text="The first person's mentions.")
    second = serializers.IntegerField()
    strict_f1 = serializers.FloatField(allow_null=True)
    overlap_f1 = serializers.FloatField(allow_null=True)
    coded = serializers.IntegerField(help_text="Codings that kappa is over.")
    kappa = serializers.FloatField(allow_null=True)


class TypeTallySerializer(Shape):
    part = serializers.ChoiceField(PARTS, source="topic.part")
    type = serializers.CharField(source="topic.name", help_text="A role's is `LABEL: ROLE`.")
    first = serializers.IntegerField(source="tally.first", help_text="The first person's items.")
    second = serializers.IntegerField(source="tally.second")
    strict_f1 = serializers.FloatField(source="tally.strict_f1", allow_null=True)
    shared_f1 = serializers.FloatField(
        source="tally.shared_f1", allow_null=True, help_text="On the mentions that both have."
    )
    rated = serializers.IntegerField(source="tally.rated", help_text="Cases that kappa is over.")
    kappa = serializers.FloatField(
        source="tally.kappa", allow_null=True, help_text="Of an attribute or a field."
    )


class PairSerializer(Shape):
    first = serializers.CharField()
    second = serializers.CharField()
    documents = serializers.IntegerField(help_text="That both have accepted.")
    all = TallySerializer()
    by_label = serializers.DictField(child=TallySerializer())
    by_type = serializers.SerializerMethodField()

    @extend_schema_field(TypeTallySerializer(many=True))
    def get_by_type(self, pair: Pair) -> Any:
        rows = [{"topic": topic, "tally": tally} for topic, tally in pair.details.used()]
        return TypeTallySerializer(rows, many=True).data


class LoadedReaderSerializer(Shape):
    name = serializers.CharField(help_text="As their file has it, and as `reader` takes it.")
    title = serializers.CharField(help_text="As it is shown, which differs from every username.")
    accepted = serializers.IntegerField(help_text="Documents in their own work.")
    unfinished = serializers.IntegerField()


class DrawnDetailSerializer(Shape):
    kind = serializers.CharField(help_text="attribute, relation, argument or field_link")
    name = serializers.CharField()
    value = serializers.CharField()
    target = SpanSerializer(allow_null=True)


class FindingSerializer(SpanSerializer):
    words = serializers.CharField()
    details = _sentences("Its events, arguments, attributes, codes, links and notes, in words.")
    differing = _sentences("Those of them that another side with this mention lacks.")
    drawn = DrawnDetailSerializer(many=True, help_text="What its tag shows.")


class RemarkSerializer(Shape):
    side = serializers.IntegerField(help_text="The index of the side that has it.")
    kind = serializers.CharField(help_text="note or question")
    text = serializers.CharField()
    words = serializers.CharField(help_text="Of its mention.")


class SkipSerializer(Shape):
    by = serializers.CharField()
    reason = serializers.CharField()


class DifferenceSerializer(Shape):
    about = serializers.ChoiceField(["mentions", "equivalence", "field"])
    subject = serializers.CharField(help_text="The name of the equivalence's or the field's type.")
    sides = serializers.ListField(
        child=FindingSerializer(many=True), help_text="Each one's mentions here, which may be none."
    )
    values = serializers.ListField(
        child=_sentences("In words."), help_text="Each one's equivalences, or value of the field."
    )
    fragments = FragmentsField()  # of all the mentions concerned
    conflicts = _sentences("What takes only one value, and so rules out keeping every side.")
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
    first = serializers.CharField(help_text="A name, as the agreement has it.")
    second = serializers.CharField()
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    part = serializers.ChoiceField(PARTS, required=False, help_text="As `by_type` has it.")
    type = serializers.CharField(required=False, help_text="…with this.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("part" in attrs) != ("type" in attrs):
            raise serializers.ValidationError("Give both `part` and `type`, or neither.")
        return attrs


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
        help_text="For each difference, the indices of the sides that are kept.",
    )
    skip = serializers.CharField(
        required=False, allow_blank=True, max_length=500, help_text="A reason to skip it instead."
    )


class DraftVerdictsSerializer(Shape):
    basis = serializers.CharField()
    choices = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(min_value=0), allow_null=True),
        help_text="As in adjudicating. Null is undecided, which counts as keeping every side.",
    )


class ConsequencesSerializer(Shape):
    moved = _sentences("The links that would point at the mention kept in their target's place.")
    lost = _sentences("Those with no target left, and the second values of a double mention.")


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
