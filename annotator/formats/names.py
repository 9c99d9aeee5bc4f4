"""Names of documents: relative paths that are safe to write on any system."""

import re
import unicodedata

from annotator.formats import limits
from annotator.formats.records import FormatError

_LONGEST_PART = 240  # bytes; file systems allow 255, and an extension follows
# Control characters; and at a part's start a drive, or what would climb or hide the file.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]|^(?:\.+|[A-Za-z]:|~\$|__MACOSX$)")
# A folder so named could stand where an export needs to write a file.
_LIKE_A_FILE = re.compile(r"\.(txt|ann|conf|jsonl)$", re.IGNORECASE)


def safe_name(name: str, where: str) -> str:
    """The name with `/` between its parts, none of which can lead out of a folder."""
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    parts = [_UNSAFE.sub("_", part) for part in parts if part not in ("", ".")]
    parts[:-1] = [_LIKE_A_FILE.sub(r"_\1", part) for part in parts[:-1]]
    if len(name) > limits.NAME_CHARACTERS or any(len(p.encode()) > _LONGEST_PART for p in parts):
        raise FormatError(
            where,
            f"The name is too long: the limits are {limits.NAME_CHARACTERS} characters, and "
            f"{_LONGEST_PART} bytes between two slashes.",
        )
    return "/".join(parts) or "_"


def last_part(name: str) -> str:
    return name.rpartition("/")[2]


def split_extension(path: str) -> tuple[str, str]:
    """`ward/1.TXT` gives `ward/1` and `.txt`."""
    stem, dot, extension = path.rpartition(".")
    if not stem or "/" in extension:
        return path, ""
    return stem, dot + extension.lower()
