"""Writing a backup: one moment of the database and its files, while people work on."""

import fcntl
import glob
import json
import os
import resource
import shutil
import time
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.utils import timezone

from annotator.backup import layout, migration_state
from annotator.backup.id_counters import last_id
from annotator.backup.integrity import batches_of, file_faults, row_faults
from annotator.database.snapshot import snapshot
from annotator.errors import UserError
from annotator.formats.targets import privately

Progress = Callable[[int, int, str], None]
_PASSING = (
    "corpus.upload",
    "jobs.worker",
    "learning.vectors",
    "learning.claim",
    "learning.duedocument",
    "learning.parcel",
    "results.forecast",
    "sessions.session",
    "team.loginattempt",
)
_KEPT = 3  # of each kind that Suture makes by itself
_INCOMPLETE = ".incomplete"


class Made(NamedTuple):
    file: Path
    manifest: layout.Manifest

    @property
    def faults(self) -> list[str]:
        return self.manifest.get("faults", [])


class _Moment(NamedTuple):
    created_at: str
    migrations: list[migration_state.Migration]
    tables: dict[str, Any]
    files: dict[str, IO[bytes]]  # open, so that they outlast a removal
    faults: list[str]


def back_up(file: Path, progress: Progress) -> Made:
    """An earlier file of that name stays until the new one is whole.

    A backup of damaged data never gets that name: for `a.zip` it is `a.incomplete.zip`. Nothing is
    written to the data folder, which may be full or read-only.
    """
    _check_replaceable(file)
    try:
        with _part_of(file) as written:
            with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                made = Made(file, _fill(archive, progress))
            written.flush()
            os.fsync(written.fileno())
            if made.faults:
                made = made._replace(file=file.with_stem(file.stem + _INCOMPLETE))
                _check_replaceable(made.file)
            Path(written.name).replace(made.file)
    except OSError as error:
        raise UserError(f"The backup {file} could not be written: {error}") from error
    return made


def back_up_before(what: str, mark: str, progress: Progress) -> Made:
    """Into the data folder, in place of one with the same `mark`."""
    return back_up(Path(settings.SUTURE_HOME, "backups", f"before-{what}-{mark}.zip"), progress)


def prune_backups(what: str) -> None:
    """Only after a success, or failed attempts would push out the one that counts.

    Incomplete ones are counted apart, and so push out no whole one.
    """
    found = sorted(Path(settings.SUTURE_HOME, "backups").glob(f"before-{what}-*.zip"))
    for is_incomplete in (False, True):
        for old in [x for x in found if x.stem.endswith(_INCOMPLETE) == is_incomplete][:-_KEPT]:
            old.unlink()


def _check_replaceable(file: Path) -> None:
    if file.is_dir():
        raise UserError(f"{file} is a folder. Name a file, such as {file / 'suture.zip'}.")
    if file.exists() and file.stat().st_size and not _is_backup(file):
        raise UserError(f"{file} exists and is no backup of Suture. Choose another name.")


def _is_backup(file: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return {layout.MANIFEST, "tables/corpus.project.jsonl"} <= set(archive.namelist())
    return False


@contextmanager
def _part_of(file: Path) -> Iterator[IO[bytes]]:
    """A hidden file beside it. Those that killed backups have left are known by being unlocked."""
    file.parent.mkdir(parents=True, exist_ok=True)
    for left in file.parent.glob(f".{glob.escape(file.name)}*.part"):
        with suppress(OSError), left.open("ab") as opened:
            fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
            left.unlink()
    part = file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        with open(part, "xb", opener=privately) as written:
            with suppress(OSError):  # a network disk may have no locks
                fcntl.flock(written, fcntl.LOCK_EX)
            yield written
    finally:
        with suppress(OSError):
            part.unlink()


def _fill(archive: zipfile.ZipFile, progress: Progress) -> layout.Manifest:
    with ExitStack() as held:
        with _moment(held, progress) as moment:
            tables = _write_tables(archive, moment, progress)
        for number, (name, content) in enumerate(moment.files.items()):
            progress(number, len(moment.files), "Backing up models and terminologies")
            member: Any = f"files/{name}"
            if name.endswith(".safetensors"):  # weights don't compress
                member = zipfile.ZipInfo(member, time.localtime()[:6])
            with archive.open(member, "w", force_zip64=True) as packed:
                shutil.copyfileobj(content, packed)
    manifest: layout.Manifest = {
        "format": layout.FORMAT,
        "suture": version("suture"),
        "created_at": moment.created_at,
        "migrations": moment.migrations,
        "tables": tables,
        "files": list(moment.files),
        "faults": moment.faults,
    }
    archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))
    return manifest


@contextmanager
def _moment(held: ExitStack, progress: Progress) -> Iterator[_Moment]:
    """A snapshot, and its files. One that is removed just after the snapshot began looks like a
    fault, so faults count only once another snapshot has shown the same."""
    earlier: list[str] = []
    while True:
        with snapshot():
            created_at, migrations = (
                timezone.now().isoformat(),
                migration_state.applied_migrations(),
            )
            files = _open_files(held)
            tables = migration_state.models_after(migrations)
            progress(0, 0, "Checking models and terminologies")
            if (faults := list(file_faults(tables).values())) in ([], earlier):
                yield _Moment(created_at, migrations, tables, files, faults)
                return
        held.close()
        earlier = faults


def _write_tables(
    archive: zipfile.ZipFile, moment: _Moment, progress: Progress
) -> dict[str, layout.Table]:
    kept = {label: model for label, model in moment.tables.items() if label not in _PASSING}
    total, done = sum(model._default_manager.count() for model in kept.values()), 0
    tables: dict[str, layout.Table] = {}
    for label, model in kept.items():
        columns, rows = [field.attname for field in model._meta.concrete_fields], 0
        with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as lines:
            for batch in batches_of(model):
                lines.write("".join(f"{json.dumps(x, default=str)}\n" for x in batch).encode())
                moment.faults.extend(row_faults(model, batch))
                rows += len(batch)
                progress(done + rows, total, "Backing up the database")
        tables[label] = {"columns": columns, "rows": rows, "last_id": last_id(model)}
        done += rows
    return tables


def _open_files(held: ExitStack) -> dict[str, IO[bytes]]:
    home = Path(settings.SUTURE_HOME)
    paths = [home / layout.SECRET_KEY]
    for top in layout.FOLDERS:
        for folder, below, names in os.walk(home / top, onerror=_unless_removed, followlinks=True):
            below[:] = [name for name in below if not name.startswith(".")]  # unfinished
            paths += [Path(folder, name) for name in names if not name.startswith(".")]
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, len(paths) + 256)), hard))
    files: dict[str, IO[bytes]] = {}
    for path in sorted(paths):
        with suppress(FileNotFoundError):
            files[path.relative_to(home).as_posix()] = held.enter_context(path.open("rb"))
    return files


def _unless_removed(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
