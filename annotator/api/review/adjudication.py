"""Agreement, and adjudication."""

from collections import defaultdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.content import contents_of
from annotator.annotations.context import in_context
from annotator.annotations.differences import Finding, compare
from annotator.api.review import serializers
from annotator.api.views import PageQuerySerializer, ProjectView, page_of, validated
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.review.adjudication import adjudicate, basis_of, name_of, sides_for
from annotator.review.agreement import agreement, own_accepted, shared_work


class _View(ProjectView):
    readers = writers = Role.REVIEWER


def _placed(text: str, difference: list[list[Finding]]) -> dict[str, Any]:
    pieces = [piece for side in difference for x in side for piece in x.span.fragments]
    start, end = min(pieces)[0], max(end for _, end in pieces)
    return {"sides": difference, "start": start, **in_context(text, start, end)}


class AgreementView(_View):
    @extend_schema(responses=serializers.PairSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """For each pair of people, over the last 2,000 documents that several have accepted."""
        return Response(serializers.PairSerializer(agreement(self.project), many=True).data)


class DisagreementsView(_View):
    logs_reading = Action.VIEWED, "Two people’s disagreements"

    @extend_schema(
        parameters=[serializers.DisagreementQuerySerializer],
        responses=serializers.DisagreementPageSerializer,
    )
    def get(self, request: Request, **_: Any) -> Response:
        """Where two people's accepted work differs. The sides are in the order of their names."""
        query = validated(serializers.DisagreementQuerySerializer, request.query_params)
        names, label, found = (query["first"], query["second"]), query.get("label"), []
        for works in shared_work(own_accepted(self.project).filter(annotator__username__in=names)):
            document = works[0][0].document
            for one in compare(document.text, [content for _, content in works]).differences:
                if label is None or any(x.span.label == label for side in one for x in side):
                    found.append((document, one))
        results = [
            serializers.DisagreementSerializer(
                {"document": document.pk, "name": document.name} | _placed(document.text, one),
                context={"text": document.text},
            ).data
            for document, one in found[page_of(query)]
        ]
        return Response({"count": len(found), "results": results})


class DisputedView(_View):
    @extend_schema(parameters=[PageQuerySerializer], responses=serializers.DisputedPageSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The documents that wait to be adjudicated."""
        disputed = self.project.documents.filter(is_disputed=True).order_by("id")
        page = page_of(validated(PageQuerySerializer, request.query_params))
        rows, names = dict(disputed.values_list("id", "name")[page]), defaultdict(list)
        sets = own_accepted(self.project).filter(document__in=list(rows)).order_by("id")
        for pk, name in sets.values_list("document", "annotator__username"):
            names[pk].append(name)
        results = [{"id": pk, "name": name, "annotators": names[pk]} for pk, name in rows.items()]
        return Response({"count": disputed.count(), "results": results})


class AdjudicationView(_View):
    logs_writing = None

    @extend_schema(responses=serializers.AdjudicationSerializer)
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        """What a document's accepted work agrees on, and its differences."""
        document = get_object_or_404(self.project.documents, pk=document_id)
        sides, text = sides_for(document, self.user), document.text
        basis = basis_of(sides)  # before what it vouches for
        agreed, differences = compare(text, contents_of(sides))
        record(Action.VIEWED, self.user, document)
        shown = {
            "name": document.name,
            "text": text,
            "sides": [name_of(side) for side in sides],
            "agreed": [same[0] for same in agreed],
            "differences": [_placed(text, one) for one in differences],
            "basis": basis,
        }
        return Response(serializers.AdjudicationSerializer(shown, context={"text": text}).data)

    @extend_schema(request=serializers.VerdictsSerializer, responses={204: None})
    def post(self, request: Request, document_id: int, **_: Any) -> Response:
        """Make the reference of what is agreed and what you choose. Each one's own work stays."""
        given = validated(serializers.VerdictsSerializer, request.data)
        adjudicate(project=self.project, document_id=document_id, user=self.user, **given)
        return Response(status=204)
