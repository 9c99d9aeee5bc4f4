"""The job that loads a terminology's files as its next release."""

import os
import uuid
from pathlib import Path
from typing import Any

from django.db import transaction

from annotator.corpus.models import Upload
from annotator.errors import UserError
from annotator.jobs.models import ACTIVE, Job
from annotator.jobs.runner import Run
from annotator.jobs.uploads import discard_upload
from annotator.terminology.building import build
from annotator.terminology.files import opened_files, reading_for
from annotator.terminology.models import Terminology, terminologies_folder
from annotator.terminology.services import put_in_use
from annotator.terminology.signals import release_loaded

KIND = "load_terminology"
_READING, _WHOLE = 600, 1000  # of the progress bar
_LARGE, _LEAST_SHARE = 100, 0.9


def run(run: Run) -> dict[str, Any]:
    given, folder = run.job.parameters, terminologies_folder()
    upload = Upload.objects.filter(pk=given.get("upload")).first()
    if "upload" in given and not upload:
        raise UserError("The uploaded files are no longer here. Choose them again.")
    paths = sorted(upload.folder.iterdir()) if upload else [Path(x) for x in given["paths"]]
    unfinished = _room_for(run.job, folder)
    reading = reading_for(given)
    try:
        with opened_files(paths, reading, given.get("encoding")) as (kind, size, facts):
            reading.on_progress = lambda done: run.progress(
                min(_READING * done // max(size, 1), _READING), _WHOLE, f"Reading {given['name']}"
            )
            built = build(
                unfinished,
                facts,
                lambda share: run.progress(
                    _READING + int((_WHOLE - _READING) * share), _WHOLE, f"Indexing {given['name']}"
                ),
            )
        if not given.get("smaller"):
            _check_size(given["name"], built.concepts)
        with unfinished.open("rb") as written:
            os.fsync(written.fileno())
        with transaction.atomic():
            run.confirm()
            terminology = put_in_use(
                name=given["name"],
                release=given.get("release") or built.version,
                kind=kind,
                file_name=f"{uuid.uuid4().hex}.sqlite3",
                concepts=built.concepts,
                terms=built.terms,
                notes="\n".join(reading.notes),
            )
            unfinished.rename(folder / terminology.file_name)
            release_loaded.send(Terminology, terminology=terminology)
    finally:
        unfinished.unlink(missing_ok=True)
        if upload:
            discard_upload(upload=upload)
    return {"terminology": terminology.pk}


def _check_size(name: str, concepts: int) -> None:
    """Nothing in a file that is cut off at the end of a line says so."""
    before = Terminology.objects.filter(name__iexact=name, concepts__gte=_LARGE).first()
    if before and before.concepts and concepts < _LEAST_SHARE * before.concepts:
        raise UserError(
            f"The files have {concepts:,} active concepts, and {before.name} has "
            f"{before.concepts:,}. Is one cut off, or of another terminology? If not, say that it "
            "is meant to be smaller (on the command line, with --smaller)."
        )


def _room_for(job: Job, folder: Path) -> Path:
    """Where it may build, after clearing what killed jobs have left."""
    folder.mkdir(parents=True, exist_ok=True)
    left = list(folder.glob(".*.unfinished"))
    others = Job.objects.filter(kind=KIND, state__in=ACTIVE).exclude(pk=job.pk)
    in_use = {f".{pk}.unfinished" for pk in others.values_list("id", flat=True)}
    for file in left:
        if file.name not in in_use:
            file.unlink(missing_ok=True)
    return folder / f".{job.pk}.unfinished"
