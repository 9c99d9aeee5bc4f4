"""Opening zips, which .docx and .xlsx files are too, within limits."""

import lzma
import zipfile
import zlib
from typing import IO

from annotator.formats import limits
from annotator.formats.records import FormatError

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
    """macOS writes UTF-8 names without saying so; Windows a code page, and at times backslashes."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        try:
            name = name.encode("cp437").decode()
        except UnicodeDecodeError:
            # The western European page; it agrees with the American one on accented letters.
            name = name.encode("cp437").decode("cp850")
        except UnicodeEncodeError:
            pass  # newer Pythons have read the name from the entry's Unicode field
    return name.replace("\\", "/")
