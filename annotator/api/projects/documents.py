"""The list of a project's documents."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Q
from django.db.models.functions import Left
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Membership
from annotator.annotations.access import visible_sets
from annotator.annotations.authors import IS_PERSONAL, author
from annotator.annotations.documents import with_work
from annotator.annotations.leases import live_leases
from annotator.annotations.models import AnnotationSet, Hold, Mention
from annotator.annotations.selectors import flagged_mentions
from annotator.api.views import (
    PageQuerySerializer,
    ProjectView,
    Shape,
    id_field,
    page_of,
    validated,
)
from annotator.audit.models import Action
from annotator.corpus.models import DocumentState, Split, Status
from annotator.projects.metadata import metadata_of
from annotator.search.filters import filtered
from annotator.search.ordering import ORDER, ordered_ids

STAGES = ("assigned", "reading", "left", "accepted", "skipped")


class DocumentFiltersSerializer(Shape):
    status = serializers.ChoiceField(Status.choices, required=False)
    state = serializers.ChoiceField(DocumentState.choices, required=False)
    abandoned = serializers.BooleanField(required=False, help_text="Begun by someone who has left.")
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
    annotator = id_field(required=False, help_text="Only those that this person has worked on.")
    reader = serializers.CharField(required=False, help_text="…or this loaded reader, by name.")
    guideline_version = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=2**31 - 1,
        help_text="Accepted under this version of the guideline. 0 is none, or not known.",
    )
    earlier_guideline = serializers.BooleanField(
        required=False, help_text="Accepted before the guideline's current version."
    )


class OrderedListSerializer(DocumentFiltersSerializer):
    order = serializers.RegexField(
        ORDER,
        required=False,
        trim_whitespace=False,
        help_text="`name`, `state`, `mentions` or `metadata:KEY`. A minus before it reverses that.",
    )


class DocumentQuerySerializer(OrderedListSerializer, PageQuerySerializer):
    pass


class ReaderSerializer(Shape):
    username = serializers.CharField()
    stage = serializers.ChoiceField(
        STAGES, help_text="`reading` is to have it open or begun, and `left` to have left it so."
    )


class ListedDocumentSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()
    opening = serializers.CharField(help_text="The start of the text.")
    status = serializers.ChoiceField(Status.choices, help_text="Of its reference.")
    state = serializers.ChoiceField(DocumentState.choices)
    readers = ReaderSerializer(many=True)
    split = serializers.ChoiceField(Split.choices)
    metadata = serializers.DictField(child=serializers.CharField())
    mentions = serializers.IntegerField()
    flagged = serializers.BooleanField()
    skip_reason = serializers.CharField()
    assignees = serializers.ListField(child=serializers.CharField(), help_text="Still to do it.")
    is_doubled = serializers.BooleanField()
    is_disputed = serializers.BooleanField()
    guideline_version = serializers.IntegerField(
        allow_null=True, help_text="That it was accepted under. Null unless it is accepted."
    )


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
        """Documents, by default in the order of loading, each with its state and its readers."""
        query = validated(DocumentQuerySerializer, request.query_params)
        page = page_of(query)
        visible = visible_sets(self.user, self.role)
        order = query.pop("order", "")
        found = filtered(self.project, **query, visible=visible)
        # The page's ids come first, so that the rows before it are passed over unread.
        if order:
            ids = ordered_ids(self.project, found, order, visible)[page]
        else:
            ids = list(found.values_list("id", flat=True)[page])
        columns = ("id", "name", "status", "state", "split", "set_id", "is_doubled")
        listed: Any = with_work(self.project).filter(pk__in=ids)
        rows = list(listed.values(*columns, "work__guideline_version", opening=Left("text", 160)))
        rows.sort(key=lambda row: ids.index(row["id"]))
        metadata = metadata_of(self.project, ids)
        in_page = visible & Q(annotation_set__in=[row["set_id"] for row in rows])
        mentions = Mention.objects.filter(in_page).values_list("annotation_set")
        counts = dict(mentions.annotate(Count("id")))
        flagged = set(flagged_mentions().filter(in_page).values_list("annotation_set", flat=True))
        skips = AnnotationSet.objects.filter(
            visible_sets(self.user, self.role, path=""), document__in=ids, status=Status.SKIPPED
        )
        reasons = dict(skips.order_by("is_reference").values_list("document", "skip_reason"))
        stages, assignees = self._readers(ids)
        for row in rows:
            pk, set_id = row["id"], row["set_id"]
            row["mentions"], row["flagged"] = counts.get(set_id, 0), set_id in flagged
            row["skip_reason"] = (
                "" if row["state"] == DocumentState.ACCEPTED else reasons.get(pk, "")
            )
            row["readers"] = [{"username": x, "stage": y} for x, y in sorted(stages[pk].items())]
            row["metadata"] = metadata[pk]
            row["assignees"] = sorted(assignees[pk])
            is_accepted = row["status"] == Status.ACCEPTED
            row["guideline_version"] = row["work__guideline_version"] if is_accepted else None
            row["is_disputed"] = row["state"] == DocumentState.DISPUTED
        return Response(DocumentPageSerializer({"count": found.count(), "results": rows}).data)

    def _readers(self, ids: list[int]) -> tuple[dict[int, dict[str, str]], dict[int, list[str]]]:
        """By document, how far each of its readers has come, and whom it is assigned to."""
        stages: dict[int, dict[str, str]] = defaultdict(dict)
        assignees = defaultdict(list)
        leases = live_leases().filter(document__in=ids).exclude(hold=Hold.AHEAD)
        for pk, name, hold in leases.values_list("document", "user__username", "hold"):
            stages[pk][name] = "assigned" if hold == Hold.ASSIGNED else "reading"
            if hold == Hold.ASSIGNED:
                assignees[pk].append(name)
        members = Membership.objects.filter(project=self.project, user__is_active=True)
        present = set(members.values_list("user__username", flat=True))
        own = AnnotationSet.objects.filter(IS_PERSONAL, document__in=ids)
        for pk, name, status in own.values_list("document", author(), "status"):
            unfinished = "reading" if name in present else "left"
            stages[pk][name] = unfinished if status == Status.OPEN else status
        return stages, assignees
