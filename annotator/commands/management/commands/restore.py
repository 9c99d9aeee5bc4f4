"""`suture restore`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.backup import layout, migration_state
from annotator.backup.integrity import file_faults, sqlite_damage
from annotator.backup.reader import open_backup
from annotator.backup.restore import restore
from annotator.backup.writer import back_up_before, prune_backups
from annotator.commands.base import SutureCommand
from annotator.errors import UserError
from annotator.progress import progress_bar
from annotator.wording import harmless


class Command(SutureCommand):
    help = "Bring a backup back, into SQLite or PostgreSQL. Stop Suture first."
    uses_database, runs_alone = False, True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="the data that is here, which is backed up first"
        )

    def handle(self, *_: Any, file: Path, replace: bool, **__: Any) -> None:
        mark = f"{timezone.now():%Y-%m-%d-%H%M%S}"
        with open_backup(file) as backup, progress_bar() as show:
            damage = sqlite_damage()
            if (damage or migration_state.has_data()) and not replace:
                raise UserError(
                    "This installation has data of its own. "
                    "--replace keeps that in the data folder's backups, and then replaces it."
                )
            if damage:
                aside = Path(settings.SUTURE_HOME, "backups", f"damaged-{mark}")
                restore(backup, show, aside=aside)
                self.stdout.write(f"What was here was damaged, and has been moved to {aside}.")
            else:
                if migration_state.has_data():
                    kept = back_up_before("restore", mark, show)
                    self.stdout.write(f"What was here is in {kept.file}.")
                restore(backup, show)
        prune_backups("restore")
        record(Action.LOADED, None, detail=f"Restored the backup of {backup.created_at} UTC")
        self.stdout.write(
            f"Restored {layout.summary(backup.manifest)}, as of {backup.created_at} UTC."
        )
        if faults := file_faults(
            migration_state.models_after(migration_state.applied_migrations())
        ):
            self.stderr.write(
                "\n".join(map(harmless, ["The backup was incomplete.", *faults.values()]))
            )
