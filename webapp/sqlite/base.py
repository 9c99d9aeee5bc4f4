"""Django's SQLite backend, which opens a database for reading where the disk takes no writes.

Even a reader of a database in WAL mode has to make two files beside it, the log and its index.
See https://sqlite.org/wal.html#read_only_databases.
"""

import sqlite3
import time
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from annotator.database.faults import write_fault

_ATTEMPTS = 10


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # On a full disk, other processes' failed attempts make and remove those files meanwhile.
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._open(conn_params)
            except sqlite3.Error as error:
                if not write_fault(error):
                    raise
                time.sleep(0.02)
        return self._open(conn_params)

    def _open(self, conn_params: dict[str, Any]) -> Any:
        file, opened = Path(conn_params["database"]), super().get_new_connection(conn_params)
        try:
            # What is deleted is overwritten, and not left in free pages.
            opened.executescript("PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON")
            opened.execute("PRAGMA schema_version").close()  # opens the log
        except sqlite3.Error as error:
            opened.close()
            if not (write_fault(error) and file.exists()):
                raise
            return self._for_reading(file, conn_params)
        return opened

    def _for_reading(self, file: Path, parameters: dict[str, Any]) -> Any:
        has_log, has_index = (Path(f"{file}-{ending}").exists() for ending in ("wal", "shm"))
        if has_log and has_index:
            how = "readonly_shm=1"  # an empty index is built in memory, and writers are still seen
        elif has_log:
            how = "vfs=unix-none"  # a copy without the index, which then needs no lock
        else:
            how = "immutable=1"  # nobody has it open, and nobody can write here
        uri = f"{file.absolute().as_uri()}?mode=ro&{how}"
        opened = super().get_new_connection(parameters | {"database": uri})
        try:
            if has_log and not has_index:
                opened.execute("PRAGMA locking_mode=EXCLUSIVE")
            opened.execute("PRAGMA schema_version").close()
        except sqlite3.Error:
            opened.close()
            raise
        return opened
