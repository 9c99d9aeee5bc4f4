"""Telling a file that an export wrote from any other, which an export must not replace."""

import json
import zipfile
from contextlib import suppress
from pathlib import Path

from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.json_lines import MARK
from annotator.formats.mention_rows import FIRST_COLUMNS
from ml.storage import MANIFEST

_IN_AN_EXPORT = {"annotation.conf", "documents.jsonl", "mentions.csv"}


def check_replaceable_by_export(file: Path) -> None:
    if _has_content(file) and not (_IN_AN_EXPORT & _names_in(file) or _begins_as_export(file)):
        raise UserError(f"{file} exists and is no export of Suture. Choose another name.")


def check_replaceable_by_model(file: Path) -> None:
    if _has_content(file) and MANIFEST not in _names_in(file):
        raise UserError(f"{file} exists and is no model of Suture. Choose another name.")


def _has_content(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def _names_in(file: Path) -> set[str]:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return set(archive.namelist())
    return set()


def _begins_as_export(file: Path) -> bool:
    with file.open("rb") as content:
        start = content.read(limits.MB).decode("utf-8-sig", "replace")
    return start.startswith((",".join(FIRST_COLUMNS), f"{{{json.dumps(MARK)}: "))
