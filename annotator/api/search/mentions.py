"""Finding annotations, and changing those that are found."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.access import visible_sets
from annotator.annotations.models import BulkKind, Mention
from annotator.api.editing.bulk import BulkChangesView, BulkProgressSerializer
from annotator.api.projects.documents import DocumentFiltersSerializer
from annotator.api.search.serializers import InContextSerializer, WordingSerializer
from annotator.api.views import (
    PageQuerySerializer,
    ProjectView,
    Shape,
    id_field,
    page_of,
    validated,
)
from annotator.audit.models import Action
from annotator.corpus.models import Status
from annotator.errors import UserError
from annotator.formats import limits
from annotator.search import changing
from annotator.search.filters import filtered
from annotator.search.mentions import MentionFilter, find_mentions, page_of_mentions
from annotator.search.wording import wording_of
from annotator.terminology.models import Terminology

ACTIONS = ("relabel", "attribute", "code", "remove", "send_back")
_MOST_NAMED = 10_000


class MentionQuerySerializer(WordingSerializer):
    phrase = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="Among its words."
    )
    label = id_field(required=False)  # type: ignore[assignment]
    attribute = id_field(required=False, help_text="The id of a type that it has.")
    attribute_value = serializers.CharField(required=False, allow_blank=True)
    lacks_attribute = serializers.BooleanField(required=False)
    terminology = serializers.CharField(required=False, help_text="The name of one of its codes'.")
    code = serializers.CharField(required=False, help_text="It has this one, or one below it.")
    lacks_code = serializers.BooleanField(required=False)
    is_linked = serializers.BooleanField(required=False, help_text="At either end.")
    relation = id_field(required=False, help_text="With `is_linked`: only links of this type.")
    role = serializers.CharField(required=False, help_text="…or only arguments in this role.")
    documents = DocumentFiltersSerializer(required=False)


class MentionSearchSerializer(MentionQuerySerializer, PageQuerySerializer):
    pass


class FoundMentionSerializer(InContextSerializer):
    status = serializers.ChoiceField(Status.choices, help_text="Of the document.")
    mention = serializers.CharField(help_text="Its id.")
    label = serializers.CharField()  # type: ignore[assignment]
    details = serializers.ListField(child=serializers.CharField(), help_text="In words.")


class FoundMentionsSerializer(Shape):
    count = serializers.IntegerField()
    documents = serializers.IntegerField()
    results = FoundMentionSerializer(many=True)


class MentionKeySerializer(Shape):
    document = id_field()
    mention = serializers.CharField()


class MentionChangeSerializer(Shape):
    id = serializers.UUIDField(help_text="Your own, by which it is undone.")
    query = MentionQuerySerializer()
    only = serializers.ListField(
        child=MentionKeySerializer(), required=False, max_length=_MOST_NAMED
    )
    without = serializers.ListField(
        child=MentionKeySerializer(), required=False, max_length=_MOST_NAMED
    )
    after = id_field(required=False, help_text="As the last answer gave it.")
    action = serializers.ChoiceField(ACTIONS)
    label = id_field(required=False, help_text="To relabel as.")  # type: ignore[assignment]
    attribute = id_field(required=False)
    value = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, help_text="Null takes it away."
    )
    terminology = id_field(required=False)
    code = serializers.CharField(required=False)
    question = serializers.CharField(required=False, max_length=limits.NOTE_CHARACTERS)


class ChangeProgressSerializer(BulkProgressSerializer):
    is_done = serializers.BooleanField(help_text="If not, send the same again with `after`.")
    after = serializers.IntegerField(allow_null=True)


def _found(view: ProjectView, query: dict[str, Any]) -> QuerySet[Mention]:
    visible = visible_sets(view.user, view.role)
    documents = filtered(view.project, **query.pop("documents", {}), visible=visible)
    kind, phrase = query.pop("kind", "words"), query.pop("phrase", "")
    wording = wording_of(kind, phrase) if phrase.strip() else None
    if "code" in query and "terminology" not in query:
        raise UserError("A code needs the name of its terminology.")
    return find_mentions(documents, visible, MentionFilter(wording=wording, **query))


class MentionSearchView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, (Action.VIEWED, "The mentions that a search found")

    @extend_schema(request=MentionSearchSerializer, responses=FoundMentionsSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """The references' mentions that meet all conditions. It changes nothing."""
        query = dict(validated(MentionSearchSerializer, request.data))
        page = page_of(query)
        return Response(page_of_mentions(_found(self, query), page))


class ChangesView(BulkChangesView):
    kind = BulkKind.CHANGE

    @extend_schema(request=MentionChangeSerializer, responses=ChangeProgressSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Change the mentions that a search finds, in up to 100 documents a request."""
        given = validated(MentionChangeSerializer, request.data)
        only, without = (
            {(x["document"], x["mention"]) for x in given.get(name, ())}
            for name in ("only", "without")
        )
        progress, after = changing.change_mentions(
            _found(self, dict(given["query"])),
            self._action(given),
            id_=given["id"],
            project=self.project,
            user=self.user,
            after=given.get("after", 0),
            only=only if "only" in given else None,
            without=without,
        )
        return Response(progress._asdict() | {"is_done": after is None, "after": after})

    def _action(self, given: dict[str, Any]) -> changing.Action:
        def needed(name: str) -> Any:
            if name not in given:
                raise UserError(f"The action {given['action']} needs `{name}`.")
            return given[name]

        match given["action"]:
            case "relabel":
                return changing.relabelling(
                    get_object_or_404(self.project.labels, pk=needed("label"))
                )
            case "attribute":
                type_ = get_object_or_404(self.project.attribute_types, pk=needed("attribute"))
                return changing.setting_attribute(type_, needed("value"))
            case "code":
                terminology = get_object_or_404(Terminology, pk=needed("terminology"))
                return changing.coding(self.project, terminology, needed("code"))
            case "send_back":
                return changing.sending_back(given.get("question", "Please look at this again."))
        return changing.removing()
