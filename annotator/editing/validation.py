"""Checking the details of an edit against the project's scheme and its terminologies.

What the document's file brought, or what this work has had before, may always come back: an undo,
a split or a merge sends it again.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.http import Http404

from annotator.accounts.models import User
from annotator.annotations.access import set_for
from annotator.annotations.detail_rows import details_in
from annotator.annotations.models import AnnotationSet, DetailKind
from annotator.annotations.replay import Replay
from annotator.annotations.selectors import mentions_in
from annotator.corpus.models import Project
from annotator.editing.code_releases import CodeReleases
from annotator.editing.operations import Operation
from annotator.editing.scheme_rules import SchemeRules
from annotator.errors import UserError
from annotator.formats.records import Detail


def validated_operations(
    operations: Sequence[Operation], project: Project, document_id: int, user: User, wanted: str
) -> list[Operation]:
    """Return them with today's names for their types, and with each code's release.

    It may ask a terminology's server, so call it with no lock held.
    """
    validator = _Validator(operations, project, document_id, user, wanted)
    return [
        {**x, "detail": validator.validated(x["detail"])} if "detail" in x else x
        for x in operations
    ]


class _Validator:
    def __init__(
        self,
        operations: Sequence[Operation],
        project: Project,
        document_id: int,
        user: User,
        wanted: str,
    ) -> None:
        self._operations, self._project, self._document_id = operations, project, document_id
        self._user, self._wanted = user, wanted
        self._rules = SchemeRules(project)
        self._releases = CodeReleases(project, lambda: self._earlier)

    def validated(self, given: dict[str, Any]) -> dict[str, Any]:
        return given | self._corrections(Detail(**given), given.get("release"))

    def _corrections(self, detail: Detail, release: str | None) -> dict[str, str | None]:
        if detail.kind == DetailKind.CODE and detail.value is not None:
            return {"release": self._releases.release_of(detail.name, release)}
        if detail.kind not in SchemeRules.KINDS:
            return {"release": ""}
        label, other = (self._labels.get(id_, "") for id_ in (detail.mention, detail.other))
        detail = self._rules.names.detail(detail, label)
        if detail.value is not None:
            if (fault := self._rules.fault_in_type(detail, label)) and not self._had(detail):
                raise UserError(fault)
            if (fault := self._rules.fault_in_ends(detail, label, other)) and not self._had_on(
                detail, label, other
            ):
                raise UserError(fault)
        return {"name": detail.name, "value": detail.value, "release": ""}

    def _had(self, detail: Detail) -> list[Detail]:
        said = (detail.kind, detail.name, detail.value)
        return [x for x in self._earlier if (x.kind, x.name, x.value) == said]

    def _had_on(self, detail: Detail, *labels: str) -> bool:
        """Whether the work has had it on mentions that now have these labels."""
        ends = ((x.mention, x.other) for x in self._had(detail))
        return any(tuple(self._labels.get(id_, "") for id_ in ids) == labels for ids in ends)

    @cached_property
    def _labels(self) -> dict[str, str]:
        """By id, today's name of each mention's label after the edit."""
        labels = {x.id: x.label for x in mentions_in(self._work)}
        drawn = (x for x in self._operations if x["kind"] in ("add", "change"))
        return labels | {x["id"]: self._rules.label_named(x["label"]) for x in drawn}

    @cached_property
    def _work(self) -> AnnotationSet:
        document = self._project.documents.filter(pk=self._document_id).first()
        if document is None:
            raise Http404("The project has no such document.")
        return set_for(document, self._user, self._wanted)

    @cached_property
    def _earlier(self) -> list[Detail]:
        """Every detail that the work has, or has had."""
        details = details_in(self._work)
        past = Replay(self._work, details).past_details
        return [x for x in (*details, *past) if x.value is not None]
