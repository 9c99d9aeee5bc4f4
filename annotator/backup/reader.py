"""Opening a backup, and saying what is wrong with one that can't be used."""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from django.core.exceptions import ValidationError

from annotator.backup import layout, migration_state
from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.archives import ZIP_ERRORS


class Backup:
    def __init__(self, file: Path, archive: zipfile.ZipFile) -> None:
        self.file, self._archive = file, archive
        # Someone may have unpacked it and zipped the folder.
        names = [PurePosixPath(name) for name in archive.namelist()]
        found = sorted((x for x in names if x.name == layout.MANIFEST), key=lambda x: len(x.parts))
        if not found:
            raise UserError(
                f"{file} is no backup of Suture: it has no {layout.MANIFEST}. "
                "`suture load` takes exports."
            )
        self._root = found[0].parent
        with self._blaming(layout.MANIFEST), self._open(layout.MANIFEST) as text:
            self.manifest: layout.Manifest = json.load(text)
            if self.manifest["format"] > layout.FORMAT:
                raise UserError(
                    f"{file} is from a newer release of Suture (it has format "
                    f"{self.manifest['format']}, and this one reads {layout.FORMAT}). "
                    "Upgrade Suture."
                )
            self.migrations = [(app, name) for app, name in self.manifest["migrations"]]
            migration_state.refuse_newer(self.migrations, str(file))
            self.models = migration_state.models_after(self.migrations)
            self.rows = sum(table["rows"] for table in self.manifest["tables"].values())
            self.created_at = self.manifest["created_at"][:16].replace("T", " ")
            for label, table in self.manifest["tables"].items():
                own = {field.attname for field in self.models[label]._meta.concrete_fields}
                if own != set(table["columns"]):
                    raise ValueError(f"{label} has other columns")
            for name in self.manifest["files"]:
                parts = PurePosixPath(name).parts
                if name != layout.SECRET_KEY and (parts[0] not in layout.FOLDERS or ".." in parts):
                    raise ValueError(f"{name} is outside the data folder")

    def rows_of(self, label: str) -> Iterator[list[Any]]:
        """Each value as its field has it in Python."""
        name, table, number = f"tables/{label}.jsonl", self.manifest["tables"][label], 0
        fields = [self.models[label]._meta.get_field(column) for column in table["columns"]]
        with self._blaming(name), self._open(name) as lines:
            for number, line in enumerate(lines, start=1):
                try:
                    yield [x.to_python(y) for x, y in zip(fields, json.loads(line), strict=True)]
                except (ValueError, TypeError, ValidationError) as error:
                    raise ValueError(f"line {number} is no row of this table") from error
            if number != table["rows"]:
                raise ValueError(f"it has {number:,} lines of {table['rows']:,}")

    def unpack(self, name: str, folder: Path) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as written:
            for piece in self._pieces(f"files/{name}"):
                written.write(piece)
            written.flush()
            os.fsync(written.fileno())

    def _pieces(self, name: str) -> Iterator[bytes]:
        with self._blaming(name), self._open(name) as packed:
            yield from iter(lambda: packed.read(limits.MB), b"")

    def _open(self, name: str) -> IO[bytes]:
        return self._archive.open(str(self._root / name))

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except (*ZIP_ERRORS, LookupError, TypeError, AttributeError) as error:
            raise UserError(
                f"{self.file} is damaged, in {name}: {error}. Nothing has been changed."
            ) from error


@contextmanager
def open_backup(file: Path) -> Iterator[Backup]:
    if not file.is_file():
        raise UserError(f"There is no file {file}.")
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise UserError(f"{file} is cut off, or no backup of Suture ({error}).") from error
    with archive:
        yield Backup(file, archive)
