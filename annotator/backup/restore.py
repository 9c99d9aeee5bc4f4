"""Bringing a backup back, whole or not at all.

Its rows go into the tables as they were when it was made, and are then migrated as in an upgrade.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotator.backup import layout, migration_state
from annotator.backup.id_counters import set_last_id
from annotator.backup.integrity import file_faults
from annotator.backup.reader import Backup
from annotator.backup.writer import Progress
from annotator.database.rows import insert_rows
from annotator.errors import UserError

_AT_ONCE = 500


def restore(backup: Backup, progress: Progress, aside: Path | None = None) -> None:
    """In place of whatever is there. Nothing else may be running.

    A damaged SQLite database, and the files that only it names, are moved to the folder `aside`.
    """
    home, names = Path(settings.SUTURE_HOME), backup.manifest["files"]
    workshop = home / ".restoring"
    shutil.rmtree(workshop, ignore_errors=True)
    workshop.mkdir(mode=0o700)
    try:
        for number, name in enumerate(names):
            progress(number, len(names), "Restoring models and terminologies")
            backup.unpack(name, workshop)
        with _new_sqlite(workshop, aside) if connection.vendor == "sqlite" else _new_postgresql():
            _fill(backup, progress)
            # What the backup lacks, or has only in a damaged state, may be whole here.
            lacking = file_faults(
                migration_state.models_after(migration_state.applied_migrations()), workshop
            )
            # Their names are random and their content fixed, so the old database loses nothing.
            for name in set(names) - {layout.SECRET_KEY}:
                if _entry_of(name) not in lacking or not (home / name).exists():
                    (home / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(workshop / name, home / name)
        if layout.SECRET_KEY in names:
            (workshop / layout.SECRET_KEY).chmod(0o600)
            (workshop / layout.SECRET_KEY).replace(home / layout.SECRET_KEY)
    finally:
        shutil.rmtree(workshop, ignore_errors=True)
    _clear_the_rest(home, [*names, *lacking], aside)


def _fill(backup: Backup, progress: Progress) -> None:
    executor = MigrationExecutor(connection)
    graph, wanted = executor.loader.graph, set(backup.migrations)
    everything = executor.migration_plan(graph.leaf_nodes())
    executor.migrate([], [x for x in everything if (x[0].app_label, x[0].name) in wanted])
    done, label = 0, ""
    try:
        with transaction.atomic():  # foreign keys are checked at its end
            if connection.vendor == "postgresql":  # migrations have made some immediate
                connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
            for label, table in backup.manifest["tables"].items():
                model, rows = backup.models[label], backup.rows_of(label)
                fields = [model._meta.get_field(column) for column in table["columns"]]
                while batch := list(islice(rows, _AT_ONCE)):
                    insert_rows(
                        model,
                        [field.column for field in fields],
                        (
                            [
                                x.get_db_prep_save(y, connection)
                                for x, y in zip(fields, row, strict=True)
                            ]
                            for row in batch
                        ),
                    )
                    progress(done := done + len(batch), backup.rows, "Restoring the database")
                if last_id := table.get("last_id"):
                    set_last_id(model, last_id)
            label = "its links between tables"
            connection.check_constraints()
    except (DataError, IntegrityError) as error:
        cause = str(error).splitlines()[0]
        raise UserError(
            f"{backup.file} does not fit the database, in {label}: {cause}. "
            "Nothing has been changed."
        ) from error
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True, no_backup=True)


@contextmanager
def _new_sqlite(workshop: Path, aside: Path | None) -> Iterator[None]:
    """SQLite's own copying then replaces the old pages in one transaction."""
    own, new = connection.settings_dict["NAME"], workshop / "new.sqlite3"
    connection.close()
    connection.settings_dict["NAME"] = new
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = own
    if aside:
        aside.mkdir(parents=True)
        for file in list(Path(own).parent.glob(f"{Path(own).name}*")):  # with its log
            shutil.move(file, aside / file.name)
        shutil.move(new, own)
        return
    with closing(sqlite3.connect(new)) as source, closing(sqlite3.connect(own)) as target:
        source.backup(target)
        target.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def _new_postgresql() -> Iterator[None]:
    """Other programs' tables stay."""
    own = {
        x._meta.db_table
        for x in migration_state.models_after(migration_state.applied_migrations()).values()
    }
    with transaction.atomic(), connection.cursor() as cursor:
        for table in (*own, "django_migrations"):
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        yield
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _entry_of(name: str) -> str:
    """The model's folder, or the terminology's file, that a file of the backup belongs to."""
    return "/".join(name.split("/")[:2])


def _clear_the_rest(home: Path, names: list[str], aside: Path | None) -> None:
    kept = {home / _entry_of(name) for name in names}
    for top in (*layout.FOLDERS, "uploads"):
        for entry in set((home / top).glob("*")) - kept:
            if aside and top in layout.FOLDERS:
                (aside / top).mkdir(exist_ok=True)
                shutil.move(entry, aside / top / entry.name)
            elif entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()
