"""Django's `migrate`, which every command runs when it is due, with a backup before it."""

from typing import Any

from django.core.management.commands import migrate

from annotator.backup import migration_state
from annotator.backup.writer import back_up_before, prune_backups
from annotator.commands.base import harmless
from annotator.database.snapshot import empty_log
from annotator.jobs.foreground import progress_bar


class Command(migrate.Command):
    def add_arguments(self, parser: Any) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_true", help="if you have made your own")

    def handle(self, *args: Any, **options: Any) -> None:
        only_asks = options["plan"] or options["check_unapplied"]
        if (
            migration_state.is_behind()
            and migration_state.has_data()
            and not (options["no_backup"] or only_asks)
        ):
            with progress_bar() as show:
                made = back_up_before(
                    "upgrade", f"{len(migration_state.applied_migrations()):04}", show
                )
            self.stderr.write(f"Upgrading the database. Its state before is in {made.file}.", str)
            for fault in made.faults:
                self.stderr.write(harmless(fault), str)
        super().handle(*args, **options)
        empty_log()  # a migration may have removed names
        prune_backups("upgrade")
