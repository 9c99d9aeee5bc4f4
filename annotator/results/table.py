"""Counting mentions and documents by row and column. Call it all within one snapshot."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from annotator.corpus.models import Document, Project
from annotator.database.columns import Numbers
from annotator.errors import UserError
from annotator.projects.options import fill_options
from annotator.results import forecasts
from annotator.results.axes import Headings
from annotator.results.findings import AcceptedFindings, Findings, Place, SuggestedFindings
from annotator.results.headings import Heading
from annotator.results.pairs import Pairs, distinct, numbers
from annotator.results.question import Question

Count = tuple[int, int]  # mentions, and documents
NONE: Count = 0, 0


class Counts(NamedTuple):
    """Rows and columns are known by their headings' numbers. No total counts anything twice."""

    cells: dict[tuple[int, int], Count]
    rows: dict[int, Count]
    columns: dict[int, Count]
    total: Count


class Tally:
    """Of accepted work, or of suggestions."""

    def __init__(self, table: "Table", findings: Findings) -> None:
        self.findings, question = findings, table.question
        mentions, labels = findings.labels
        mentions = mentions[labels == question.label] if question.label else mentions
        self.left_out = Counter[str]()  # each under its first reason
        for meaning, marked in _marked(table.project, findings, question).items():
            is_out = np.isin(mentions, marked)
            self.left_out[meaning], mentions = int(is_out.sum()), mentions[~is_out]
        self._mentions, self._documents = mentions, findings.documents.among(mentions)
        self._rows = table.rows.of(findings, mentions)
        columns = table.columns
        self._columns = columns.of(findings, mentions) if columns else None

    @cached_property
    def counts(self) -> Counts:
        rows, total = self._counted(self._rows), len(distinct(self._documents.right))
        if self._columns is None:
            return Counts({}, rows, {}, (len(self._mentions), total))
        width = int(self._columns.right.max(initial=0)) + 1
        at, columns = Pairs(np.arange(len(self._rows.left)), self._rows.left).then(self._columns)
        cells = self._counted(Pairs(self._rows.left[at], self._rows.right[at] * width + columns))
        by_place = {divmod(cell, width): count for cell, count in cells.items()}
        return Counts(by_place, rows, self._counted(self._columns), (len(self._mentions), total))

    def _counted(self, pairs: Pairs) -> dict[int, Count]:
        keys, mentions = np.unique(pairs.right, return_counts=True)
        with_documents = pairs.flipped().then(self._documents).once()
        documents = np.unique(with_documents.left, return_counts=True)[1]
        counts = zip(mentions.tolist(), documents.tolist(), strict=True)
        return dict(zip(keys.tolist(), counts, strict=True))

    def mentions_in(self, row: int | None, column: int | None) -> Pairs:
        """Each with its document, in the order of loading."""
        found = self._documents
        for pairs, wanted in ((self._rows, row), (self._columns, column)):
            if pairs is not None and wanted is not None:
                found = found.among(pairs.left[pairs.right == wanted])
        return found.flipped().once().flipped()


def _marked(project: Project, findings: Findings, question: Question) -> dict[str, Numbers]:
    """For each meaning that is left out, the mentions that have it."""
    found = dict.fromkeys(question.left_out, numbers(()))
    types = list(project.attribute_types.all())  # work may have a usual one that is not offered
    fill_options(types)
    for type_ in types:
        meanings = {x: type_.options[x]["meaning"] for x in type_.values}
        if wanted := [x for x in meanings if meanings[x] in found]:
            pairs, values = findings.attribute(type_, wanted)
            for at, meaning in enumerate(map(meanings.__getitem__, values)):
                found[meaning] = np.append(found[meaning], pairs.left[pairs.right == at])
    return found


class Table:
    def __init__(self, project: Project, documents: QuerySet[Document], question: Question) -> None:
        if question.label and not project.labels.filter(pk=question.label).exists():
            raise UserError("That label is no longer in the project.")
        self.project, self.documents, self.question = project, documents, question
        self.rows = Headings(project, question.rows)
        self.columns = Headings(project, question.columns) if question.columns else None
        self.accepted = Tally(self, AcceptedFindings(documents))
        self.forecasts = forecasts.usable(project, documents) if question.with_suggestions else None
        self.suggested = None
        if self.forecasts is not None:
            self.suggested = Tally(self, SuggestedFindings(project, self.forecasts))

    @property
    def tallies(self) -> list[Tally]:
        return [self.accepted, *([self.suggested] if self.suggested else [])]

    def ordered_rows(self, measure: int = 0) -> list[tuple[int, Heading]]:
        return _ordered(self.rows, [x.counts.rows for x in self.tallies], measure)

    def ordered_columns(self, measure: int = 0) -> list[tuple[int, Heading]]:
        totals = [x.counts.columns for x in self.tallies]
        return _ordered(self.columns, totals, measure) if self.columns else []

    def places_in(
        self, row: str | None, column: str | None, *, suggested: bool, hidden: Numbers, page: slice
    ) -> tuple[int, list[Place]]:
        """A cell's mentions, by its headings' keys: how many, and a page of those not `hidden`."""
        tally = self.suggested if suggested else self.accepted
        if tally is None:
            return 0, []
        mentions, documents = tally.mentions_in(
            None if row is None else self.rows.numbers.get(row, -1),
            None if column is None or not self.columns else self.columns.numbers.get(column, -1),
        )
        shown = mentions[~np.isin(documents, hidden)]
        return len(shown), tally.findings.places(shown[page].tolist())


def _ordered(
    headings: Headings, totals: list[dict[int, Count]], measure: int
) -> list[tuple[int, Heading]]:
    """The largest first, and the gaps last."""

    def rank(at: int) -> tuple[object, ...]:
        heading = headings.listed[at]
        sizes = [-some.get(at, NONE)[measure] for some in totals]
        return heading.is_gap, sizes, heading.title.casefold(), heading.key

    return [(at, headings.listed[at]) for at in sorted(set().union(*totals), key=rank)]
