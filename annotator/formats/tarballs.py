"""Unpacking .gz and tar files within limits.

Neither can be read out of order, so all of a load's are unpacked into one temporary file.
"""

import gzip
import io
import os
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import IO, Any, NamedTuple

from annotator.formats import limits
from annotator.formats.archives import ZIP_ERRORS
from annotator.formats.records import FormatError

_GZIP = b"\x1f\x8b"
_HEADER_BYTES = 32 * 1024  # of one entry in a tar
_NAMES_CHARACTERS = 64 * limits.MB


class Unpacked(NamedTuple):
    """A part of the temporary file."""

    file: IO[bytes]
    start: int
    size: int

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_Part(self))


class Spool:
    def __init__(self, opened: ExitStack, limit: int) -> None:
        self._opened, self._limit = opened, limit

    @cached_property
    def _file(self) -> IO[bytes]:
        return self._opened.enter_context(tempfile.TemporaryFile(buffering=0))

    def unpack(self, packed: IO[bytes], size: int, where: str) -> Unpacked:
        """A browser may have decompressed a download and kept its name, so the content decides."""
        is_gzip = packed.read(len(_GZIP)) == _GZIP
        packed.seek(0)
        source = gzip.GzipFile(fileobj=packed) if is_gzip else packed
        start = end = self._file.seek(0, os.SEEK_END)
        plausible = max(limits.FILE_BYTES, limits.GZIP_RATIO * size)
        try:
            while chunk := source.read(limits.MB):
                end += len(chunk)
                if end > self._limit or end - start > plausible:
                    raise FormatError(where, self._too_large(end))
                self._write(chunk, where)
        except (FormatError, *ZIP_ERRORS) as error:
            self._file.truncate(start)
            raise error if isinstance(error, FormatError) else _damaged(where, error) from None
        return Unpacked(self._file, start, end - start)

    def _write(self, chunk: bytes, where: str) -> None:
        try:
            while chunk:
                chunk = chunk[self._file.write(chunk) :]
        except OSError as error:
            cause = f"Unpacking it needs room for a temporary file ({error.strerror})."
            raise FormatError(where, cause) from error

    def _too_large(self, end: int) -> str:
        if end > self._limit:
            limit = f"{limits.megabytes(self._limit)} for a load's .gz and tar files"
        else:
            limit = f"{limits.GZIP_RATIO} times its size"
        return f"It unpacks to more than the limit of {limit}. Unpack it first."


def tar_members(whole: Unpacked, where: str) -> list[tuple[str, Unpacked | None]]:
    """Each path with its content, which a link or a device lacks. Folders are not listed."""
    members: list[tuple[str, Unpacked | None]] = []
    characters = 0
    try:
        for number, member in enumerate(_headers(whole), start=1):
            characters += len(member.name)
            if number > limits.ZIP_ENTRIES or characters > _NAMES_CHARACTERS:
                cause = f"It has more than {limits.ZIP_ENTRIES:,} entries, or their names are long."
                raise FormatError(where, f"{cause} Split it into several.")
            if member.isfile() and not member.issparse():
                start = whole.start + member.offset_data
                members.append((member.name, Unpacked(whole.file, start, member.size)))
            elif not member.isdir():
                members.append((member.name, None))
    except (tarfile.TarError, LookupError, *ZIP_ERRORS) as error:
        raise _damaged(where, error) from error
    return members


def _headers(whole: Unpacked) -> Iterator[tarfile.TarInfo]:
    file = _Rationed(_Part(whole))
    with tarfile.TarFile(fileobj=file, encoding="utf-8") as archive:
        while member := archive.next():
            if not 0 <= member.size <= archive.offset - member.offset_data and member.isfile():
                raise ValueError("an entry has an impossible size")
            yield member
            file.left = _HEADER_BYTES
            archive.pax_headers = {}
            archive.members.clear()  # type: ignore[attr-defined]
        end = archive.offset
    # `tarfile` takes a damaged header for the end, which would lose the entries after it.
    with Unpacked(whole.file, whole.start + end, whole.size - end).open() as rest:
        chunks = iter(lambda: rest.read(limits.MB), b"")
        if end >= whole.size or any(chunk.strip(b"\0") for chunk in chunks):
            raise ValueError("it does not end as a tar does")


def _damaged(where: str, error: Exception) -> FormatError:
    return FormatError(where, f"It is damaged, or not what its name says ({error}).")


class _Part(io.RawIOBase):
    def __init__(self, part: Unpacked) -> None:
        self._part, self._at = part, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = max(offset + (0, self._at, self._part.size)[whence], 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        file, start, size = self._part
        wanted = min(len(buffer), size - self._at)
        content = os.pread(file.fileno(), wanted, start + self._at) if wanted > 0 else b""
        buffer[: len(content)] = content
        self._at += len(content)
        return len(content)


class _Rationed(io.BufferedReader):
    """`tarfile` would read into memory whatever size a header claims to have."""

    left = _HEADER_BYTES

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= self.left:
            raise ValueError("an entry's header is too long")
        self.left -= size
        return super().read(size)
