"""Finding the annotation files of ShARe and i2b2 among other files, and the notes that they are of.

ShARe 2013's has the very name of its note, in another folder. i2b2's notes have no extension.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from annotator.formats.i2b2 import i2b2_as_ann, is_i2b2
from annotator.formats.names import last_part
from annotator.formats.plain_text import read_text
from annotator.formats.records import FormatError, Remark
from annotator.formats.share import is_share, share_as_ann
from annotator.formats.sources import Entry

_ENDING = re.compile(r"(?i)(\.txt)?(\.pipe(\.txt)?|\.m|(_gold)?(\.i2b2)?\.entries)$")
_PIPE = re.compile(r"(?i)\.pipe(\.txt)?$")
ALONE = "These are annotations of ShARe or i2b2. Load them together with their note."


def as_if_ann(entry: Entry) -> Entry:
    """Under the path by which it pairs with its note."""
    return entry._replace(path=re.sub(r"(?i)\.txt$", "", _ENDING.sub("", entry.path)) + ".ann")


def as_if_texts(entries: Sequence[Entry], annotations: Iterable[Entry]) -> dict[str, Entry]:
    """By `where`: the notes with no extension that have annotations, and their like beside them."""
    names = {last_part(entry.path).removesuffix(".ann") for entry in annotations}
    notes = [entry for entry in entries if names and last_part(entry.path) in names]
    folders = {_folder(entry) for entry in notes}
    notes += [
        x for x in entries if folders and _folder(x) in folders and "." not in last_part(x.path)
    ]
    return {entry.where: entry._replace(path=f"{entry.path}.txt") for entry in notes}


def holds_annotations(content: str) -> bool:
    first = content[:2000].lstrip("\ufeff \t\r\n").partition("\n")[0].partition("\r")[0]
    return is_i2b2(first) or ("|" in first and is_share(first))


def annotation_files(entries: Sequence[Entry]) -> list[Entry]:
    """Only those whose names suggest it are opened."""
    names = Counter(last_part(x.path) for x in entries if x.path.lower().endswith(".txt"))
    likely = [x for x in entries if names.get(last_part(x.path), 0) > 1 or _ENDING.search(x.path)]
    found = [x for x in likely if _PIPE.search(x.path) or holds_annotations(_content(x))]
    # Among such files, an empty one says that its note has no mention.
    folders = {_folder(entry) for entry in found}
    beside = (entry for entry in likely if _folder(entry) in folders)
    return found + [entry for entry in beside if not _content(entry).strip()]


def converted(content: str, text: str, where: str) -> tuple[str, list[Remark]]:
    content = content.lstrip("\ufeff")
    convert = i2b2_as_ann if is_i2b2(content) else share_as_ann
    return convert(re.split("\r*\n|\r", content), text, where)


def _folder(entry: Entry) -> str:
    return entry.where.rpartition("/")[0]


def _content(entry: Entry) -> str:
    try:
        return read_text(entry)[0].lstrip("\ufeff")
    except FormatError:  # which is reported when it is read as what else it may be
        return "?"
