"""What every `suture` command that uses the database shares."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from filelock import FileLock

from annotator.backup.data_lock import using_the_data
from annotator.backup.migration_state import is_behind
from annotator.database.faults import home_fault
from annotator.errors import UserError


class SutureCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--verbosity",
        "--version",
    }
    uses_database, runs_alone = True, False

    def execute(self, *args: Any, **options: Any) -> Any:
        with using_the_data(alone=self.runs_alone):
            if self.uses_database:
                migrate_if_needed()
            return super().execute(*args, **options)


def migrate_if_needed() -> None:
    if not is_behind():
        return
    if fault := home_fault():
        raise UserError(
            f"{fault} The database has to be upgraded before anything else can use it. "
            "`suture backup` can take it to another disk as it is, to be restored there."
        )
    with FileLock(settings.SUTURE_HOME / "migrate.lock"):
        if is_behind():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
