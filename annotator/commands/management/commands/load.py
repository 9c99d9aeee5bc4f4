"""`suture load`."""

import shlex
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.commands.base import SutureCommand
from annotator.corpus.models import Outcome, Split
from annotator.errors import UserError
from annotator.formats.ids import read_ids
from annotator.formats.records import FILE, NAMES
from annotator.formats.targets import write_file
from annotator.formats.text_encodings import EncodingChoice, checked_encoding
from annotator.jobs.foreground import run_here
from annotator.jobs.models import Job
from annotator.projects.services import find_or_create_project
from annotator.transfer.loading.report import report_csv, rows_of, without_quotations
from annotator.wording import count, harmless


class Command(SutureCommand):
    help = "Load files, folders or zips into a project, which is created if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project", metavar="PROJECT")
        add("paths", metavar="PATH", nargs="+", type=Path)
        kinds = parser.add_mutually_exclusive_group().add_argument
        kinds(
            "--accepted", action="store_true", help="annotations are finished work, and may train"
        )
        kinds("--as-suggestions", action="store_true", help="annotations are another system's")
        add("--all-read", action="store_true", help="so JSON records without spans are finished")
        add("--text-only", action="store_true", help="leave out annotations and .conf files")
        add("--ids", metavar="FILE", type=Path, help="keep the documents that FILE names")
        add("--labels", metavar="L", nargs="+", help="keep only these labels")
        add(
            "--label-as",
            metavar=("L", "OURS"),
            nargs=2,
            action="append",
            help="read the files' label L as the project's label OURS; may be repeated",
        )
        add("--update-metadata", action="store_true", help="of rows that are loaded already")
        add("--split", choices=Split.values, help="default: by the text's hash")
        add("--text-column", metavar="NAME", help="a table's column of texts")
        add("--name-column", metavar="NAME", help="a table's column of names; '' numbers the rows")
        add("--keep-columns", metavar="NAME", nargs="+", help="though they may identify a person")
        add("--encoding", metavar="NAME", help="of files that are not Unicode, such as cp1250")
        add(
            "--encoding-of",
            metavar=("FILE", "NAME"),
            nargs=2,
            action="append",
            help="of one file, as the report names it; may be repeated",
        )
        add("--name-encoding", metavar="NAME", help="of such files' names, such as cp852")
        add("--report", metavar="FILE", type=Path, help="write the whole report as CSV")

    def handle(self, *_: Any, **options: Any) -> None:
        paths = options["paths"]
        if not any(path.exists() for path in paths):
            raise UserError(f"{paths[0]}: There is no such file or folder.")
        encoding, of_names = (
            checked_encoding(name) if (name := options[key]) else None
            for key in ("encoding", "name_encoding")
        )
        ids = read_ids(options["ids"], EncodingChoice(encoding)) if options["ids"] else None
        by_file = {FILE + x: checked_encoding(name) for x, name in options["encoding_of"] or ()}
        passed = ("accepted", "text_only", "labels", "split", "text_column", "name_column")
        parameters = {
            **{name: options[name] for name in passed},
            "as_suggestions": options["as_suggestions"],
            "all_read": options["all_read"],
            "labels_as": dict(options["label_as"] or ()),
            "update_metadata": options["update_metadata"],
            "keep_columns": options["keep_columns"],
            "paths": [str(path.absolute()) for path in paths],
            "ids": sorted(ids) if ids else None,
            "encoding": encoding,
            "encodings": by_file | ({NAMES: of_names} if of_names else {}),
        }
        project = find_or_create_project(options["project"])
        job = run_here(project=project, kind="load", parameters=parameters)
        counts = job.result
        Job.objects.filter(pk=job.pk).update(result=without_quotations(counts))
        for row in rows_of(job).exclude(outcome__in=[Outcome.LOADED, Outcome.DUPLICATE]).iterator():
            stream = self.stderr if row.outcome == Outcome.REFUSED else self.stdout
            stream.write(harmless(f"{row.outcome}: {row.source}: {row.message}"))
        if options["report"]:
            write_file(options["report"], report_csv(job))
        for question in counts["encoding_questions"]:
            self._ask(question, is_alone=len(counts["encoding_questions"]) == 1 and not by_file)
        others = [f"{o}: {counts[o]:,}" for o in reversed(Outcome.values[:-1]) if counts[o]]
        noun = "suggestion" if options["as_suggestions"] else "mention"
        loaded = f"{count(counts['loaded'], 'document')} with {count(counts[f'{noun}s'], noun)}"
        self.stdout.write("; ".join([f"Loaded {loaded} into {project.name}", *others]) + ".")
        if negatives := counts["true_negatives"]:
            self.stdout.write(f"Accepted with no mention, as true negatives: {negatives:,}.")
        if unfinished := counts["unfinished"]:
            self.stdout.write(
                f"Not accepted, since a file or Suture's record says unfinished: {unfinished:,}."
            )
        if counts["annotated"] and counts["mentions"] and not options["accepted"]:
            self.stdout.write(
                "They are open work. If they are finished, load them with --accepted."
            )
        if counts["refused"]:
            raise SystemExit(1)
        if not counts["loaded"] and not counts["duplicate"]:
            self.stderr.write("No document was found.")
            if counts["skipped"] and not counts["has_scheme"]:
                raise SystemExit(1)

    def _ask(self, question: dict[str, Any], *, is_alone: bool) -> None:
        first, others = question["files"][0], question["count"] - 1
        files = first + (f" and {count(others, 'other file')}" if others else "")
        if question["group"] == NAMES:
            option = "--name-encoding"
        elif others or is_alone:
            option = "--encoding"
        else:
            option = f"--encoding-of {shlex.quote(first)}"
        self.stderr.write(harmless(f"Load {files} again with the option that reads right:"))
        for candidate in question["candidates"]:
            words = "  ".join(candidate["words"])
            self.stderr.write(harmless(f"  {option} {candidate['encoding']:<13} {words}"))
        if question["by_file"]:
            self.stderr.write("If the files differ, add --encoding-of FILE NAME for the odd ones.")
