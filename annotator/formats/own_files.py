"""Telling a file that an export wrote from any other, which an export must not replace."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.bioc_writer import OPENING
from annotator.formats.json_lines import MARK
from annotator.formats.mention_rows import FIRST_COLUMNS
from annotator.formats.note_nlp import HEADER
from annotator.formats.spreadsheets import WORKBOOK_MARK
from ml.storage import MANIFEST

_IN_AN_EXPORT = {"annotation.conf", "documents.jsonl", "mentions.csv", "mentions.xlsx", "bioc.xml"}
_IN_AN_EXPORT |= {"tags-report.json", "NOTE_NLP.csv"}
_PROPERTIES = "docProps/core.xml"  # of a workbook
_OPENING = re.compile(
    rf'{",".join(FIRST_COLUMNS)}|{{"{MARK}": |{{"document": .*, "sentence": 0, "tokens"|'
    rf"{re.escape(OPENING.decode())}|{','.join(HEADER)}\n.*,\"Suture "
)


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
    if _PROPERTIES in _names_in(file):
        with zipfile.ZipFile(file) as archive, archive.open(_PROPERTIES) as properties:
            return WORKBOOK_MARK.encode() in properties.read(limits.MB)
    with file.open("rb") as content:
        start = content.read(limits.MB).decode("utf-8-sig", "replace")
    return bool(_OPENING.match(start))
