"""Agreement, and adjudication."""

from collections import Counter, defaultdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.access import visible_sets
from annotator.annotations.authors import IS_PERSONAL, author, loaded_readers
from annotator.annotations.differences import compare
from annotator.annotations.disputes import Remark, compare_sides, sides_among
from annotator.annotations.models import AnnotationSet
from annotator.api.review import serializers
from annotator.api.views import PageQuerySerializer, ProjectView, page_of, validated
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import IS_DISPUTED, Status
from annotator.review.adjudication import (
    adjudicate,
    basis_of,
    keys_of,
    name_of,
    sets_as_seen,
    sets_to_adjudicate,
)
from annotator.review.agreement import agreement, own_accepted, shared_work
from annotator.review.detail_agreement import Topic, topics_of
from annotator.review.handover import hand_on
from annotator.review.outcome import outcome_of, surplus_values
from annotator.review.wording import Wording


class _View(ProjectView):
    readers = writers = Role.REVIEWER


def _worth_showing(remarks: list[Remark], sides: int) -> list[Remark]:
    """Questions first. A note that every side has came with the file."""
    uses = Counter(remark[1:] for remark in remarks)
    shown = (x for x in remarks if x.kind == "question" or uses[x[1:]] < max(sides, 2))
    return sorted(shown, key=lambda remark: remark.kind != "question")


class AgreementView(_View):
    @extend_schema(responses=serializers.PairSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """For each pair of people, over the last 2,000 documents that several have accepted."""
        return Response(serializers.PairSerializer(agreement(self.project), many=True).data)


class LoadedReadersView(_View):
    @extend_schema(responses=serializers.LoadedReaderSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The people without an account whose readings were loaded."""
        readers = loaded_readers(self.project)
        return Response(serializers.LoadedReaderSerializer(readers, many=True).data)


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
        topic = Topic(query["part"], query["type"]) if "part" in query else None
        sets = own_accepted(self.project).filter(visible_sets(self.user, self.role, path=""))
        sets = sets.alias(name=author()).filter(name__in=names)
        for document, background, contents in shared_work(self.project, sets):
            records, _agreed, differences = compare(background, list(contents.values()))
            for one in differences:
                has_label = any(x.span.label == label for y in one.sides for x in y.findings)
                if (not label or has_label) and (not topic or topic in topics_of(background, one)):
                    found.append((document, background, records, one))
        results = [
            serializers.DisagreementSerializer(
                {"document": document.pk, "name": document.name}
                | Wording(background, records).difference(one)
            ).data
            for document, background, records, one in found[page_of(query)]
        ]
        return Response({"count": len(found), "results": results})


class DisputedView(_View):
    @extend_schema(parameters=[PageQuerySerializer], responses=serializers.DisputedPageSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The documents that wait to be adjudicated."""
        disputed = self.project.documents.filter(IS_DISPUTED).order_by("id")
        page = page_of(validated(PageQuerySerializer, request.query_params))
        rows, names = dict(disputed.values_list("id", "name")[page]), defaultdict(list)
        sets = AnnotationSet.objects.filter(IS_PERSONAL, document__in=list(rows))
        for pk, name in sorted(sets.exclude(status=Status.OPEN).values_list("document", author())):
            names[pk].append(name)
        results = [{"id": pk, "name": name, "annotators": names[pk]} for pk, name in rows.items()]
        return Response({"count": disputed.count(), "results": results})


class AdjudicationView(_View):
    logs_writing = None

    @extend_schema(responses=serializers.AdjudicationSerializer)
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        """What a document's accepted work agrees on, and its differences."""
        document = get_object_or_404(self.project.documents, pk=document_id)
        sets, text = sets_to_adjudicate(document, self.user), document.text
        sides = sides_among(sets)
        dispute = compare_sides(document, sides)
        wording = Wording(dispute.background, dispute.records)
        standing = (dispute.agreed[-1], *dispute.settled)
        record(Action.VIEWED, self.user, document)
        shown = {
            "name": document.name,
            "text": text,
            "sides": [name_of(side) for side in sides],
            "keys": keys_of(self.project, sides),
            "agreed": [wording.finding(x) for part in standing for x in part.findings],
            "differences": [wording.difference(one) for one in dispute.differences],
            "remarks": [
                x._asdict() | {"words": wording.words(x.span)}
                for x in _worth_showing(dispute.remarks, len(sides))
            ],
            "skips": [
                {"by": name_of(x), "reason": x.skip_reason}
                for x in sets
                if x.status == Status.SKIPPED and not x.is_reviewed
            ],
            "basis": basis_of(sets),
        }
        return Response(serializers.AdjudicationSerializer(shown).data)

    @extend_schema(request=serializers.VerdictsSerializer, responses={204: None})
    def post(self, request: Request, document_id: int, **_: Any) -> Response:
        """Make the reference of what is agreed and what you choose. Each one's own work stays."""
        given = validated(serializers.VerdictsSerializer, request.data)
        adjudicate(project=self.project, document_id=document_id, user=self.user, **given)
        return Response(status=204)


class ConsequencesView(_View):
    logs_writing = None

    @extend_schema(
        request=serializers.DraftVerdictsSerializer, responses=serializers.ConsequencesSerializer
    )
    def post(self, request: Request, document_id: int, **_: Any) -> Response:
        """What these choices would do to links whose targets they don't keep. Nothing is saved."""
        document = get_object_or_404(self.project.documents, pk=document_id)
        given = validated(serializers.DraftVerdictsSerializer, request.data)
        sides = sides_among(sets_as_seen(document, self.user, given["basis"]))
        dispute, everyone = compare_sides(document, sides), range(len(sides))
        outcome = outcome_of(dispute, [everyone if x is None else x for x in given["choices"]])
        wording = Wording(dispute.background, dispute.records)
        record(Action.VIEWED, self.user, document)
        moved = [wording.consequence(x) for x in outcome.consequences if x.heir]
        lost = [wording.consequence(x) for x in outcome.consequences if not x.heir]
        lost += [wording.surplus(*x) for x in surplus_values(outcome)]
        return Response({"moved": moved, "lost": lost})


class HandoverView(_View):
    logs_writing = None

    @extend_schema(request=serializers.HandoverSerializer, responses={204: None})
    def post(self, request: Request, document_id: int, **_: Any) -> Response:
        """Give a member a copy of what someone who has left did not finish, and assign it."""
        given = validated(serializers.HandoverSerializer, request.data)
        hand_on(project=self.project, document_id=document_id, by=self.user, **given)
        return Response(status=204)
