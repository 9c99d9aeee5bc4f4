"""What `suture doctor` checks. It asks no machine but the database's and the broker's."""

import shutil
import socket
import tempfile
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.db import Error, connection

from annotator.backup.integrity import ADVICE, file_faults, sqlite_damage
from annotator.backup.migration_state import applied_migrations, models_after
from annotator.commands.base import migrate_if_needed
from annotator.corpus.models import Document, Project
from annotator.database.faults import storage_fault, why_unwritable
from annotator.errors import UserError
from annotator.jobs.kinds import QUEUES
from annotator.jobs.presence import SCHEDULER, workers_of
from annotator.learning.models import models_folder
from annotator.learning.training.model_settings import settings_for
from annotator.terminology.models import terminologies_folder
from annotator.wording import count
from ml.errors import ModelError
from ml.presets import NO_ENCODER, PRESETS
from ml.probe_process import probe_encoder
from webapp.broker import declare_queues, is_embedded
from webapp.gpu_check import check_gpu
from webapp.home import open_to_others

_GB = 1024**3
_LEAST_ROOM, _LITTLE_ROOM = 0.5 * _GB, 5 * _GB


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAIL = "FAIL"


Findings = Iterator[tuple[Verdict, str]]


def findings(check: str) -> Findings:
    try:
        yield from CHECKS[check]()
    except (UserError, ModelError, Error, OSError) as error:
        yield Verdict.FAIL, storage_fault(error) or " ".join(str(error).split())


def _database() -> Findings:
    if damage := sqlite_damage():
        raise UserError(f"{damage} Restore a backup, with `suture restore FILE --replace`.")
    migrate_if_needed()
    if fault := why_unwritable():
        yield Verdict.FAIL, fault
    version = ".".join(map(str, connection.get_database_version()))
    held = count(Project.objects.count(), "project"), count(Document.objects.count(), "document")
    yield Verdict.OK, f"{connection.display_name} {version}, with {' and '.join(held)}"


def _broker() -> Findings:
    declare_queues()
    yield Verdict.OK, "The embedded one" if is_embedded() else "Redis answers"


def _workers() -> Findings:
    for queue in (*QUEUES, SCHEDULER):
        command = "suture beat" if queue == SCHEDULER else f"suture worker {queue}"
        if workers := workers_of(queue):
            hosts = ", ".join(sorted({worker.host for worker in workers}))
            yield Verdict.OK, f"{queue}: {len(workers)} on {hosts}"
        elif is_embedded():
            yield Verdict.NOTE, f"{queue}: none is running. `suture serve` starts one."
        else:
            yield Verdict.FAIL, f"{queue}: none is running. Start `{command}`."


def _this_host() -> Findings:
    here = socket.gethostname()
    if not any(x.host == here for queue in (*QUEUES, SCHEDULER) for x in workers_of(queue)):
        raise UserError(f"Neither a worker nor the scheduler has reported from {here} lately.")
    yield Verdict.OK, f"A worker or the scheduler runs on {here}"


def _gpu() -> Findings:
    on_gpu, said = check_gpu()
    yield Verdict.OK if on_gpu else Verdict.NOTE, said


def _disk() -> Findings:
    for folder in (settings.SUTURE_HOME, models_folder(), terminologies_folder()):
        try:
            folder.mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            yield Verdict.FAIL, f"{folder} can't be written to ({error.strerror})."
    folders = filter(Path.exists, (settings.SUTURE_HOME, models_folder()))
    free = min(shutil.disk_usage(x).free for x in folders)
    verdict = (
        Verdict.FAIL if free < _LEAST_ROOM else Verdict.NOTE if free < _LITTLE_ROOM else Verdict.OK
    )
    yield verdict, f"{free / _GB:,.1f} GB free for {settings.SUTURE_HOME}"
    for entry in open_to_others(settings.SUTURE_HOME):
        yield Verdict.FAIL, f"Other users may read {entry}, and Suture can't change that."
    for fault in (faults := file_faults(models_after(applied_migrations()))).values():
        yield Verdict.FAIL, fault
    if faults:
        yield Verdict.NOTE, ADVICE


def _encoders() -> Findings:
    chosen = [settings_for(project) for project in Project.objects.all()]
    wanted = {x.encoder or PRESETS[x.preset or "fast"].encoder for x in chosen}
    for name in sorted(wanted or {settings.SUTURE_ENCODER or PRESETS["fast"].encoder}):
        if name == NO_ENCODER:
            yield Verdict.NOTE, "None is chosen, and so a weaker network trains."
            continue
        problem = probe_encoder(name)
        if not problem:
            yield Verdict.OK, f"{name} loads from this machine"
        elif Path(name).is_absolute():
            yield Verdict.FAIL, problem
        else:
            yield Verdict.NOTE, f"{name} is not on this machine. Its first use downloads it."


CHECKS: dict[str, Callable[[], Findings]] = {
    "database": _database,
    "broker": _broker,
    "workers": _workers,
    "gpu": _gpu,
    "disk": _disk,
    "encoder": _encoders,
    "this-host": _this_host,
}
USUAL = list(CHECKS)[:-1]
