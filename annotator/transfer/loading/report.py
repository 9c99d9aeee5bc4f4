"""A load's report: a row for every document, and for everything else worth saying."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Case, QuerySet, When

from annotator.corpus.models import Outcome, ReportRow
from annotator.database.rows import insert_rows
from annotator.formats.records import (
    IF_SUGGESTED,
    ColumnQuestion,
    Configuration,
    EncodingQuestion,
    FormatError,
    Incoming,
    LeftOut,
    ReadItem,
)
from annotator.formats.spreadsheets import csv_content
from annotator.jobs.models import Job
from annotator.transfer.loading.encoding_questions import EncodingQuestions

_COLUMNS = ("outcome", "source", "document", "message")
_SAMPLES, _SAMPLE_CHARACTERS = 3, 400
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
        self._tables: list[dict[str, Any]] = []
        self._samples: list[Incoming] = []
        self.label_choices: list[dict[str, Any]] = []
        self.other_metadata = 0  # documents
        self.annotated = 0
        self.mentions = 0
        self.suggestions = 0
        self._has_predictions = self._has_scheme = False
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
        if isinstance(error, LeftOut):
            self.add(Outcome.SKIPPED, error.where, error.cause)
            return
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

    def add_table(self, **facts: Any) -> None:
        self._tables.append({key: _storable(x) for key, x in facts.items()})

    def note(self, item: ReadItem) -> None:
        """A preview shows its first documents."""
        self._has_scheme |= isinstance(item, Configuration)
        if self._is_preview and isinstance(item, Incoming) and len(self._samples) < _SAMPLES:
            self._samples += [item] if all(x.text != item.text for x in self._samples) else []

    def not_refused(self) -> set[str]:
        """Of the names in this batch."""
        refused = {name for outcome, _, name, _ in self._rows if outcome == Outcome.REFUSED}
        return {name for _, _, name, _ in self._rows} - refused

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
            "has_scheme": self._has_scheme,
            "has_predictions": self._has_predictions,
            "true_negatives": self.true_negatives,
            "doubtful_negatives": self.doubtful_negatives,
            "unfinished": self.unfinished,
            "labels": list(self.labels),
            "questions": self._questions,
            "label_choices": self.label_choices,
            "other_metadata": self.other_metadata,
            "tables": self._tables,
            "samples": [{"name": x.name, "text": _opening(x.text)} for x in self._samples],
            "identifier_columns": list(self.identifier_columns),
            "encodings": list(self.encodings),
            "encoding_questions": self._encoding_questions.summary(),
        }


def summary_of(job: Job) -> dict[str, Any] | None:
    """None until the load has succeeded. What an earlier release did not count is empty."""
    if not job.result:
        return None
    summary: dict[str, Any] = Report(None).summary() | job.result
    unsaid = {"documents": 0, "text": "", "as_fields": []}
    return summary | {"tables": [unsaid | table for table in summary["tables"]]}


def without_quotations(summary: dict[str, Any]) -> dict[str, Any]:
    """A load's summary is kept for good, so it loses the words of the files that it refused."""
    questions = summary.get("encoding_questions", ())
    bare = [question | {"candidates": [], "by_file": []} for question in questions]
    return summary | {"encoding_questions": bare}


def _opening(text: str) -> str:
    return text[:_SAMPLE_CHARACTERS] + "…" * (len(text) > _SAMPLE_CHARACTERS)


def _storable(text: Any) -> Any:
    """A message may quote the very bytes that made a file unreadable."""
    if not isinstance(text, str):
        return list(map(_storable, text)) if isinstance(text, list) else text
    text = text.replace("\0", "\ufffd")
    return text if text.isascii() else text.encode(errors="replace").decode()


def rows_of(job: Job) -> QuerySet[ReportRow]:
    """What needs attention comes first."""
    rank = Case(*(When(outcome=outcome, then=at) for at, outcome in enumerate(Outcome.values)))
    return job.report.order_by(rank, "id")


def report_csv(job: Job) -> Iterator[bytes]:
    return csv_content(_COLUMNS, rows_of(job).values_list(*_COLUMNS).iterator())
