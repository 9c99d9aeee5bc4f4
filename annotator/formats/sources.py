"""Files, folders, zips, tars and .gz files as one list of entries that can be read."""

import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from annotator.formats import limits
from annotator.formats.archives import ZIP_ERRORS, entry_paths, open_zip
from annotator.formats.names import split_extension
from annotator.formats.records import FormatError
from annotator.formats.tarballs import Spool, Unpacked, tar_members
from annotator.formats.text_encodings import CODE_PAGES, EncodingChoice, decode_names

_CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
_TAR = re.compile(r"(?i)\.(tar|tar\.gz|tgz)$")
_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tar\.gz|tgz)$")
_ENCRYPTED_FLAG = 0x1
_SMALL = 64 * 1024
_UNDECODED = re.compile("[\udc80-\udcff]")  # how Python holds the bytes of such a name


class Entry(NamedTuple):
    path: str  # below the folder or zip that it was found in
    where: str  # as a message names it
    location: str | tuple[zipfile.ZipFile, zipfile.ZipInfo] | Unpacked | bytes  # or its content
    named: bool = False  # given by itself, not found in a folder or zip
    encodings: EncodingChoice | None = None

    @property
    def size(self) -> int:
        where = self.location
        if isinstance(where, bytes):
            return len(where)
        if isinstance(where, Unpacked):
            return where.size
        return Path(where).stat().st_size if isinstance(where, str) else where[1].file_size

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if isinstance(self.location, str):
            try:
                # A Path is slow to make, and a given buffer size saves asking the system for one.
                with open(self.location, "rb", buffering=8192) as file:  # noqa: PTH123
                    yield file
            except OSError as error:
                raise _unreadable(self.where, error) from error
            return
        if isinstance(self.location, bytes):
            yield io.BytesIO(self.location)
            return
        if isinstance(self.location, Unpacked):
            yield self.location.open()
            return
        archive, member = self.location
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise FormatError(self.where, "The zip has a password. Unpack it first.")
        try:
            with archive.open(member) as file:
                yield file
        except ZIP_ERRORS as error:
            raise FormatError(self.where, f"The zip is damaged here ({error}).") from error

    def read(self, limit: int = limits.FILE_BYTES) -> bytes:
        with self.open() as file:
            # `read` allocates what it is asked for, and most files are small.
            content = file.read(_SMALL)
            if len(content) == _SMALL:
                content += file.read(limit)
        if len(content) > limit:
            raise FormatError(self.where, f"It is over the limit of {limits.megabytes(limit)}.")
        return content


class _Search(NamedTuple):
    opened: ExitStack
    unpacked_limit: int
    encodings: EncodingChoice
    spool: Spool


class _Member(NamedTuple):
    path: str  # as its archive spells it
    location: tuple[zipfile.ZipFile, zipfile.ZipInfo] | Unpacked | None  # None for a link
    doubt: FormatError | None  # about its name


def find_entries(
    paths: Sequence[Path],
    opened: ExitStack,
    unpacked_limit: int | None = None,
    *,
    encodings: EncodingChoice | None = None,
) -> Iterator[Entry | FormatError]:
    """Archives stay open until `opened` closes.

    A folder's own name is no part of its entries' paths, unless they would clash without it.
    """
    limit = unpacked_limit or limits.ZIP_UNPACKED_BYTES
    search = _Search(opened, limit, encodings or EncodingChoice(), Spool(opened, limit))
    groups = [(path, list(_at(path, search))) for path in paths]
    uses = Counter(text for _, group in groups for text in _texts(group) if len(groups) > 1)
    for path, group in groups:
        if path.suffix.lower() != ".txt" and any(uses[text] > 1 for text in _texts(group)):
            own = path.resolve().name if path.is_dir() else _ARCHIVE.sub("", path.name)
            [(name, doubt)] = _read([own], search)
            group = [_below(name, doubt, entry) for entry in group]
        yield from group


def _below(name: str, doubt: FormatError | None, entry: Entry | FormatError) -> Entry | FormatError:
    if isinstance(entry, FormatError):
        return entry
    return doubt.about(entry.where) if doubt else entry._replace(path=f"{name}/{entry.path}")


def _texts(group: Sequence[Entry | FormatError]) -> Iterator[str]:
    return (e.path for e in group if isinstance(e, Entry) and e.path.lower().endswith(".txt"))


def _at(path: Path, search: _Search) -> Iterator[Entry | FormatError]:
    [(shown, doubt)] = _read([path.name or str(path)], search)
    if path.is_dir():
        yield from _in_folder(str(path), "", f"{shown}/", search)
    elif not path.is_file():
        yield FormatError(_read([str(path)], search)[0][0], "There is no such file or folder.")
    elif doubt and not _ARCHIVE.search(shown):  # an archive's name is no part of a document's
        yield doubt.about(shown)
    elif not path.name.startswith(("~$", "._")):  # a shell's * catches lock files and forks too
        yield from _file(Entry(shown, shown, str(path), True, search.encodings), search)


def find_uploaded(
    folder: Path, opened: ExitStack, encodings: EncodingChoice
) -> Iterator[Entry | FormatError]:
    """What was dropped on the page is read as if each thing had been named to the command."""
    paths = sorted(path for path in folder.iterdir() if not _is_clutter(path.name))
    return find_entries(paths, opened, encodings=encodings)


def _in_folder(
    folder: str, below: str, shown: str, search: _Search, above: tuple[str, ...] = ()
) -> Iterator[Entry | FormatError]:
    real = os.path.realpath(folder)
    if real in above:  # a link that leads back up
        return
    try:
        with os.scandir(folder) as listing:
            children = sorted((c.name, c.path, c.is_dir(), c.is_file()) for c in listing)
    except OSError as error:
        yield _unreadable(shown + below, error)
        return
    names = _read([name for name, *_ in children], search)
    for (name, doubt), (_, location, is_folder, is_file) in zip(names, children, strict=True):
        path = below + name
        if _is_clutter(name):
            continue
        if doubt:
            yield doubt.about(shown + path)
        elif is_folder:
            yield from _in_folder(location, f"{path}/", shown, search, (*above, real))
        elif is_file:
            yield from _file(Entry(path, shown + path, location, False, search.encodings), search)
        else:
            yield FormatError(shown + path, "It is a broken link, or not a file.")


def _file(entry: Entry, search: _Search) -> Iterator[Entry | FormatError]:
    stem, extension = split_extension(entry.path)
    try:
        if extension == ".zip":
            yield from _in_archive(entry, "zip", _zip_members(entry, search), search)
        elif extension not in (".gz", ".tar", ".tgz"):
            yield entry
        else:
            with entry.open() as file:
                whole = search.spool.unpack(file, entry.size, entry.where)
            if _TAR.search(entry.path):
                yield from _in_archive(entry, "tar", _tar_members(entry, whole, search), search)
            else:
                yield entry._replace(path=stem, location=whole)
    except FormatError as error:
        yield error


def _zip_members(entry: Entry, search: _Search) -> list[_Member]:
    file = search.opened.enter_context(entry.open())
    archive = open_zip(file, entry.where, search.unpacked_limit)
    listed = entry_paths(archive, entry.where, search.encodings)
    return [_Member(path, (archive, member), doubt) for member, path, doubt in listed]


def _tar_members(entry: Entry, whole: Unpacked, search: _Search) -> list[_Member]:
    listed = tar_members(whole, entry.where)
    names = _read([path for path, _ in listed], search)
    return [_Member(x[0], location, x[1]) for x, (_, location) in zip(names, listed, strict=True)]


def _in_archive(
    entry: Entry, kind: str, listed: Sequence[_Member], search: _Search
) -> Iterator[Entry | FormatError]:
    members = []
    for member in listed:
        parts = [part for part in member.path.split("/") if part not in ("", ".")]
        if ".." in parts:
            yield FormatError(f"{entry.where}/{member.path}", f"Its path leads out of the {kind}.")
        elif parts and not member.path.endswith("/") and not any(map(_is_clutter, parts)):
            members.append(member._replace(path="/".join(parts)))
    members.sort(key=lambda member: member.path)
    # An archive of one folder is read as that folder, so that both give the same names.
    top = members[0].path.partition("/")[0] + "/" if members else ""
    if not all(path.startswith(top) for path, *_ in members):
        top = ""
    below = "" if entry.named else _ARCHIVE.sub("", entry.path) + "/"
    for path, location, doubt in members:
        where, kept = f"{entry.where}/{path}", path.removeprefix(top)
        if doubt and not kept.isascii():
            yield doubt.about(where)
        elif location is None:
            yield FormatError(where, "It is a link, or not a file.")
        else:
            yield Entry(below + kept, where, location, False, search.encodings)


def _is_clutter(name: str) -> bool:
    """Hidden files, resource forks, thumbnails and Office's lock files."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _read(names: Sequence[str], search: _Search) -> list[tuple[str, FormatError | None]]:
    """Names from the file system, each with any doubt about it. Old ones are in code pages."""
    old = [name for name in names if _UNDECODED.search(name)]
    read, doubt = decode_names(list(map(os.fsencode, old)), "", search.encodings, CODE_PAGES)
    by_name = dict(zip(old, read, strict=True))
    return [(by_name[name], doubt) if name in by_name else (name, None) for name in names]


def _unreadable(where: str, error: OSError) -> FormatError:
    return FormatError(where, f"It can't be read ({error.strerror or error}).")
