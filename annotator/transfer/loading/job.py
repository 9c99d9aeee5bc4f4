"""The job that loads files, or previews what loading them would do."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db import transaction

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Outcome, Project
from annotator.database.pragmas import pragmas
from annotator.errors import UserError
from annotator.formats.kinds import ReadOptions
from annotator.formats.names import last_part
from annotator.formats.reader import Reader
from annotator.formats.records import Incoming, ReadItem
from annotator.formats.sources import find_entries, find_uploaded
from annotator.formats.text_encodings import EncodingChoice
from annotator.jobs.runner import Run
from annotator.jobs.uploads import discard_upload
from annotator.learning.services import ask_for_suggestions
from annotator.transfer.loading.corrected_cells import CorrectedCells
from annotator.transfer.loading.label_choices import LabelChoices
from annotator.transfer.loading.label_filter import LabelFilter
from annotator.transfer.loading.loader import Loader
from annotator.transfer.loading.report import Report, without_quotations
from annotator.transfer.loading.table_choices import TableChoices
from annotator.transfer.loading.trace import traced
from annotator.transfer.renaming import Renamed
from annotator.wording import count

_NAMES_SHOWN = 5


def run(run: Run) -> dict[str, Any]:
    project, given = run.project, run.job.parameters
    preview = given.get("preview", False)
    tables, labels = TableChoices(project, given), LabelChoices(project, given.get("labels_as", {}))
    options = _options(project, given, tables)
    upload = project.uploads.filter(pk=given["upload"]).first() if "upload" in given else None
    if "upload" in given and not upload:
        raise UserError("The uploaded files are no longer here. Drop them again.")
    report = Report(run.job)
    report.start_over(keep_remarks=not preview)
    with ExitStack() as opened:
        # A load makes millions of small objects and no cycles, so collecting often finds nothing.
        opened.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(100_000)
        # Each batch touches pages all over the indexes of phrases, names and hashes. With SQLite's
        # 2 MB of cache and 1,000 pages of log, a large load would read and copy them over and over.
        opened.enter_context(pragmas(cache_size=-65_536, wal_autocheckpoint=16_000))
        paths = [Path(path) for path in given.get("paths", ())]
        encodings = EncodingChoice(given.get("encoding"), given.get("encodings", {}))
        if upload:
            entries = list(find_uploaded(upload.folder, opened, encodings))
        else:
            entries = list(find_entries(paths, opened, encodings=encodings))
        if not preview:
            with traced(run.job, project):
                labels.store()
        if given.get("labels"):
            kept = LabelFilter(project, given["labels"])
            kept.check(_watched(Reader(entries, options), run, report, set()))
            options = replace(options, labels=frozenset(kept.words))
            if not preview:
                with traced(run.job, project):
                    kept.add_labels()
        cells, update = CorrectedCells(project, report, tables), given.get("update_metadata", False)

        @contextmanager
        def around(batch: Sequence[Incoming]) -> Iterator[None]:
            with nullcontext() if preview else traced(run.job, project, [x.name for x in batch]):
                yield
                cells.compare(batch, update=update and not preview)

        def as_chosen() -> Iterator[ReadItem]:
            renamed = Renamed(project)
            for item in _watched(Reader(entries, options), run, report, set(options.ids or ())):
                tables.apply(item)
                renamed.apply(item)
                labels.note(item)
                report.note(item)
                yield item

        loader = Loader(
            project=project,
            report=report,
            accepted=given.get("accepted", False),
            as_suggestions=options.as_suggestions,
            split=given.get("split"),
            labels=options.labels,
            keep_columns=given.get("keep_columns") or (),
            user=run.job.created_by,
            preview=preview,
            confirm=run.confirm,
            around=around,
        )
        loader.load(as_chosen())
    tables.tell(report)
    labels.tell(report)
    cells.tell(update=update, preview=preview)
    with transaction.atomic():
        run.confirm()
        with around(()):
            if not preview:
                tables.store_fields(run.job.created_by)
        report.flush()
    if not preview:
        loaded = count(report.summary()["loaded"], "document")
        record(Action.LOADED, run.job.created_by, project, loaded)
        if upload:
            discard_upload(upload=upload)
        ask_for_suggestions(project=project)
    return without_quotations(report.summary()) if upload and not preview else report.summary()


def _options(project: Project, given: dict[str, Any], tables: TableChoices) -> ReadOptions:
    if given.get("as_suggestions") and any(map(given.get, ("accepted", "all_read", "text_only"))):
        raise UserError(
            "Suggestions are never finished work, nor only text. Choose one of the two."
        )
    return ReadOptions(
        as_suggestions=given.get("as_suggestions", False),
        text_only=given.get("text_only", False),
        all_read=given.get("all_read", False),
        ids=None if given.get("ids") is None else frozenset(given["ids"]),
        columns=tables.default,
        columns_by_table=tables.by_table,
        stored_text=lambda name: (
            project.documents.filter(name=name).values_list("text", flat=True).first()
        ),
    )


def _watched(reader: Reader, run: Run, report: Report, unseen: set[str]) -> Iterator[ReadItem]:
    """The reader's items, while reporting progress and noting the ids that nothing matched."""
    documents = 0
    for item in reader:
        if isinstance(item, Incoming):
            documents += 1
            unseen.difference_update((item.name, last_part(item.name)))
        run.progress(reader.done, reader.total, f"Read {count(documents, 'document')}")
        yield item
    run.progress(reader.total, reader.total, f"Read {count(documents, 'document')}")
    if unseen:
        names = ", ".join(sorted(unseen)[:_NAMES_SHOWN]) + (", …" * (len(unseen) > _NAMES_SHOWN))
        report.add(
            Outcome.SKIPPED, "--ids", f"Names that match no document ({len(unseen):,}): {names}"
        )
