"""Where an export's files go: a streamed zip, or a single file."""

import os
import stat
import time
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from annotator.formats.records import File

_CHUNK = 64 * 1024
_FILE_MODE, FOLDER_MODE = 0o600, 0o700  # an export is as private as the database


class _Pipe:
    """What `zipfile` writes, until it is taken. It can't seek, so `zipfile` streams."""

    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: bytes, /) -> int:
        self.waiting += data
        return len(data)

    def take(self) -> bytes:
        data, self.waiting = bytes(self.waiting), bytearray()
        return data

    def flush(self) -> None:
        """Nothing is held back."""

    def close(self) -> None:
        """Nothing is open."""


def zipped(files: Iterable[File], compression: int = zipfile.ZIP_DEFLATED) -> Iterator[bytes]:
    pipe = _Pipe()
    now = time.localtime()[:6]
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, content in files:
            member = zipfile.ZipInfo(path, now)
            member.compress_type = compression
            member.external_attr = (stat.S_IFREG | _FILE_MODE) << 16
            with archive.open(member, "w", force_zip64=not isinstance(content, list)) as file:
                for piece in content:
                    file.write(piece)
                    if len(pipe.waiting) > _CHUNK:
                        yield pipe.take()
    yield pipe.take()


def write_file(path: Path, content: Iterable[bytes]) -> None:
    """An earlier file of that name stays until the new one is whole."""
    path.parent.mkdir(FOLDER_MODE, parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with open(temporary, "xb", opener=privately) as file:
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def privately(path: str, flags: int) -> int:
    """An opener for `open`, whose new files only their owner may read."""
    return os.open(path, flags, _FILE_MODE)
