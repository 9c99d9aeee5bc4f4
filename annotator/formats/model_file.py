"""Packing a model as one file. `ml.model_file` opens it."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from annotator.formats import limits
from annotator.formats.records import File
from annotator.formats.targets import zipped
from ml.model_file import json_object
from ml.project import Project
from ml.storage import MANIFEST, PARTS, PROJECT

SUFFIX = ".suture-model"


def packed(folder: Path, renamed: Mapping[str, str], project: Project) -> Iterator[bytes]:
    def content(part: str) -> Iterator[bytes]:
        with (folder / part).open("rb") as file:
            yield from iter(partial(file.read, limits.MB), b"")

    files = [
        File(MANIFEST, [_with_labels_renamed(folder, renamed)]),
        File(PROJECT, [project.dump()]),
    ]
    files += [File(part, content(part)) for part in PARTS if (folder / part).exists()]
    return zipped(files, zipfile.ZIP_STORED)  # weights don't compress


def rename_labels(folder: Path, renamed: Mapping[str, str]) -> None:
    (folder / MANIFEST).write_bytes(_with_labels_renamed(folder, renamed))


def _with_labels_renamed(folder: Path, renamed: Mapping[str, str]) -> bytes:
    manifest = json_object(folder / MANIFEST)
    manifest["labels"] = [renamed.get(label, label) for label in manifest["labels"]]
    if details := manifest.get("details"):
        for labels in (
            details["labels"],
            *(x for known in (*details["attributes"], *details["links"]) for x in known[1:]),
        ):
            labels[:] = [renamed.get(label, label) for label in labels]
    return json.dumps(manifest, indent=2).encode()
