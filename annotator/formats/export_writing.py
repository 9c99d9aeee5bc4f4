"""Where an export goes: to a download, a file, a zip or a folder."""

from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

from annotator.errors import UserError
from annotator.formats import targets
from annotator.formats.export_files import FORMATS, ZIP_TYPE
from annotator.formats.export_folder import write_folder
from annotator.formats.own_files import check_replaceable_by_export
from annotator.formats.records import File

Files = Callable[[], Generator[File, None, None]]
_NO_FOLDERS = {".ann", ".docx", ".gz", ".json", ".tar", ".tsv", ".txt", ".xls"}
_NO_FOLDERS |= {x.suffix for x in FORMATS.values() if x.suffix}


def format_for(out: Path) -> str:
    """The first format whose files end as it does, or else brat."""
    return next((name for name, x in FORMATS.items() if x.suffix == out.suffix.lower()), "brat")


def as_one_file(files: Files, *, zipped: bool) -> Generator[bytes, None, None]:
    """A zip, or else the first file."""
    with closing(files()) as each:
        yield from targets.zipped(each) if zipped else next(each).content


def as_download(files: Files, format_: str) -> tuple[Generator[bytes, None, None], str, str]:
    """Its content, the end of its name, and its type."""
    _, suffix, content_type = FORMATS[format_]
    zipped = content_type == ZIP_TYPE
    return as_one_file(files, zipped=zipped), ".zip" if zipped else suffix, content_type


def check_target(out: Path, format_: str) -> str:
    """Return its suffix, which is blank for a folder."""
    suffix, own = "" if out.is_dir() else out.suffix.lower(), FORMATS[format_].suffix
    if suffix and suffix in (".zip", own):
        check_replaceable_by_export(out)
        return suffix
    if suffix in _NO_FOLDERS:
        choices = f"a folder, a {own}" if own else "a folder"
        raise UserError(f"An export as {format_} is no {suffix} file. Name {choices} or a .zip.")
    return ""


def write_export(out: Path, format_: str, files: Files, subject: str) -> None:
    """In a folder, an export replaces only an earlier one of the same `subject`."""
    try:
        if suffix := check_target(out, format_):
            with closing(as_one_file(files, zipped=suffix == ".zip")) as content:
                targets.write_file(out, content)
        else:
            with closing(files()) as each:
                write_folder(out, each, subject)
    except OSError as error:
        raise UserError(f"The export could not be written to {out}: {error}") from error
