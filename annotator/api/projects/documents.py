"""The list of a project's documents."""

from typing import Any

from django.db.models import Count, Q, TextField, Value
from django.db.models.functions import Coalesce, Left
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations import documents
from annotator.annotations.leases import assignments
from annotator.annotations.models import Mention
from annotator.annotations.selectors import flagged_mentions
from annotator.api.views import PageQuerySerializer, ProjectView, Shape, page_of, validated
from annotator.audit.models import Action
from annotator.corpus.models import Split, Status
from annotator.search.filters import filtered


class DocumentFiltersSerializer(Shape):
    status = serializers.ChoiceField(Status.choices, required=False)
    flagged = serializers.BooleanField(
        required=False, help_text="Only those with a flagged mention."
    )
    discontinuous = serializers.BooleanField(required=False, help_text="…a discontinuous mention.")
    label = serializers.IntegerField(  # type: ignore[assignment]
        required=False,
        min_value=1,
        max_value=2**62,
        help_text="…a mention of the label with this id.",
    )
    search = serializers.CharField(required=False, help_text="Part of a name or a text.")
    key = serializers.CharField(required=False, help_text="Only those with this metadata key.")
    value = serializers.CharField(required=False, help_text="…and this value for it.")
    assignee = serializers.IntegerField(
        required=False, min_value=0, max_value=2**53, help_text="A person's id. 0 is nobody."
    )


class DocumentQuerySerializer(DocumentFiltersSerializer, PageQuerySerializer):
    pass


class ListedDocumentSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField(help_text="The start of the text.")
    status = serializers.ChoiceField(Status.choices)
    split = serializers.ChoiceField(Split.choices)
    mentions = serializers.IntegerField()
    flagged = serializers.BooleanField()
    skip_reason = serializers.CharField()
    assignees = serializers.ListField(child=serializers.CharField(), help_text="Still to do it.")
    is_doubled = serializers.BooleanField()
    is_disputed = serializers.BooleanField()


class DocumentPageSerializer(Shape):
    count = serializers.IntegerField()
    results = ListedDocumentSerializer(many=True)


class DocumentsView(ProjectView):
    logs_reading = Action.VIEWED, "The list of documents"

    @extend_schema(
        operation_id="documents_list",
        parameters=[DocumentQuerySerializer],
        responses=DocumentPageSerializer,
    )
    def get(self, request: Request, **_: Any) -> Response:
        """Documents in the order of loading, with the status of their reference work."""
        query = validated(DocumentQuerySerializer, request.query_params)
        page = page_of(query)
        visible = documents.visible_to(self.user) if self.role == Role.ANNOTATOR else Q()
        found: Any = filtered(self.project, **query, visible=visible)
        # The page's ids come first, so that the rows before it are passed over unread.
        shown = found.filter(pk__in=list(found.values_list("id", flat=True)[page]))
        columns = ("id", "name", "status", "split", "set_id", "is_doubled", "is_disputed")
        reason = Coalesce("work__skip_reason", Value(""), output_field=TextField())
        rows = list(shown.values(*columns, opening=Left("text", 160), skip_reason=reason))
        in_page = visible & Q(annotation_set__in=[row["set_id"] for row in rows])
        mentions = Mention.objects.filter(in_page).values_list("annotation_set")
        counts = dict(mentions.annotate(Count("id")))
        flagged = set(flagged_mentions().filter(in_page).values_list("annotation_set", flat=True))
        assigned = assignments(self.project).filter(document__in=[row["id"] for row in rows])
        names = list(assigned.order_by("user__username").values_list("document", "user__username"))
        results = [
            {**row, "mentions": counts.get(row["set_id"], 0), "flagged": row["set_id"] in flagged}
            | {"assignees": [name for pk, name in names if pk == row["id"]]}
            for row in rows
        ]
        return Response(DocumentPageSerializer({"count": found.count(), "results": results}).data)
