"""Your bulk changes of any kind: listing them, their reports, and undoing them."""

from itertools import starmap
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, Q, QuerySet, When
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.context import in_context
from annotator.annotations.models import BulkChange, BulkKind, BulkOutcome
from annotator.api.editing.serializers import FragmentsField
from annotator.api.views import PageQuerySerializer, ProjectView, Shape, page_of, validated
from annotator.audit.models import Action
from annotator.corpus.models import Document
from annotator.editing.bulk_undo import undo_some
from annotator.formats.records import Detail

_UNDOABLE = Q(items__outcome__in=[BulkOutcome.CHANGED, BulkOutcome.BLOCKED])


class BulkChangeSerializer(Shape):
    id = serializers.UUIDField()
    user = serializers.CharField(help_text="Who made it.")
    phrase = serializers.CharField(help_text="Of a labelling.")
    label = serializers.CharField(source="label.name", default="")  # type: ignore[assignment]
    term = serializers.CharField(help_text="Of a recoding. Of a change, what it did.")
    created_at = serializers.DateTimeField()
    mentions = serializers.IntegerField(help_text="That it has changed, and an undo would try.")


class BulkItemSerializer(Shape):
    outcome = serializers.ChoiceField(
        BulkOutcome.choices,
        help_text="An undo leaves `kept` what has been changed since, and `blocked` what it can't "
        "reach now.",
    )
    reason = serializers.CharField()
    document = serializers.IntegerField(source="document_id")
    name = serializers.CharField(help_text="The document's.")
    fragments = FragmentsField()
    words = serializers.CharField()
    before = serializers.CharField(help_text="The text before them.")
    after = serializers.CharField()
    replaced = serializers.ListField(child=serializers.CharField(), help_text="Values that went.")


class BulkReportSerializer(Shape):
    outcomes = serializers.DictField(
        child=serializers.IntegerField(), help_text="Mentions of each."
    )
    count = serializers.IntegerField()
    results = BulkItemSerializer(many=True)


class BulkProgressSerializer(Shape):
    changed = serializers.IntegerField(help_text="Mentions, by this request.")
    kept = serializers.IntegerField(help_text="Mentions that it left alone. The report says why.")
    is_done = serializers.BooleanField(help_text="If not, send the same again.")


class UndoneSerializer(BulkProgressSerializer):
    left = serializers.IntegerField(help_text="Mentions still to undo.")


class BulkView(ProjectView):
    kind = BulkKind.LABELLING
    writers, logs_writing = Role.ANNOTATOR, None  # each document's edit does

    @property
    def own(self) -> QuerySet[BulkChange]:
        """For a reviewer also those whose undo a colleague has begun, and could not finish."""
        reachable = Q(user=self.user)
        if self.role.includes(Role.REVIEWER):
            reachable |= Q(was_undone=True)
        return self.project.bulk_changes.filter(reachable, kind=self.kind)


class BulkChangesView(BulkView):
    @extend_schema(responses=BulkChangeSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """Your last 20 that can be undone. A reviewer also gets colleagues' blocked undos."""
        counted = self.own.annotate(mentions=Count("items", filter=_UNDOABLE))
        latest = (
            counted.filter(mentions__gt=0)
            .select_related("label", "user")
            .order_by("-created_at")[:20]
        )
        return Response(BulkChangeSerializer(latest, many=True).data)


class BulkReportView(BulkView):
    logs_reading = Action.VIEWED, "The report of a bulk change"

    @extend_schema(parameters=[PageQuerySerializer], responses=BulkReportSerializer)
    def get(self, request: Request, change_id: UUID, **_: Any) -> Response:
        """What became of each mention. Those that were left alone come first."""
        items = get_object_or_404(self.own, pk=change_id).items.all()
        outcomes = dict(items.values_list("outcome").annotate(Count("id")))
        rank = Case(*(When(outcome=x, then=at) for at, x in enumerate(BulkOutcome.values)))
        page = page_of(validated(PageQuerySerializer, request.query_params))
        shown = list(items.order_by(rank, "id")[page])
        documents = Document.objects.only("name", "text").in_bulk({x.document_id for x in shown})
        results = []
        for item in shown:
            document = documents[item.document_id]
            said = in_context(document.text, min(item.fragments)[0], max(item.fragments)[1])
            replaced = [
                x.value or x.name for x in starmap(Detail, item.before) if x.value is not None
            ]
            results.append(vars(item) | said | {"name": document.name, "replaced": replaced})
        report = {"outcomes": outcomes, "count": sum(outcomes.values()), "results": results}
        return Response(BulkReportSerializer(report).data)


class BulkUndoView(BulkView):
    @extend_schema(request=None, responses=UndoneSerializer)
    def post(self, request: Request, change_id: UUID, **_: Any) -> Response:
        """Undo it in up to 100 documents. After the last, a further request retries the blocked."""
        change = get_object_or_404(self.own, pk=change_id)
        progress = undo_some(change, self.user)
        left = change.items.filter(outcome=BulkOutcome.CHANGED).count()
        return Response(progress._asdict() | {"left": left, "is_done": not left})
