"""Opening a model that is one file: a zip of its folder, with only safetensors and JSON in it."""

import json
import lzma
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import Any

from ml.errors import ModelError
from ml.storage import ENCODER_SETTINGS, MANIFEST, PARTS, PROJECT, check_model

ADVICE = "A model file comes from a project's Learning page, or from `suture model --export`."
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)
_LARGEST_JSON, _LARGEST_PART = 128 * 2**20, 4 * 2**30
_LONGEST_LABEL = 100


def unpack(file: Path, folder: Path) -> None:
    """Only a model's own files are taken, also from a folder that someone has zipped again."""
    try:
        with zipfile.ZipFile(file) as archive:
            _extract_all(archive, folder)
        _check(folder)
        check_model(folder)
    except _DAMAGE as error:
        raise ModelError(f"{file.name}: It is damaged, or no model file. {ADVICE}") from error
    except ModelError as error:
        cause = str(error).replace(f"{folder}/", "Its ").replace(str(folder), "It")
        raise ModelError(f"{file.name} can't be used. {cause}") from error


def _extract_all(archive: zipfile.ZipFile, folder: Path) -> None:
    entries = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist()}
    manifests = [name for name in entries if name.rpartition("/")[2] == MANIFEST]
    if len(manifests) != 1:
        raise ModelError(f"It holds {'several models' if manifests else 'no model'}. {ADVICE}")
    for part in (MANIFEST, PROJECT, *PARTS):
        if entry := entries.get(manifests[0].removesuffix(MANIFEST) + part):
            _extract(archive, entry, folder / part)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> None:
    if entry.file_size > (_LARGEST_JSON if target.suffix == ".json" else _LARGEST_PART):
        raise ModelError(f"Its {target.name} is too large to be a model's.")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with archive.open(entry) as stored, target.open("wb") as written:
            shutil.copyfileobj(stored, written)
    except _DAMAGE as error:
        raise ModelError(f"Its {target.name} is damaged ({error}).") from error


def _check(folder: Path) -> None:
    labels = json_object(folder / MANIFEST).get("labels")
    if not isinstance(labels, list) or not all(map(_is_label, labels)) or not labels:
        raise ModelError(f"Its {MANIFEST} has no valid list of labels. {ADVICE}")
    has_encoder = (folder / ENCODER_SETTINGS).exists()
    # With these settings, transformers would fetch code from the hub and run it.
    settings = json_object(folder / ENCODER_SETTINGS) if has_encoder else {}
    if any(name == "auto_map" or "_implementation" in name for name in settings):
        raise ModelError("Its encoder asks for code of its own, which Suture never runs.")


def _is_label(name: object) -> bool:
    if not isinstance(name, str) or name != " ".join(name.split()):
        return False
    visible = name.replace("\u200c", "").replace("\u200d", "")  # Persian and emoji need joiners
    return visible.isprintable() and 0 < len(name) <= _LONGEST_LABEL


def json_object(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError, RecursionError) as error:
        raise ModelError(f"Its {file.name} is damaged ({error}).") from error
