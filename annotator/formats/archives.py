"""Opening zips, which .docx and .xlsx files are too, within limits."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from annotator.formats import limits
from annotator.formats.records import FormatError
from annotator.formats.text_encodings import DOS_PAGES, EncodingChoice, decode_names

# What `zipfile` raises for damaged, encrypted or exotic content.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    OverflowError,
)
_ENTRY_SIGNATURE = b"PK\x01\x02"
_UTF8_FLAG = 0x800
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_zip(file: IO[bytes], where: str, unpacked_limit: int) -> zipfile.ZipFile:
    try:
        if file.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
            raise FormatError(
                where, "It has a password or an old Office format. Save a plain copy of it."
            )
        if _count_entries(file) > limits.ZIP_ENTRIES:
            raise FormatError(
                where, f"It has more than {limits.ZIP_ENTRIES:,} entries. Split it into several."
            )
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise FormatError(where, f"It is damaged, or not what its name says ({error}).") from error
    # `zipfile` never returns more than an entry declares, so the declared sizes can be trusted.
    if sum(entry.file_size for entry in archive.infolist()) > unpacked_limit:
        raise FormatError(
            where, f"It unpacks to more than the limit of {limits.megabytes(unpacked_limit)}."
        )
    # Only for these two does `zipfile` unpack no more at a time than it is asked for.
    if {e.compress_type for e in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise FormatError(where, "It uses an unusual compression. Zip it again with Deflate.")
    return archive


def _count_entries(file: IO[bytes]) -> int:
    """By signature, as `zipfile` would hold every entry in memory before it could be asked."""
    count = 0
    while (chunk := file.read(limits.MB)) and count <= limits.ZIP_ENTRIES:
        count += chunk.count(_ENTRY_SIGNATURE)
    return count


def entry_path(entry: zipfile.ZipInfo) -> str:
    """Windows at times writes backslashes."""
    return entry.filename.replace("\\", "/")


def entry_paths(
    archive: zipfile.ZipFile, where: str, choice: EncodingChoice
) -> Iterator[tuple[zipfile.ZipInfo, str, FormatError | None]]:
    """Each entry with its path, and any doubt about that.

    macOS writes names in UTF-8 without saying so, and Windows in a code page.
    """
    unmarked = []
    for entry in archive.infolist():
        # Newer Pythons take a name from the entry's Unicode field, and then the two differ.
        is_read = entry.flag_bits & _UTF8_FLAG or entry.filename != entry.orig_filename
        if is_read or entry.filename.isascii():
            yield entry, entry_path(entry), None
        else:
            unmarked.append(entry)
    raw = [entry.filename.encode("cp437") for entry in unmarked]  # as `zipfile` has decoded them
    names, doubt = decode_names(raw, where, choice, DOS_PAGES)
    for entry, name in zip(unmarked, names, strict=True):
        yield entry, name.replace("\\", "/"), doubt
