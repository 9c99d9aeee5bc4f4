"""`suture backup`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.backup.integrity import ADVICE
from annotator.backup.layout import summary
from annotator.backup.migration_state import has_data, is_behind
from annotator.backup.writer import back_up
from annotator.commands.base import SutureCommand, migrate_if_needed
from annotator.errors import UserError
from annotator.formats.limits import MB
from annotator.progress import progress_bar
from annotator.wording import harmless


class Command(SutureCommand):
    help = "Write the database, models and terminologies to one file. People may work meanwhile."
    uses_database = False  # it takes the database as it is, also before an upgrade

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="a zip, and not encrypted")

    def handle(self, *_: Any, file: Path, **__: Any) -> None:
        if not has_data():
            if file.exists():  # as in a nightly job that lacks its settings
                raise UserError(
                    f"There is nothing to back up in {settings.SUTURE_HOME}, so {file} stays. "
                    "Are SUTURE_HOME and DATABASE_URL set?"
                )
            migrate_if_needed()
        with progress_bar() as show:
            made = back_up(file, show)
        if not is_behind():
            record(Action.EXPORTED, None, detail="Made a backup")
        size = max(made.file.stat().st_size / MB, 0.1)
        held = f"{summary(made.manifest)} to {made.file} ({size:,.1f} MB)"
        if made.faults:
            kept = f" {file} stays as it was." if file.exists() else ""
            lines = ["The backup is incomplete.", *made.faults, f"Wrote the rest, {held}.{kept}"]
            raise UserError("\n".join(map(harmless, [*lines, ADVICE])))
        self.stdout.write(f"Backed up {held}.")
