"""A load's report: a row for every document, and for everything else worth saying."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Case, QuerySet, When

from annotator.corpus.models import Outcome, ReportRow
from annotator.database.rows import insert_rows
from annotator.formats.identifiers import is_identifier
from annotator.formats.records import (
    IF_SUGGESTED,
    ColumnQuestion,
    EncodingQuestion,
    FormatError,
    Incoming,
)
from annotator.formats.spreadsheets import csv_content
from annotator.jobs.models import Job
from annotator.transfer.loading.encoding_questions import EncodingQuestions

_COLUMNS = ("outcome", "source", "document", "message")
_MOST_TABLES = 5  # in a load whose preview offers each one's columns
WAITS = "It waits for the answer to the question above."
_OPTION = re.compile(r" \(on the command line, with --[^)]*\)")


class Report:
    """Rows gather here until `flush`, which belongs in the transaction that they speak of."""

    def __init__(self, job: Job | None) -> None:
        self._job = job
        given = job.parameters if job else {}
        self._is_upload, self._is_preview = "upload" in given, given.get("preview", False)
        self._waiting = 0
        self._rows: list[tuple[str, str, str, str]] = []
        self._counts: Counter[str] = Counter()
        self._questions: list[dict[str, Any]] = []
        self._encoding_questions = EncodingQuestions()
        self.encodings: dict[str, None] = {}  # the code pages that documents were read in
        self.identifier_columns: dict[str, None] = {}  # that stay out unless chosen
        self._tables: dict[str, tuple[dict[str, None], dict[str, None]]] = {}
        self.annotated = 0
        self.mentions = 0
        self.suggestions = 0
        self._has_predictions = False
        self.true_negatives = 0
        self.doubtful_negatives = False
        self.unfinished = 0  # by their files' word, although the load was told to accept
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
        self._has_predictions |= message.endswith(IF_SUGGESTED)
        if self._is_upload:
            message = _OPTION.sub(" in the preview", message)
        self._rows.append((str(outcome), _storable(source), document, _storable(message)))
        self._counts[outcome] += 1

    def refuse(self, error: FormatError) -> None:
        waits = self._is_preview and isinstance(error, ColumnQuestion | EncodingQuestion)
        self._waiting += waits
        self.add(Outcome.REFUSED, error.where, WAITS if waits else error.cause)
        if isinstance(error, ColumnQuestion):
            self.ask(error.where, "text", error.candidates)
        elif isinstance(error, EncodingQuestion):
            self._encoding_questions.add(error)

    def ask(self, table: str, role: str, candidates: list[str]) -> None:
        listed = [_storable(candidate) for candidate in candidates]
        question = {"table": _storable(table), "role": role, "candidates": listed}
        if question not in self._questions:
            self._questions.append(question)

    def note_row(self, row: Incoming) -> None:
        """Remember its table's columns, of which a person may choose another for the names."""
        if row.table in self._tables or len(self._tables) <= _MOST_TABLES:
            names, others = self._tables.setdefault(row.table, ({}, {}))
            names.update({row.name_column: None} if row.name_column else {})
            others.update(dict.fromkeys(row.metadata))

    def flush(self) -> None:
        if job := self._job:
            insert_rows(ReportRow, ("job_id", *_COLUMNS), ((job.pk, *row) for row in self._rows))
        self._rows.clear()

    def summary(self) -> dict[str, Any]:
        return {
            **{outcome: self._counts[outcome] for outcome in Outcome.values},
            "waiting": self._waiting,
            "annotated": self.annotated,
            "mentions": self.mentions,
            "suggestions": self.suggestions,
            "has_predictions": self._has_predictions,
            "true_negatives": self.true_negatives,
            "doubtful_negatives": self.doubtful_negatives,
            "unfinished": self.unfinished,
            "labels": list(self.labels),
            "questions": self._questions,
            "tables": [
                {
                    "table": _storable(table),
                    "name": next(iter(names), ""),
                    "name_identifies": any(map(is_identifier, names)),
                    "columns": [*names | others],
                }
                for table, (names, others) in self._tables.items()
                if len(self._tables) <= _MOST_TABLES and (names or others)
            ],
            "identifier_columns": list(self.identifier_columns),
            "encodings": list(self.encodings),
            "encoding_questions": self._encoding_questions.summary(),
        }


def summary_of(job: Job) -> dict[str, Any] | None:
    """None until the load has succeeded. What an earlier release did not count is empty."""
    return Report(None).summary() | job.result if job.result else None


def without_quotations(summary: dict[str, Any]) -> dict[str, Any]:
    """A load's summary is kept for good, so it loses the words of the files that it refused."""
    questions = summary.get("encoding_questions", ())
    bare = [question | {"candidates": [], "by_file": []} for question in questions]
    return summary | {"encoding_questions": bare}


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
