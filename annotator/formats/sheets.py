"""The sheets of a workbook of any format. Each visible one is a table, unless it is a cover."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from annotator.formats.columns import ColumnChoice, is_known_column, plain
from annotator.formats.names import split_extension
from annotator.formats.records import FormatError, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.tables import Head, Row, head_of, read_table

_COVER_TITLE = re.compile(
    r"readme|cover(sheet|page)?|about|info(rmation)?|instructions?|legend|(data)?dictionary"
    r"|codebook|contents|sql|query|parameters|deckblatt|lisezmoi"
)
_COVER_ROWS = 30  # at most, unless its title says what it is
_COVER = (
    "The sheet seems to be a cover, and no table of documents. To load it, choose its text column "
    "(on the command line, with --text-column)."
)


class Sheet(NamedTuple):
    title: str
    is_visible: bool
    rows: Callable[[str], Iterator[Row]]  # given how a message names the sheet
    struck: Collection[int] = ()  # the rows with struck-through text, once they have been read


def read_sheets(
    entry: Entry, sheets: Sequence[Sheet], choice_for: Callable[[str], ColumnChoice]
) -> Iterator[ReadItem]:
    filled = [x for x in sheets if any(any(cells) for _, cells in x.rows(entry.where))]
    if not filled:
        yield Remark("skipped", entry.where, "It has no rows.")
    stem, alone = split_extension(entry.path)[0], len(filled) == 1
    named = [(entry.where if alone else f"{entry.where}, sheet {x.title}", x) for x in filled]
    covers = {} if alone else _covers([x for x in named if x[1].is_visible], choice_for)
    for where, sheet in named:
        choice = choice_for(where)
        if not sheet.is_visible:
            yield Remark("skipped", where, "The sheet is hidden.")
        elif where in covers:
            choice.tell(where, covers[where])
            yield Remark("skipped", where, _COVER)
        else:
            try:
                rows, own = partial(sheet.rows, where), stem if alone else f"{stem}/{sheet.title}"
                yield from read_table(rows, where=where, stem=own, unit="row", choice=choice)
            except FormatError as error:
                yield error
                continue
            for number in sorted(sheet.struck):
                message = "It has struck-through text, which now reads like the rest."
                yield Remark("flagged", f"{where}, row {number}", message)


def _covers(
    sheets: Sequence[tuple[str, Sheet]], choice_for: Callable[[str], ColumnChoice]
) -> dict[str, list[str]]:
    """The headings of each sheet that only stands beside the tables, by where it is."""
    heads: dict[str, Head] = {}
    titled = {where for where, sheet in sheets if _COVER_TITLE.fullmatch(plain(sheet.title))}
    for where, sheet in sheets:
        try:
            heads[where] = head_of(sheet.rows(where), choice_for(where))
        except FormatError:  # which is reported when the sheet is read
            continue
    tables = [head for where, head in heads.items() if where not in titled and _is_headed(head)]
    widths = {len(head.headings) for head in tables}

    def is_cover(where: str, head: Head) -> bool:
        headings = set(map(plain, head.headings))
        if "text" in headings or plain(choice_for(where).text or "text") in headings:
            return False
        if where in titled:
            return len(heads) > len(titled) and all(x.header != head.header for x in tables)
        # A sheet without a header that is as wide as a table may be its continuation.
        is_other = bool(tables) and len(head.headings) not in widths
        return is_other and not _is_headed(head) and len(head.sample) <= _COVER_ROWS

    return {where: head.headings for where, head in heads.items() if is_cover(where, head)}


def _is_headed(head: Head) -> bool:
    return sum(map(bool, head.header)) > 1 or any(map(is_known_column, head.header))
