"""Giving each mention its rows, or its columns. Each gets at least one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from annotator.annotations.fields import filled_from
from annotator.annotations.models import FieldValue
from annotator.corpus.models import FieldType, Metadatum, Project
from annotator.database.columns import Numbers, text_by_number
from annotator.errors import UserError
from annotator.projects.metadata import is_withheld
from annotator.projects.scheme import TodaysNames
from annotator.results import headings
from annotator.results.findings import Findings
from annotator.results.headings import Heading, of_text
from annotator.results.pairs import Keyed, Pairs, keyed
from annotator.results.question import OF_MENTIONS, Axis
from annotator.results.rolling_up import groups_of

T = TypeVar("T")


class Headings:
    """Numbers the headings of one axis, alike for accepted work and for suggestions."""

    def __init__(self, project: Project, axis: Axis) -> None:
        self._project, self._axis, self._names = project, axis, TodaysNames(project)
        self.listed: list[Heading] = []
        self.numbers: dict[str, int] = {}  # by key

    def of(self, findings: Findings, mentions: Numbers) -> Pairs:
        axis = self._axis
        if axis.is_linked and axis.kind not in OF_MENTIONS:
            raise UserError("A link leads to a mention, which has no field or metadata of its own.")
        if axis.is_linked:
            return self._filled(self._linked(findings, mentions), mentions, headings.UNLINKED)
        if axis.kind in OF_MENTIONS:
            return self._own(findings, mentions)
        if axis.kind == "field":
            values = self._field(findings, _known(self._names.fields, axis.name, "field"))
        else:
            values = self._numbered(self._cells(findings, axis.name), self._shown_cell)
        return self._filled(findings.documents.among(mentions).then(values), mentions)

    def _own(self, findings: Findings, mentions: Numbers) -> Pairs:
        axis = self._axis
        if axis.kind == "concept":
            pairs, codes = _used(findings.codes(axis.name), mentions)
            groups = groups_of(axis, codes, partial(findings.terms, axis.name))
            return self._filled(pairs.then(self._to(groups)), mentions, headings.UNCODED)
        if axis.kind == "words":
            return self._numbered(_used(findings.words(mentions), mentions), of_text)
        if axis.kind == "label":
            labels = self._project.labels.values_list("id", "name")
            numbered = Pairs.of((pk, self._number(Heading(f"={x}", x))) for pk, x in labels)
            return findings.labels.among(mentions).then(numbered)
        type_ = _known(self._names.attributes, axis.name, "attribute")
        values = _used(findings.attribute(type_), mentions)
        return self._filled(self._numbered(values, lambda x: of_text(x or type_.name)), mentions)

    def _linked(self, findings: Findings, mentions: Numbers) -> Pairs:
        """A link counts from either end. A link to a field gives that field's value."""
        axis, to_fields = self._axis, []
        if axis.role:
            members, in_role = findings.events(axis.role)
            links = members.among(mentions).then(in_role)
            links = Pairs(*(side[links.left != links.right] for side in links))
        else:
            type_ = _known(self._names.relations, axis.relation, "relation")
            if type_.is_equivalence:
                raise UserError(f"“{type_.name}” is an equivalence. Choose a relation.")
            links = findings.relations(type_.name)
            links = Pairs.joined(links, links.flipped()).among(mentions)
            if type_.target_fields:
                pairs, fields = _used(findings.field_links(type_.name), mentions)
                for at, name in enumerate(fields):
                    documents = findings.documents.among(pairs.left[pairs.right == at])
                    values = documents.then(self._field(findings, self._names.fields[name]))
                    to_fields.append(self._filled(values, documents.left))
        ends = findings.labels.among(links.right)
        others = ends.left[ends.right == axis.linked_label] if axis.linked_label else ends.left
        return Pairs.joined(links.then(self._own(findings, others)), *to_fields)

    def _field(self, findings: Findings, type_: FieldType) -> Pairs:
        """By document: a person's value, or else that of the metadata."""
        rows = FieldValue.objects.filter(
            type=type_,
            annotation_set__is_reference=True,
            annotation_set__document__in=findings.scope.values("id"),
        )
        own = keyed(*text_by_number(rows, "annotation_set__document", "value"))

        def filled(cell: str) -> Heading:
            if is_withheld(self._project, type_.column, cell):
                return headings.BLANK
            return of_text(filled_from({type_.column: cell}, [type_]).get(type_.name, ""))

        cells = self._numbered(self._cells(findings, type_.column), filled)
        others = cells.among(own.pairs.missing(cells.left))
        return Pairs.joined(self._numbered(own, of_text), others)

    def _cells(self, findings: Findings, key: str) -> Keyed[str]:
        rows = Metadatum.objects.filter(document__in=findings.scope.values("id"), key=key)
        return keyed(*text_by_number(rows if key else rows.none(), "document", "value"))

    def _shown_cell(self, cell: str) -> Heading:
        is_hidden = is_withheld(self._project, self._axis.name, cell)
        return headings.BLANK if is_hidden else of_text(cell)

    def _numbered(self, values: Keyed[str], heading_of: Callable[[str], Heading]) -> Pairs:
        """Of several spellings, the commonest is the title."""
        uses = np.bincount(values.pairs.right, minlength=len(values.keys))
        numbers = np.zeros(len(values.keys), np.int64)
        for at in np.argsort(-uses, kind="stable").tolist():
            numbers[at] = self._number(heading_of(values.keys[at]))
        return Pairs(values.pairs.left, numbers[values.pairs.right])

    def _to(self, groups: Sequence[Sequence[Heading]]) -> Pairs:
        return Pairs.of((at, self._number(x)) for at, some in enumerate(groups) for x in some)

    def _filled(self, pairs: Pairs, mentions: Numbers, gap: Heading = headings.BLANK) -> Pairs:
        return Pairs.joined(pairs, Pairs.all_to(pairs.missing(mentions), self._number(gap))).once()

    def _number(self, heading: Heading) -> int:
        if heading.key not in self.numbers:
            self.numbers[heading.key] = len(self.listed)
            self.listed.append(heading)
        return self.numbers[heading.key]


def _used(values: Keyed[str], mentions: Numbers) -> Keyed[str]:
    """Only those of these mentions."""
    pairs = values.pairs.among(mentions)
    is_used = np.bincount(pairs.right, minlength=len(values.keys)) > 0
    keys = [key for key, used in zip(values.keys, is_used.tolist(), strict=True) if used]
    return Keyed(Pairs(pairs.left, (np.cumsum(is_used) - 1)[pairs.right]), keys)


def _known(types: dict[str, T], name: str, kind: str) -> T:
    if name not in types:
        raise UserError(f"This project has no {kind} “{name}”.")
    return types[name]
