"""Models that come from elsewhere, and models that leave as one file."""

import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotator.corpus.models import Project, Upload
from annotator.errors import UserError
from annotator.formats import model_file
from annotator.formats.records import FormatError
from annotator.jobs.runner import Run
from annotator.jobs.uploads import discard_upload
from annotator.learning.models import ModelVersion
from annotator.learning.packaging import packaged
from annotator.learning.suggestions.selectors import current_version
from annotator.learning.training.candidates import candidate, examine
from annotator.learning.training.model_settings import settings_for
from annotator.learning.training.snapshots import take_snapshot
from ml.errors import ModelError
from ml.model_file import ADVICE, unpack
from ml.storage import PROJECT, check_model


def version_file(version: ModelVersion) -> Iterator[bytes]:
    _check_files(version)
    return model_file.packed(
        version.folder, version.project.renamed_labels(), packaged(version.project)
    )


def _check_files(version: ModelVersion) -> None:
    if version.is_pruned:
        raise UserError(f"The files of version {version.number} have been removed.")
    try:
        check_model(version.folder)
    except ModelError as error:
        raise UserError(f"Version {version.number} can't be used: {error}") from error


def lending_version(project: Project) -> ModelVersion:
    if version := current_version(project):
        return version
    raise UserError(f"{project.name} has no model yet.")


def check_upload(upload: Upload) -> None:
    """What can be told at once, since the job may have to wait for a training."""
    for file in _files_of(upload):
        if not zipfile.is_zipfile(file):
            discard_upload(upload=upload)
            raise FormatError(file.name, f"It is damaged, or no model file. {ADVICE}")


def run(run: Run) -> dict[str, Any]:
    """The job that imports. Its parameters name a `version`, an `upload` or a `path`."""
    project, given = run.project, run.job.parameters
    snapshot = take_snapshot(project)._replace(train=[])
    upload = project.uploads.filter(pk=given.get("upload")).first()
    try:
        with candidate(run, snapshot) as (version, folder):
            run.progress(0, 0, "Copying the model")
            version.settings = asdict(settings_for(project))
            version.source = _bring(given, upload, folder)
            examine(run, version, folder, snapshot, {"task": "import", "name": version.source})
    finally:
        if upload:
            discard_upload(upload=upload)
    return {"model_version": version.number}


def _bring(given: dict[str, Any], upload: Upload | None, folder: Path) -> str:
    """Says where it is from."""
    if "version" in given:
        lent = ModelVersion.objects.filter(pk=given["version"], is_pruned=False).first()
        if lent is None:
            raise UserError("That project's model has just been removed. Choose it again.")
        _check_files(lent)
        shutil.copytree(lent.folder, folder)
        model_file.rename_labels(folder, lent.project.renamed_labels())
        return f"version {lent.number} of {lent.project.name}"
    files = [Path(given["path"])] if "path" in given else _files_of(upload)
    if len(files) != 1:
        raise UserError("Give exactly one model file.")
    unpack(files[0], folder)
    (folder / PROJECT).unlink(missing_ok=True)  # this project has its own scheme and codes
    return files[0].name


def _files_of(upload: Upload | None) -> list[Path]:
    return [path for path in upload.folder.rglob("*") if path.is_file()] if upload else []
