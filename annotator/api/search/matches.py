"""Finding and labelling a phrase, and the list of flags."""

from typing import Any
from uuid import UUID

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.context import in_context
from annotator.annotations.documents import visible_to
from annotator.annotations.selectors import flagged_mentions
from annotator.api.search import serializers
from annotator.api.views import PageQuerySerializer, ProjectView, page_of, validated
from annotator.audit.models import Action
from annotator.corpus.models import Document
from annotator.search.labelling import label_places, undo_some
from annotator.search.phrases import find_phrase
from ml.mentions import components


class MatchesView(ProjectView):
    logs_reading = Action.VIEWED, "The matches of a phrase"

    @extend_schema(
        parameters=[serializers.MatchQuerySerializer], responses=serializers.MatchPageSerializer
    )
    def get(self, request: Request, **_: Any) -> Response:
        """Up to 200 places where a phrase stands as whole words, in the order of loading."""
        query = validated(serializers.MatchQuerySerializer, request.query_params)
        label = get_object_or_404(self.project.labels, pk=query["label"])
        document, offset = map(int, query["since"].split("-"))
        results, more = find_phrase(
            label=label, user=self.user, phrase=query["phrase"], since=(document, offset)
        )
        return Response({"results": results, "next": more and f"{more[0]}-{more[1]}"})


class LabellingsView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, None  # each document's edit does

    @extend_schema(responses=serializers.LabellingSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """Your last 20 labellings that can be undone."""
        own = self.project.labellings.filter(user=self.user).select_related("label")
        counted = own.annotate(mentions=Count("made")).filter(mentions__gt=0)
        latest = counted.order_by("-created_at")[:20]
        return Response(serializers.LabellingSerializer(latest, many=True).data)

    @extend_schema(request=serializers.PlacesSerializer, responses=serializers.MadeSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Label places in your work. Send the same id again to add more to one labelling."""
        body = validated(serializers.PlacesSerializer, request.data)
        label = get_object_or_404(self.project.labels, pk=body.pop("label"))
        labelling = label_places(id_=body.pop("id"), label=label, user=self.user, **body)
        return Response({"mentions": labelling.made.count()})


class UndoView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, None  # each document's edit does

    @extend_schema(request=None, responses=serializers.UndoneSerializer)
    def post(self, request: Request, labelling_id: UUID, **_: Any) -> Response:
        """Undo a labelling in up to 200 documents. Repeat it until no mention is left."""
        labelling = get_object_or_404(self.project.labellings, pk=labelling_id, user=self.user)
        return Response({"kept": undo_some(labelling), "left": labelling.made.count()})


class FlagsView(ProjectView):
    logs_reading = Action.VIEWED, "The flagged mentions"

    @extend_schema(parameters=[PageQuerySerializer], responses=serializers.FlagPageSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """Mentions with a question or doubtful offsets, in your work and the reference work. An
        annotator sees none of a colleague's."""
        page = page_of(validated(PageQuerySerializer, request.query_params))
        flagged: Any = flagged_mentions().filter(
            Q(annotation_set__is_reference=True) | Q(annotation_set__annotator=self.user),
            visible_to(self.user) if self.role == Role.ANNOTATOR else Q(),
            annotation_set__document__project=self.project,
        )
        columns = ("annotation_set__document", "brat_id", "label__name", "fragments")
        ordered = flagged.order_by("annotation_set__document", "id")
        rows = list(ordered.values_list(*columns, "question", "flag")[page])
        documents = Document.objects.only("name", "text").in_bulk({row[0] for row in rows})
        results = []
        for pk, id_, label, fragments, question, flag in rows:
            text = documents[pk].text
            parts = components(text, fragments) or fragments
            results.append(
                {"document": pk, "name": documents[pk].name, "mention": id_, "label": label}
                | in_context(text, parts[0][0], parts[-1][1])
                | {"words": " … ".join(text[start:end] for start, end in parts)}
                | {"question": " ".join(filter(None, (question, flag)))}
            )
        return Response({"count": flagged.count(), "results": results})
