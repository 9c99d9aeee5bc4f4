"""`suture export`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.accounts.selectors import find_user
from annotator.coding.bindings import terminologies_suggested
from annotator.commands.base import SutureCommand
from annotator.errors import UserError
from annotator.formats.export_files import FORMATS
from annotator.learning.suggestions import terms
from annotator.learning.suggestions.failures import unread_documents
from annotator.learning.suggestions.selectors import current_version, waiting_documents
from annotator.progress import progress_bar
from annotator.projects.services import find_project
from annotator.transfer.exporting import Export
from annotator.wording import count


class Command(SutureCommand):
    help = "Write a project's accepted documents to a folder or a .zip."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("out", metavar="OUT", type=Path, help="a folder, .zip, .jsonl or .csv")
        parser.add_argument("--format", choices=FORMATS, help="default: brat, or OUT's extension")
        parser.add_argument(
            "--annotator", metavar="USERNAME", help="this person's own work instead"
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

    def handle(self, *_: Any, **options: Any) -> None:
        project, out = find_project(options["project"]), options["out"]
        by_extension = {".jsonl": "jsonl", ".csv": "csv"}.get(out.suffix.lower(), "brat")
        export = Export(
            project=project,
            format=options["format"] or by_extension,
            selection=options["selection"] or "accepted",
            person=find_user(options["annotator"]) if options["annotator"] else None,
        )
        if export.selection == "suggestions":
            self._tell_what_is_missing(export)
        export.note(None)
        total = export.chosen.count()
        with progress_bar() as show:
            export.on_progress = lambda done: show(done, total, "Exporting")
            export.write(out)
        self.stdout.write(f"Exported {count(export.written, 'document')} to {out}.")
        if not export.written and export.selection == "accepted":
            self.stdout.write("None is accepted yet; --all exports the others too.")

    def _tell_what_is_missing(self, export: Export) -> None:
        project = export.project
        if terms.is_due(project):
            self.stderr.write("Terms go by spelling until `suture preannotate` has embedded them.")
        if not (version := current_version(project)):
            if names := terminologies_suggested(project):
                self.stderr.write(f"There is no model yet, so terms of {names} are suggested.")
                return
            if not export.chosen.filter(annotation_sets__mentions__isnull=False).exists():
                raise UserError(f"{project.name} has no model yet. Run `suture train` first.")
            self.stderr.write("There is no model yet, so details are suggested by rules alone.")
            return
        if waiting := waiting_documents(version).count():
            self.stderr.write(
                f"The current model has yet to read {count(waiting, 'document')}. "
                "`suture preannotate` makes their suggestions."
            )
        if unread := unread_documents(project).count():
            self.stderr.write(
                f"The current model could not read {count(unread, 'document')}, and suggests "
                "nothing there. `suture preannotate` tries again, and names the cause."
            )
