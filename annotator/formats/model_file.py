"""A model as one file: a zip of its folder, which holds only safetensors and JSON."""

import json
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from annotator.formats import limits
from annotator.formats.archives import ZIP_ERRORS, entry_path, open_zip
from annotator.formats.export_files import File
from annotator.formats.records import FormatError
from annotator.formats.targets import zipped
from ml.storage import ENCODER_SETTINGS, MANIFEST, PARTS

SUFFIX = ".suture-model"
ADVICE = "A model file comes from a project's Learning page, or from `suture model --export`."


def packed(folder: Path, renamed: Mapping[str, str]) -> Iterator[bytes]:
    def content(part: str) -> Iterator[bytes]:
        with (folder / part).open("rb") as file:
            yield from iter(partial(file.read, limits.MB), b"")

    files = [File(MANIFEST, [_with_labels_renamed(folder, renamed)])]
    files += [File(part, content(part)) for part in PARTS if (folder / part).exists()]
    return zipped(files, zipfile.ZIP_STORED)  # weights don't compress


def rename_labels(folder: Path, renamed: Mapping[str, str]) -> None:
    (folder / MANIFEST).write_bytes(_with_labels_renamed(folder, renamed))


def unpack(path: Path, folder: Path) -> None:
    """Only a model's own files are taken, also from a folder that someone has zipped again."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise FormatError(path.name, f"It can't be read ({error.strerror}). {ADVICE}") from error
    with file, open_zip(file, path.name, limits.ZIP_UNPACKED_BYTES) as archive:
        entries = {entry_path(entry): entry for entry in archive.infolist()}
        manifests = [name for name in entries if name.rpartition("/")[2] == MANIFEST]
        if len(manifests) != 1:
            held = "several models" if manifests else "no model"
            raise FormatError(path.name, f"It holds {held}. {ADVICE}")
        for part in (MANIFEST, *PARTS):
            if entry := entries.get(manifests[0].removesuffix(MANIFEST) + part):
                _extract(archive, entry, folder / part, path.name)
    _check(folder, path.name)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path, where: str) -> None:
    if target.suffix == ".json" and entry.file_size > limits.PARSED_WHOLE_BYTES:
        raise FormatError(where, f"Its {target.name} is too large to be a model's.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as written:
        try:
            with archive.open(entry) as stored:
                shutil.copyfileobj(stored, written)
        except OSError:
            raise  # of the disk, not of the file
        except ZIP_ERRORS as error:
            raise FormatError(where, f"Its {target.name} is damaged ({error}).") from error


def _check(folder: Path, where: str) -> None:
    labels = _object(folder / MANIFEST, where).get("labels")
    if not isinstance(labels, list) or not all(map(_is_label, labels)) or not labels:
        raise FormatError(where, f"Its {MANIFEST} has no valid list of labels. {ADVICE}")
    has_encoder = (folder / ENCODER_SETTINGS).exists()
    # With these settings, transformers would fetch code from the hub and run it.
    settings = _object(folder / ENCODER_SETTINGS, where) if has_encoder else {}
    if any(name == "auto_map" or "_implementation" in name for name in settings):
        raise FormatError(where, "Its encoder asks for code of its own, which Suture never runs.")


def _is_label(name: object) -> bool:
    if not isinstance(name, str) or name != " ".join(name.split()):
        return False
    visible = name.replace("\u200c", "").replace("\u200d", "")  # Persian and emoji need joiners
    return visible.isprintable() and 0 < len(name) <= limits.LABEL_CHARACTERS


def _object(file: Path, where: str) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError, RecursionError) as error:
        raise FormatError(where, f"Its {file.name} is damaged ({error}).") from error


def _with_labels_renamed(folder: Path, renamed: Mapping[str, str]) -> bytes:
    manifest = _object(folder / MANIFEST, "The model")
    manifest["labels"] = [renamed.get(label, label) for label in manifest["labels"]]
    if details := manifest.get("details"):
        for labels in (
            details["labels"],
            *(x for known in (*details["attributes"], *details["links"]) for x in known[1:]),
        ):
            labels[:] = [renamed.get(label, label) for label in labels]
    return json.dumps(manifest, indent=2).encode()
