"""Finding and labelling a phrase, and the list of flags."""

from typing import Any

from django.db.models import Count, F, Q
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.access import visible_sets
from annotator.annotations.authors import author
from annotator.annotations.context import mention_in_context
from annotator.annotations.models import BulkOutcome
from annotator.annotations.selectors import flagged_mentions
from annotator.api.editing.bulk import BulkChangesView
from annotator.api.search import serializers
from annotator.api.views import PageQuerySerializer, ProjectView, page_of, validated
from annotator.audit.models import Action
from annotator.corpus.models import Document, DocumentState, Status
from annotator.search.filters import filtered
from annotator.search.labelling import label_places
from annotator.search.phrases import find_places
from annotator.search.wording import wording_of


class MatchesView(ProjectView):
    logs_reading = logs_writing = Action.VIEWED, "The matches of a phrase"
    writers = Role.ANNOTATOR

    @extend_schema(
        parameters=[serializers.MatchQuerySerializer], responses=serializers.MatchPageSerializer
    )
    def get(self, request: Request, **_: Any) -> Response:
        """Up to 200 places where a phrase stands as whole words, in the order of loading."""
        return self._page(validated(serializers.MatchQuerySerializer, request.query_params))

    @extend_schema(
        request=serializers.MatchSearchSerializer, responses=serializers.MatchPageSerializer
    )
    def post(self, request: Request, **_: Any) -> Response:
        """The same, for a long list or within some documents. It changes nothing."""
        return self._page(validated(serializers.MatchSearchSerializer, request.data))

    def _page(self, query: dict[str, Any]) -> Response:
        label = get_object_or_404(self.project.labels, pk=query["label"])
        document, offset = map(int, query["since"].split("-"))
        visible = visible_sets(self.user, self.role)
        results, more = find_places(
            filtered(self.project, **query.get("documents", {}), visible=visible),
            wording_of(query.get("kind", "words"), query["phrase"]),
            label=label,
            user=self.user,
            since=(document, offset),
        )
        return Response({"results": results, "next": more and f"{more[0]}-{more[1]}"})


class LabellingsView(BulkChangesView):
    @extend_schema(request=serializers.PlacesSerializer, responses=serializers.MadeSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Label places in the reference. Send the same id again to add more to one labelling."""
        body = validated(serializers.PlacesSerializer, request.data)
        label = get_object_or_404(self.project.labels, pk=body.pop("label"))
        labelling = label_places(id_=body.pop("id"), label=label, user=self.user, **body)
        outcomes = dict(labelling.items.values_list("outcome").annotate(Count("id")))
        made, skipped = (outcomes.get(x, 0) for x in (BulkOutcome.CHANGED, BulkOutcome.SKIPPED))
        return Response({"mentions": made, "skipped": skipped})


class FlagsView(ProjectView):
    logs_reading = Action.VIEWED, "The flagged mentions"

    @extend_schema(parameters=[PageQuerySerializer], responses=serializers.FlagPageSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """Mentions with a question or doubtful offsets: in your work, in the reference, and in
        the readings of disputed documents. An annotator sees no colleague's."""
        page = page_of(validated(PageQuerySerializer, request.query_params))
        is_news = Q(annotation_set__document__state=DocumentState.DISPUTED)
        is_news &= ~Q(annotation_set__status=Status.OPEN)
        is_reviewed = Q(annotation_set__reviewed_revision=F("annotation_set__revision"))
        is_own = Q(annotation_set__annotator=self.user)
        flagged: Any = flagged_mentions().filter(
            Q(annotation_set__is_reference=True) | ((is_own | is_news) & ~is_reviewed),
            visible_sets(self.user, self.role),
            annotation_set__document__project=self.project,
        )
        columns = ("annotation_set__document", "brat_id", "label__name", "fragments", "question")
        whose = (author("annotation_set__"), "annotation_set__is_reference")
        ordered = flagged.order_by("annotation_set__document", "id")
        rows = list(ordered.values_list(*columns, "flag", *whose)[page])
        documents = Document.objects.only("name", "text").in_bulk({row[0] for row in rows})
        results = []
        for pk, id_, label, fragments, question, flag, name, is_reference in rows:
            results.append(
                {"document": pk, "name": documents[pk].name, "mention": id_, "label": label}
                | mention_in_context(documents[pk].text, fragments)
                | {"question": " ".join(filter(None, (question, flag)))}
                | {"reading_of": "" if is_reference or name == self.user.username else name or ""}
            )
        return Response({"count": flagged.count(), "results": results})
