"""Reading and editing your work on a document."""

from dataclasses import asdict
from functools import cache
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

import ml
from annotator.accounts.models import Role, User
from annotator.annotations.access import (
    abandoned,
    is_own,
    is_to_read,
    name_of,
    resolve_annotation_set,
    set_for,
)
from annotator.annotations.authors import author_of
from annotator.annotations.blinding import is_blind
from annotator.annotations.content import content_of
from annotator.annotations.double_annotation import is_due_twice
from annotator.annotations.fields import filled_from
from annotator.annotations.leases import live_leases
from annotator.annotations.models import AnnotationSet, Decision, DetailKind, SetKind
from annotator.annotations.selectors import sets_of
from annotator.api.editing import serializers
from annotator.api.editing.suggested_details import open_details
from annotator.api.views import ProjectView, page_of, validated
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.coding.branches import held_to_branches
from annotator.coding.codes import Code
from annotator.corpus.models import DocumentState, Status
from annotator.editing.code_releases import with_releases
from annotator.editing.history import restore, steps_of
from annotator.editing.no_concept import refuse_needless
from annotator.editing.services import apply_edit
from annotator.learning.queue.next_document import reason_for
from annotator.learning.services import ask_for_document
from annotator.learning.suggestions.details import DetailSuggestions
from annotator.learning.suggestions.selectors import (
    open_suggestions,
    state_of_suggestions,
    was_stopped,
)
from annotator.projects.metadata import metadata_of
from annotator.transfer.deleting import delete_documents


class DocumentView(ProjectView):
    logs_writing = None

    @extend_schema(
        parameters=[serializers.OpeningSerializer], responses=serializers.DocumentSerializer
    )
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        """A document, with your annotations and the suggestions that you have not decided."""
        document = get_object_or_404(self.project.documents, pk=document_id)
        query = validated(serializers.OpeningSerializer, request.query_params)
        record(Action.VIEWED, self.user, document, "Fetched ahead, not shown" * query.pop("ahead"))
        # Each is read before what it vouches for, so that a write in between makes it too
        # cautious (a conflict, another look), never too sure.
        sets = sets_of(document)
        work = resolve_annotation_set(sets, document, self.user, **query)
        state, suggestions, content = "blind", [], content_of(work)
        if not is_blind(work):
            state = state_of_suggestions(document)
            if state in ("coming", "waiting_for_worker") and not was_stopped(self.project):
                ask_for_document(project=self.project, pk=document.pk)
            suggestions = open_suggestions(
                self.project, {document.pk: work.pk}, {document.pk: content.mentions}, hurried=True
            )[document.pk]
        found = [suggestion.mention for suggestion in suggestions]
        source = DetailSuggestions(self.project, hurried=True)
        codes: dict[ml.Mention, list[Code]] = {x: [] for x in found}
        for code, _sure, release in source.codes(document.pk, document.text, found):
            codes[code.mention].append(Code(code.name, code.value, release))
        decisions = (
            Decision.objects.filter(annotation_set=work).order_by("id")
            if work.pk
            else Decision.objects.none()
        )
        metadata = metadata_of(self.project, [document.pk])[document.pk]
        fields = self.project.field_types.all() if metadata else ()
        shown = {
            "id": document.pk,
            "name": document.name,
            "text": document.text,
            "caution": document.caution,
            "state": document.state,
            "split": document.split,
            "metadata": metadata,
            "filled_fields": filled_from(metadata, fields),
            "status": work.status,
            "skip_reason": work.skip_reason,
            "revision": work.revision,
            "is_reference": work.is_reference,
            **_whose(work, self.user),
            "unfinished": self._unfinished(sets),
            "next_number": work.next_number,
            "mentions": content.mentions,
            "details": [
                x for x in content.details if x.kind in DetailKind.values and x.value is not None
            ],
            "references": [x for x in content.attached_details if x.kind == "reference"],
            "guideline_version": work.guideline_version,
            "decisions": [
                {"label": label, "fragments": fragments, "verdict": verdict, "in_bulk": in_bulk}
                for label, fragments, verdict, in_bulk in decisions.values_list(
                    "label__name", "fragments", "verdict", "in_bulk"
                )
            ],
            "suggestions": [
                asdict(s.mention) | vars(s) | {"codes": codes[s.mention]} for s in suggestions
            ],
            "suggestions_state": state,
            **open_details(source, work, content, suggestions),
            "reason": reason_for(document, self.user),
        }
        return Response(serializers.DocumentSerializer(shown).data)

    def _unfinished(self, sets: list[AnnotationSet]) -> list[dict[str, Any]]:
        has_others = any(x.reader or x.annotator_id not in (None, self.user.pk) for x in sets)
        left = abandoned(sets) if has_others and self.role.includes(Role.REVIEWER) else []
        if not left or is_to_read(left[0].document, self.user):
            return []
        return [
            {"work": name_of(x, self.user), "annotator": author_of(x), "is_loaded": bool(x.reader)}
            for x in left
        ]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, document_id: int, **_: Any) -> Response:
        """Delete a document, with everyone's work on it and its history. This can't be undone."""
        if not delete_documents(project=self.project, ids=[document_id], user=self.user):
            raise NotFound("The project has no such document.")
        return Response(status=204)


def _whose(work: AnnotationSet, user: User) -> dict[str, Any]:
    document = work.document
    if work.kind == SetKind.REVIEW:
        whose = "reviewed"
    elif not is_own(work, user):
        whose = "abandoned" if work.status == Status.OPEN else "colleague"
    elif work.is_reference:
        whose = "own"
    else:
        whose = "twice" if is_due_twice(document) else "copy"
    others = live_leases().filter(document=document).exclude(user=user)
    return {
        "work": name_of(work, user),
        "whose": whose,
        "annotator": "" if work.annotator_id == user.pk else author_of(work),
        "held_by": others.values_list("user__username", flat=True),
        "is_disputed": document.state == DocumentState.DISPUTED,
    }


class EditsView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, None

    @extend_schema(request=serializers.EditSerializer, responses=serializers.RevisionSerializer)
    def post(self, request: Request, document_id: int, **_: Any) -> Response:
        """Apply operations to your work, all or none."""
        edit = dict(validated(serializers.EditSerializer, request.data))
        edit |= {"edit_id": edit.pop("id"), "document_id": document_id}

        @cache
        def work() -> AnnotationSet:
            document = get_object_or_404(self.project.documents, pk=document_id)
            return set_for(document, self.user, edit.get("wanted", ""))

        refusing = not edit.pop("keeps_codes", False)
        operations = with_releases(edit["operations"], self.project, work)
        if refusing:
            refuse_needless(operations, work)
        edit["operations"] = held_to_branches(operations, self.project, work, refusing=refusing)
        return Response({"revision": apply_edit(project=self.project, user=self.user, **edit)})


class HistoryView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, None

    @extend_schema(
        parameters=[serializers.HistoryQuerySerializer], responses=serializers.HistorySerializer
    )
    def get(self, request: Request, document_id: int, **_: Any) -> Response:
        """The revisions of the work that you see, the newest first."""
        document = get_object_or_404(self.project.documents, pk=document_id)
        query = validated(serializers.HistoryQuerySerializer, request.query_params)
        page = page_of(query)
        record(Action.VIEWED, self.user, document)
        work = set_for(document, self.user, **query)
        steps = steps_of(work)
        shown = {"revision": work.revision, "count": len(steps), "results": steps[page]}
        return Response(serializers.HistorySerializer(shown).data)

    @extend_schema(request=serializers.RestoreSerializer, responses=serializers.RevisionSerializer)
    def post(self, request: Request, document_id: int, **_: Any) -> Response:
        """Bring back an earlier revision's mentions, details and open suggestions, as a new one.

        Accepted or skipped work that this changes is reopened.
        """
        given = dict(validated(serializers.RestoreSerializer, request.data))
        given |= {"edit_id": given.pop("id"), "document_id": document_id}
        return Response({"revision": restore(project=self.project, user=self.user, **given)})
