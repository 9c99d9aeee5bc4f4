"""The job that loads files, or previews what loading them would do."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Outcome, Project
from annotator.database.pragmas import pragmas
from annotator.errors import UserError
from annotator.formats.columns import ColumnChoice
from annotator.formats.kinds import ReadOptions
from annotator.formats.names import last_part
from annotator.formats.reader import Reader
from annotator.formats.records import Incoming, ReadItem
from annotator.formats.sources import find_entries, find_uploaded
from annotator.formats.text_encodings import EncodingChoice
from annotator.jobs.runner import Run
from annotator.jobs.uploads import discard_upload
from annotator.learning.services import ask_for_suggestions
from annotator.transfer.loading.label_filter import LabelFilter
from annotator.transfer.loading.loader import Loader
from annotator.transfer.loading.report import Report, without_quotations
from annotator.wording import count

_NAMES_SHOWN = 5


def run(run: Run) -> dict[str, Any]:
    project, given = run.project, run.job.parameters
    preview = given.get("preview", False)
    options = _options(project, given)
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
        if given.get("labels"):
            kept = LabelFilter(project, given["labels"])
            kept.check(_watched(Reader(entries, options), run, report, set()))
            options = replace(options, labels=frozenset(kept.words))
            if not preview:
                kept.add_labels()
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
        )
        loader.load(_watched(Reader(entries, options), run, report, set(options.ids or ())))
    if not preview:
        loaded = count(report.summary()["loaded"], "document")
        record(Action.LOADED, run.job.created_by, project, loaded)
        if upload:
            discard_upload(upload=upload)
        ask_for_suggestions(project=project)
    return without_quotations(report.summary()) if upload and not preview else report.summary()


def _options(project: Project, given: dict[str, Any]) -> ReadOptions:
    if given.get("as_suggestions") and any(map(given.get, ("accepted", "all_read", "text_only"))):
        raise UserError(
            "Suggestions are never finished work, nor only text. Choose one of the two."
        )
    return ReadOptions(
        as_suggestions=given.get("as_suggestions", False),
        text_only=given.get("text_only", False),
        all_read=given.get("all_read", False),
        ids=None if given.get("ids") is None else frozenset(given["ids"]),
        columns=ColumnChoice(given.get("text_column"), given.get("name_column")),
        columns_by_table={
            choice["table"]: ColumnChoice(choice.get("text"), choice.get("name"))
            for choice in given.get("columns", ())
        },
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
