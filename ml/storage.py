"""A model's folder: safetensors and JSON, never a pickle, and either whole or absent."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from ml.errors import ModelError

FORMAT = 1
MANIFEST = "model.json"
PROJECT = "project.json"  # only in a model that a project has exported
WEIGHTS, ENCODER_SETTINGS = "head.safetensors", "encoder/config.json"
DETAIL_WEIGHTS = "details.safetensors"
_ENCODER = (ENCODER_SETTINGS, "encoder/model.safetensors", "encoder/tokenizer.json")
PARTS = (WEIGHTS, *_ENCODER, DETAIL_WEIGHTS)


@contextmanager
def writing_model(folder: Path, manifest: dict[str, Any]) -> Iterator[Path]:
    """Yield a temporary folder to fill, and rename it to `folder` once that has worked."""
    if folder.exists() and any(folder.iterdir()):
        raise ModelError(f"{folder} is not empty. A model is saved to a new folder.")
    temporary = folder.with_name(f".{folder.name}.{uuid.uuid4().hex}")
    temporary.mkdir(parents=True)
    try:
        yield temporary
        sums = {part: _sha256(temporary / part) for part in PARTS if (temporary / part).exists()}
        whole = {"format": FORMAT, **manifest, "sha256": sums}
        (temporary / MANIFEST).write_text(json.dumps(whole, indent=2))
        for file in filter(Path.is_file, temporary.rglob("*")):
            with file.open("rb") as written:  # or a power cut could leave the name without them
                os.fsync(written.fileno())
        temporary.rename(folder)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text())
        version = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder} holds no readable model ({MANIFEST}: {error}).") from error
    if version > FORMAT:
        raise ModelError(
            f"{folder} is a model of format {version}, and this Suture reads up to format "
            f"{FORMAT}. Upgrade Suture."
        )
    return manifest


def check_model(folder: Path) -> None:
    """Raise ModelError unless all of the model's files are there and whole. It needs no torch."""
    if not folder.is_dir():
        raise ModelError(f"{folder} is missing.")
    manifest = read_manifest(folder)
    sums = manifest.get("sha256", {})  # the first release's models have none
    parts = [WEIGHTS, *(_ENCODER if manifest.get("has_encoder") else ())]
    for part in [*parts, DETAIL_WEIGHTS] if manifest.get("details") else parts:
        file = folder / part
        try:
            if file.suffix == ".json":
                json.loads(file.read_bytes())
            else:
                with safe_open(file, "numpy"):  # it compares the header with the file's size
                    pass
            if part in sums and _sha256(file) != sums[part]:
                raise ValueError("its checksum differs")
        except FileNotFoundError as error:
            raise ModelError(f"{file} is missing.") from error
        except (OSError, ValueError, TypeError, SafetensorError) as error:
            raise ModelError(f"{file} is damaged ({error}).") from error


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
