"""Django's `migrate`, which every command runs when it is due, with a backup before it."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.commands import migrate

from annotator.backup import migration_state
from annotator.backup.writer import back_up_before, prune_backups
from annotator.database.snapshot import empty_log
from annotator.progress import progress_bar
from annotator.wording import harmless


class Command(migrate.Command):
    def add_arguments(self, parser: Any) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_true", help="if you have made your own")

    def handle(self, *args: Any, **options: Any) -> None:
        only_asks = options["plan"] or options["check_unapplied"]
        wants_backup = not (options["no_backup"] or only_asks)
        if wants_backup and migration_state.is_behind() and migration_state.has_data():
            self._back_up()
        super().handle(*args, **options)
        empty_log()  # a migration may have removed names
        prune_backups("upgrade")
        if not (only_asks or migration_state.is_behind()):
            _under_way().unlink(missing_ok=True)

    def _back_up(self) -> None:
        """An upgrade that was cut off goes on with the backup that it began with."""
        applied, marker = f"{len(migration_state.applied_migrations()):04}", _under_way()
        if marker.exists() and "" < marker.read_text() < applied:
            self.stderr.write("Going on with the upgrade of the database.", str)
            return
        with progress_bar() as show:
            made = back_up_before("upgrade", applied, show)
        marker.write_text(applied)
        self.stderr.write(f"Upgrading the database. Its state before is in {made.file}.", str)
        for fault in made.faults:
            self.stderr.write(harmless(fault), str)


def _under_way() -> Path:
    """It holds the number of migrations that had been applied when the upgrade began."""
    return Path(settings.SUTURE_HOME, "backups", ".upgrading")
