"""Files dropped on the page, from their arrival until they are loaded or discarded."""

import shutil
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotator.accounts.models import User
from annotator.corpus.models import Project, ReportRow, Upload
from annotator.errors import UserError
from annotator.formats import limits
from annotator.jobs.models import ACTIVE, Job
from annotator.jobs.services import cancel_job, start_job

_KEPT = timedelta(days=1)


def create_upload(*, project: Project | None, user: User) -> Upload:
    upload = Upload.objects.create(project=project, user=user)
    upload.folder.mkdir(parents=True)
    return upload


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise UserError(
            f"An upload is limited to {limits.megabytes(limits.UPLOAD_BYTES)}. Drop the files in "
            "several goes, zip them, or use the `suture` command."
        )


def add_files(*, upload: Upload, files: Sequence[tuple[str, "UploadedFile[Any]"]]) -> None:
    """Each file comes with its path below what was dropped."""
    Upload.objects.filter(pk=upload.pk).update(size=F("size") + sum(f.size or 0 for _, f in files))
    upload.refresh_from_db()
    check_size(upload.size)
    clashes = []
    for path, file in files:
        parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
        if not parts or ".." in parts:
            raise UserError(f"{path}: A file's path must stay within the upload.")
        target = upload.folder.joinpath(*parts)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as stored:
                stored.writelines(file.chunks())
        except FileExistsError:
            clashes += [] if target.is_file() and _are_equal(target, file) else [path]
        except OSError as error:
            raise UserError(f"{path}: It can't be stored ({error.strerror}).") from error
    if clashes:
        files_named = ", ".join(clashes[:5]) + ", …" * (len(clashes) > 5)
        raise UserError(
            f"{files_named}: Two files have this name. To load both, drop their folders. "
            "To replace one, discard the preview first."
        )


def _are_equal(path: Path, file: "UploadedFile[Any]") -> bool:
    with path.open("rb") as stored:
        return all(stored.read(len(x)) == x for x in file.chunks()) and not stored.read(1)


@transaction.atomic
def load_upload(*, upload: Upload, user: User, options: dict[str, Any]) -> Job:
    _drop_previews(upload)
    parameters = {**options, "upload": str(upload.pk)}
    return start_job(project=upload.project, kind="load", parameters=parameters, user=user)


def job_under_way(project: Project, user: User) -> Job | None:
    """The last preview or load of the files that this person has neither loaded nor discarded."""
    ids = [str(pk) for pk in project.uploads.filter(user=user).values_list("pk", flat=True)]
    return project.jobs.filter(kind="load", parameters__upload__in=ids).order_by("id").last()


def discard_upload(*, upload: Upload) -> None:
    _drop_previews(upload)
    shutil.rmtree(upload.folder, ignore_errors=True)
    upload.delete()


def discard_old_uploads() -> None:
    for upload in Upload.objects.filter(created_at__lt=timezone.now() - _KEPT):
        if not Job.objects.filter(parameters__upload=str(upload.pk), state__in=ACTIVE).exists():
            discard_upload(upload=upload)


def _drop_previews(upload: Upload) -> None:
    """A preview's report may quote files that are never loaded."""
    for job in Job.objects.filter(parameters__upload=str(upload.pk), parameters__preview=True):
        cancel_job(job=job)
        ReportRow.objects.filter(job=job).delete()
        Job.objects.filter(pk=job.pk).update(result=None)
