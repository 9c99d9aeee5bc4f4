"""A load's report: a row for every document, and for everything else worth saying."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Case, QuerySet, When

from annotator.bulk import insert_rows
from annotator.corpus.models import Outcome, ReportRow
from annotator.formats.records import ColumnQuestion, FormatError
from annotator.formats.writing import csv_content
from annotator.jobs.models import Job

_COLUMNS = ("outcome", "source", "document", "message")


class Report:
    """Rows gather here until `flush`, which belongs in the transaction that they speak of."""

    def __init__(self, job: Job | None) -> None:
        self._job = job
        self._rows: list[tuple[str, str, str, str]] = []
        self._counts: Counter[str] = Counter()
        self._questions: list[dict[str, Any]] = []
        self.annotated = 0
        self.mentions = 0
        self.true_negatives = 0
        self.labels: dict[str, None] = {}

    def start_over(self, *, keep_remarks: bool) -> None:
        """After an attempt that was cut off. What it stored is now found again as duplicates, so
        only its rows can still say what was repaired or flagged."""
        rows = ReportRow.objects.filter(job=self._job)
        kept = (Outcome.REPAIRED, Outcome.FLAGGED) if keep_remarks else ()
        rows.exclude(outcome__in=kept).delete()
        self._counts = Counter(rows.values_list("outcome", flat=True))

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, outcome: str, source: str, message: str = "", document: str = "") -> None:
        self._rows.append((str(outcome), _storable(source), document, _storable(message)))
        self._counts[outcome] += 1

    def refuse(self, error: FormatError) -> None:
        self.add(Outcome.REFUSED, error.where, error.cause)
        if isinstance(error, ColumnQuestion):
            self.ask(error.where, error.role, error.candidates)

    def ask(self, table: str, role: str, candidates: list[str]) -> None:
        listed = [_storable(candidate) for candidate in candidates]
        question = {"table": _storable(table), "role": role, "candidates": listed}
        if question not in self._questions:
            self._questions.append(question)

    def flush(self) -> None:
        if job := self._job:
            insert_rows(ReportRow, ("job_id", *_COLUMNS), ((job.pk, *row) for row in self._rows))
        self._rows.clear()

    def summary(self) -> dict[str, Any]:
        return {
            **{outcome: self._counts[outcome] for outcome in Outcome.values},
            "annotated": self.annotated,
            "mentions": self.mentions,
            "true_negatives": self.true_negatives,
            "labels": list(self.labels),
            "questions": self._questions,
        }


def _storable(text: str) -> str:
    """A message may quote the very bytes that made a file unreadable."""
    text = text.replace("\0", "\ufffd")
    return text if text.isascii() else text.encode(errors="replace").decode()


def rows_of(job: Job) -> QuerySet[ReportRow]:
    """What needs attention comes first."""
    rank = Case(*(When(outcome=outcome, then=at) for at, outcome in enumerate(Outcome.values)))
    return job.report.order_by(rank, "id")


def report_csv(job: Job) -> Iterator[bytes]:
    return csv_content(_COLUMNS, rows_of(job).values_list(*_COLUMNS).iterator())
