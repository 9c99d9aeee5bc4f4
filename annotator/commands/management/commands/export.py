"""`suture export`."""

from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from annotator.accounts.models import User
from annotator.accounts.selectors import find_user
from annotator.annotations.authors import LoadedReader, loaded_readers
from annotator.coding.bindings import terminologies_suggested
from annotator.commands.base import SutureCommand
from annotator.corpus.models import Project
from annotator.errors import UserError
from annotator.formats.export_files import FORMAT_NAMES
from annotator.formats.export_writing import format_for
from annotator.formats.redaction.dates import ORDERS
from annotator.formats.redaction.replacing import Redaction
from annotator.jobs.foreground import run_here
from annotator.learning.models import LoadedSuggestions
from annotator.learning.suggestions import terms
from annotator.learning.suggestions.failures import unread_documents
from annotator.learning.suggestions.selectors import current_version, outdated_documents
from annotator.progress import progress_bar
from annotator.projects.services import find_project
from annotator.transfer.exporting import Export
from annotator.transfer.redacting import WHAT_IT_REMOVES, Leftover, LeftoversError, chosen_redaction
from annotator.wording import count, harmless


def _person(project: Project, name: str) -> User | LoadedReader:
    return next((x for x in loaded_readers(project) if x.title == name), None) or find_user(name)


class Command(SutureCommand):
    help = "Write a project's accepted documents to a folder or a .zip."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("out", metavar="OUT", type=Path, help="a folder, a .zip or a file")
        parser.add_argument(
            "--format", choices=FORMAT_NAMES, help="default: brat, or OUT's extension"
        )
        parser.add_argument(
            "--annotator",
            metavar="NAME",
            help="this person's own work instead, also a loaded reader's",
        )
        which = parser.add_mutually_exclusive_group()
        for selection, explanation in (
            ("all", "every document, whatever its status"),
            ("suggestions", "instead the documents not yet accepted, with their suggestions"),
        ):
            which.add_argument(
                f"--{selection}",
                dest="selection",
                action="store_const",
                const=selection,
                help=explanation,
            )
        parser.add_argument(
            "--anyway",
            action="store_true",
            help="--suggestions as they are, without reading the rest first; "
            "--redacted although marked words stand unmarked elsewhere",
        )
        add = parser.add_argument_group("a corpus without its marked identifiers").add_argument
        add("--redacted", action="store_true", help=WHAT_IT_REMOVES)
        add("--shift-dates", action="store_true", help="move whole dates, in place of placeholders")
        add("--date-order", choices=ORDERS, default="", help="of 03/04/2021, where that is unclear")
        add("--keep-notes", action="store_true", help="the notes on mentions")
        add("--keep-metadata", action="store_true", help="and the fields that are free text")

    def handle(self, *_: Any, **options: Any) -> None:
        project, out = find_project(options["project"]), options["out"]
        redaction = Redaction(**{x.name: options[x.name] for x in fields(Redaction)})
        export = Export(
            project=project,
            format=options["format"] or format_for(out),
            redaction=chosen_redaction(redaction, is_wanted=options["redacted"]),
            anyway=options["anyway"],
            selection=options["selection"] or "accepted",
            person=_person(project, options["annotator"]) if options["annotator"] else None,
        )
        if export.selection == "suggestions":
            if not export.anyway:
                self._read_the_rest(project)
            self._tell_what_is_missing(export)
        export.note(None)
        total = export.chosen.count()
        try:
            with progress_bar() as show:
                export.on_progress = lambda done: show(done, total, "Exporting")
                export.write(out)
        except LeftoversError as error:
            self._list(error.leftovers)
            raise
        self.stdout.write(f"Exported {count(export.written, 'document')} to {out}.")
        for remark in (*export.remarks, *([WHAT_IT_REMOVES] if export.redaction else [])):
            self.stdout.write(remark)
        if not export.written and export.selection == "accepted" and not export.redaction:
            self.stdout.write("None is accepted yet; --all exports the others too.")

    def _list(self, leftovers: list[Leftover]) -> None:
        for x in leftovers:
            why = (
                f"is marked as {x.label} elsewhere" if x.is_marked_elsewhere else f"fits {x.label}"
            )
            places = f"{count(x.places, 'place')}, such as {x.example['name']}"
            self.stdout.write(harmless(f"“{x.words}” {why}, and stands unmarked in {places}."))

    def _read_the_rest(self, project: Project) -> None:
        version = current_version(project)
        if not version or not (outdated := outdated_documents(version).count()):
            return
        self.stderr.write(f"Version {version.number} first reads {count(outdated, 'document')}.")
        try:
            run_here(project=project, kind="preannotate", parameters={"all": True})
        except UserError as error:
            raise UserError(f"{error} --anyway exports the suggestions as they are.") from error

    def _tell_what_is_missing(self, export: Export) -> None:
        project = export.project
        if terms.is_due(project):
            self.stderr.write("Terms go by spelling until `suture preannotate` has embedded them.")
        if not (version := current_version(project)):
            loaded = LoadedSuggestions.objects.filter(document__project=project)
            if loaded.exists() or project.labels.exclude(patterns=[]).exists():
                return
            if names := terminologies_suggested(project):
                self.stderr.write(f"There is no model yet, so terms of {names} are suggested.")
                return
            if not export.chosen.filter(annotation_sets__mentions__isnull=False).exists():
                raise UserError(f"{project.name} has no model yet. Run `suture train` first.")
            self.stderr.write("There is no model yet, so details are suggested by rules alone.")
            return
        if outdated := outdated_documents(version).count():
            self.stderr.write(
                f"The current model has yet to read {count(outdated, 'document')}. "
                "`suture preannotate` makes their suggestions."
            )
        if unread := unread_documents(project).count():
            self.stderr.write(
                f"The current model could not read {count(unread, 'document')}, and suggests "
                "nothing there. `suture preannotate` tries again, and names the cause."
            )
