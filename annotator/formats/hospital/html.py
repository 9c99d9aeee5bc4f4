"""Web pages (.html), as reporting systems and portals save them."""

from collections.abc import Iterator

from annotator.formats import limits
from annotator.formats.kinds import Kind, ReadOptions, extracted, name_of
from annotator.formats.names import split_extension
from annotator.formats.plain_text import page_text
from annotator.formats.records import FormatError, ReadItem
from annotator.formats.rich_text import WEB_PAGE, html_text
from annotator.formats.sources import Entry

NO_TABLE = "It is a web page, whatever its name says. Open it in Excel, and save it as .xlsx."


def _read(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    if split_extension(entry.path)[1] in (".xls", ".xlsx", ".csv", ".tsv"):
        raise FormatError(entry.where, NO_TABLE)
    shown = html_text(page_text(entry.read(limits.MARKUP_BYTES), entry), entry.where)
    if not shown.text.strip():
        said = (remark.message for remark in shown.remarks)
        raise FormatError(entry.where, " ".join(["The page shows no text.", *said]))
    yield extracted(entry.where, name_of(entry), *shown)


KIND = Kind(_read, (".html", ".htm", ".xhtml"), WEB_PAGE.match)
