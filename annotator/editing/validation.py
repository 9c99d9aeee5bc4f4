"""Checking the details of an edit against the project's scheme.

What the document's file brought, or what this work has had before, may always come back: an undo,
a split or a merge sends it again.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from annotator.annotations.detail_rows import details_in
from annotator.annotations.models import AnnotationSet
from annotator.annotations.replay import Replay
from annotator.annotations.selectors import mentions_in
from annotator.editing.operations import Operation
from annotator.editing.scheme_rules import SchemeRules
from annotator.errors import UserError
from annotator.formats.records import Detail


def validated_operations(operations: Sequence[Operation], work: AnnotationSet) -> list[Operation]:
    """Return them with today's names for their types.

    Call it under the document's lock, on the revision that they were made on. Before that, an id
    may stand for another tab's mention, and a type may be about to be merged or deleted.
    """
    validator = _Validator(operations, work)
    return [
        {**x, "detail": validator.validated(x["detail"])}
        if "detail" in x and x["detail"]["kind"] in SchemeRules.KINDS
        else x
        for x in operations
    ]


def details_ever_in(work: AnnotationSet) -> list[Detail]:
    """Every detail that the work has, or has had."""
    details = details_in(work)
    return [x for x in (*details, *Replay(work, details).past_details) if x.value is not None]


class _Validator:
    def __init__(self, operations: Sequence[Operation], work: AnnotationSet) -> None:
        self._operations, self._work = operations, work
        self._rules = SchemeRules(work.document.project)

    def validated(self, given: dict[str, Any]) -> dict[str, Any]:
        labels = self._labels_of(detail := Detail(**given))
        detail = self._rules.names.detail(detail, labels[0])
        if detail.value is not None:
            if (fault := self._rules.fault_in_type(detail, labels[0])) and not self._had(detail):
                raise UserError(fault)
            fault = self._rules.fault_in_ends(detail, *labels)
            if fault and labels not in map(self._labels_of, self._had(detail)):
                raise UserError(fault)
        return given | {"name": detail.name, "value": detail.value}

    def _had(self, detail: Detail) -> list[Detail]:
        said = (detail.kind, detail.name, detail.value)
        return [x for x in self._earlier if (x.kind, x.name, x.value) == said]

    def _labels_of(self, detail: Detail) -> tuple[str, str]:
        return self._labels.get(detail.mention, ""), self._labels.get(detail.other, "")

    @cached_property
    def _labels(self) -> dict[str, str]:
        """By id, today's name of each mention's label after the edit."""
        labels = {x.id: x.label for x in mentions_in(self._work)}
        drawn = (x for x in self._operations if x["kind"] in ("add", "change"))
        return labels | {x["id"]: self._rules.label_named(x["label"]) for x in drawn}

    @cached_property
    def _earlier(self) -> list[Detail]:
        return details_ever_in(self._work)
