"""What database clients do to a table's rows: NULLs, closing lines, and line breaks unquoted."""

import re
from collections.abc import Iterable, Iterator, Sequence

from annotator.formats import limits
from annotator.formats.columns import is_known_column

Row = tuple[int, Sequence[str]]  # its line or row number, and its cells
NULLS = frozenset({"NULL", "(null)", "[NULL]", "<null>", "\\N"})
_CLIENTS_LINE = re.compile(
    r"\(\d+ (rows?|row\(s\)|Zeilen?|lignes?)( affected| betroffen| affectées?)?\)"
    r"|\d+ rows? (selected\.|in set\b.*)|Completion time: \d{4}-\S+|-{2,}(\+-+)++"
)
_FOOTER = re.compile(
    r"(?i)\W*+((report|data|file) )?(exported|generated|printed|extracted|downloaded|created|run)"
    r"(:| (by|on|at|from)\b)"
)


class Mended(list[str]):
    """The cells of a row that was put together from several lines."""

    last_line = 0


def is_clients_line(cells: Sequence[str]) -> bool:
    """Whether it is a line such as "(3 rows affected)", or the dashes below a header."""
    first = cells[0].strip() if cells else ""
    if first.startswith("--") and len(cells) > 1:
        return not "".join(cells).strip("- ")
    return bool(_CLIENTS_LINE.fullmatch(first)) and not "".join(cells[1:]).strip()


def is_sentence(cell: str) -> bool:
    return len(cell.split(maxsplit=3)) > 3 or (" " in cell and cell[-1] in ".!")


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def is_key(cells: Sequence[str]) -> bool:
    """Whether a row begins with something like "n17"."""
    return has_digit(cells[0]) and " " not in cells[0].strip()


def begins_in_prose(cells: Sequence[str]) -> bool:
    """As "since Monday, worse at night" does, whose comma is taken for a separator."""
    is_spaced = " " in cells[0].strip() or "".join(cells[1:2]).startswith(" ")
    return is_spaced and not is_key(cells) and any(map(str.isalpha, cells[0]))


def mended(rows: Iterable[Row], header: Sequence[str]) -> Iterator[Row]:
    """Join each row that a line break without quotes has cut.

        n1|Reports knee pain          n1|Reports knee pain
        since Monday.|ward 3          since Monday.

    A line goes on with the row above if it is too short to be a row, fits into what that row
    lacks, and does not start as that row does.
    """
    width, ends_in_text = len(header), is_known_column(header[-1]) or "text" in header[-1].lower()
    lines: list[Row] = []  # of one row
    cells = size = 0
    has_mended = False
    for row in rows:
        more = max(len(row[1]) - 1, 0)
        fits = lines and len(row[1]) < width and cells + more <= width and size < limits.FILE_BYTES
        if fits and cells == width and len(lines) == 1:
            fits = ends_in_text or " " in lines[0][1][-1].strip()
        if fits and _goes_on(lines, row[1], is_whole=cells == width):
            lines.append(row)
            cells, size = cells + more, size + sum(map(len, row[1])) + 100
            continue
        for joined in _joined(lines) if cells == width else lines:
            has_mended |= isinstance(joined[1], Mended)
            yield joined
        lines, cells, size = [row], len(row[1]), 0
    end = next((at for at, x in enumerate(lines) if x[1] and _FOOTER.match(x[1][0])), len(lines))
    # What follows the last row after an empty line is a footer, unless other rows were cut too.
    if len(lines) > 1 and not lines[1][1] and not has_mended:
        end = 1
    yield from _joined(lines[:end]) if cells == width else lines[:end]
    yield from lines[end:]


def _goes_on(lines: Sequence[Row], cells: Sequence[str], *, is_whole: bool) -> bool:
    above = lines[0][1]
    if not above or is_clients_line(cells) or is_clients_line(above):
        return False
    if not cells or (len(cells) == 1 and not is_whole):
        return len(above) > 1
    key, start = above[0].strip(), cells[0].strip()
    is_name = not is_sentence(start) and start[-1:].isalnum()
    if is_name and not (" " in start and start[0].islower()) and any(map(is_sentence, cells[1:])):
        return False  # it has a text of its own
    is_unlike = (" " in key, has_digit(key)) != (" " in start, has_digit(start))
    return len(above) > 1 and not is_sentence(key) and (is_unlike or is_sentence(start))


def _joined(lines: list[Row]) -> list[Row]:
    while len(lines) > 1 and not "".join(lines[-1][1]).strip() and len(lines[-1][1]) < 2:
        lines.pop()
    if len(lines) < 2:
        return lines
    pieces = [[cell] for cell in lines[0][1]]
    for _, cells in lines[1:]:
        pieces[-1].append(cells[0] if cells else "")
        pieces += ([cell] for cell in cells[1:])
    row = Mended("\n".join(cell) for cell in pieces)
    row.last_line = lines[-1][0]
    return [(lines[0][0], row)]
