"""Writing an export to a folder, which afterwards holds that export and nothing else.

A hidden list in the folder has the hash of every file that the export wrote. The next export
replaces or removes those files alone, and only while they are unchanged. Other hidden files, such
as `.git`, stay.
"""

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from annotator.errors import UserError
from annotator.formats.records import File
from annotator.formats.targets import FOLDER_MODE, privately

LIST_FILE = ".suture-export.json"
_STAGE = ".suture-part"
_ADVICE = "Nothing has been changed. Export to a new or empty folder."

Hashes = Mapping[str, Sequence[str]]  # by path, of the contents that an export gave it


def write_folder(folder: Path, files: Iterable[File], subject: str) -> None:
    """The earlier export stays until the new one is whole. Only one of the same `subject` goes."""
    folder.mkdir(FOLDER_MODE, parents=True, exist_ok=True)
    with _staging(folder) as stage:
        old = _read_list(folder, subject)
        new = _stage(stage / "files", files)
        both = {path: [*old.get(path, ()), *new.get(path, ())] for path in (*old, *new)}
        _check(folder, both)
        with suppress(PermissionError):  # in another user's folder, the files are private still
            folder.chmod(FOLDER_MODE)  # their names may identify too
        _write_list(folder, subject, both)  # so that a rerun can finish what is cut off below
        # The earlier files go first, so that a folder never mixes two moments.
        for path in reversed(list(old)):
            (folder / path).unlink(missing_ok=True)
        for emptied in sorted(_folders_of(old) - _folders_of(new), reverse=True):
            with suppress(OSError):  # it has a hidden file
                (folder / emptied).rmdir()
        for below in sorted(_folders_of(new)):
            (folder / below).mkdir(FOLDER_MODE, exist_ok=True)
        for path in new:
            os.replace(f"{stage}/files/{path}", f"{folder}/{path}")  # noqa: PTH105 (quicker)
        _write_list(folder, subject, new)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    descriptor, stage = os.open(folder, os.O_RDONLY), folder / _STAGE
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UserError(f"Another export is being written to {folder}.") from error
        except OSError:  # a network disk may lock no folder
            pass
        shutil.rmtree(stage, ignore_errors=True)  # of an export that was killed
        stage.mkdir(FOLDER_MODE)
        try:
            yield stage
        finally:
            shutil.rmtree(stage, ignore_errors=True)
    finally:
        os.close(descriptor)


def _stage(stage: Path, files: Iterable[File]) -> Hashes:
    hashes, made = {}, set()
    for path, content in files:
        if (below := path.rpartition("/")[0]) not in made:
            (stage / below).mkdir(parents=True, exist_ok=True)
            made.add(below)
        digest = hashlib.sha256()
        try:
            with open(f"{stage}/{path}", "xb", opener=privately) as file:
                for piece in content:
                    file.write(piece)
                    digest.update(piece)
        except FileExistsError as error:
            raise UserError(
                f"This disk can't tell {path} from another of the export's files, or from a "
                "folder. Export to a .zip instead."
            ) from error
        hashes[path] = [digest.hexdigest()]
    return hashes


def _check(folder: Path, allowed: Hashes) -> None:
    """Refuse a folder with any file that an export did not write as it is now."""
    below = _folders_of(allowed)
    for path in chain(below, _visible(folder)):
        if (folder / path).is_symlink():
            raise UserError(f"{folder / path} is a link, and no part of an export. {_ADVICE}")
        if path not in allowed and (folder / path).exists() and not (folder / path).is_dir():
            raise UserError(f"{folder} holds {path}, which is no part of this export. {_ADVICE}")
    for path, hashes in allowed.items():
        if (file := folder / path).exists() and path not in below and _hash(file) not in hashes:
            raise UserError(
                f"{file} was not written by an export, or has been changed since. {_ADVICE}"
            )


def _visible(folder: Path) -> Iterator[str]:
    for above, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in (*sorted(files), *folders):
            if not name.startswith("."):
                yield Path(above, name).relative_to(folder).as_posix()


def _hash(file: Path) -> str | None:
    if not file.is_file():
        return None
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _folders_of(paths: Iterable[str]) -> set[str]:
    direct = {path.rpartition("/")[0] for path in paths} - {""}
    return direct | _folders_of(direct) if direct else set()


def _read_list(folder: Path, subject: str) -> Hashes:
    try:
        listed = json.loads((folder / LIST_FILE).read_bytes())
        earlier, hashes = listed["of"], {x: list(y) for x, y in listed["files"].items()}
        if any({"", ".."} & set(path.split("/")) for path in hashes):
            raise ValueError("it names a file outside the folder")
    except FileNotFoundError:
        return {}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{folder / LIST_FILE} is damaged ({error}). {_ADVICE}") from error
    if earlier != subject and any((folder / path).exists() for path in hashes):
        raise UserError(f"{folder} holds another export, of {earlier}. {_ADVICE}")
    return hashes


def _write_list(folder: Path, subject: str, hashes: Hashes) -> None:
    with open(part := folder / _STAGE / LIST_FILE, "w", opener=privately) as file:
        file.write(json.dumps({"of": subject, "files": hashes}))
    part.replace(folder / LIST_FILE)
