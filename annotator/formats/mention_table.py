"""Reading an exported CSV of mentions. It has no texts, so it stands for .ann files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any, NamedTuple

from annotator.formats.columns import heads_mentions, plain
from annotator.formats.delimited import delimited_rows
from annotator.formats.json_lines import FORMAT, MARK
from annotator.formats.plain_text import read_lines
from annotator.formats.records import STATUSES, FormatError
from annotator.formats.sources import Entry

HEADER = (
    *("document", "status", "id", "label", "text", "start", "end", "fragments"),
    *("attributes", "note", "codes", "terms", "releases"),
)
_NEEDED = ("document", "status", "id", "label", "text", "fragments")
_OPENING = 10  # lines, among which the header stands
_FRAGMENTS = re.compile(r"\d+ \d+(;\d+ \d+)*")
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r\n])")  # against formulas


class Tabled(NamedTuple):
    ann: Entry
    record: dict[str, Any]


def is_mention_table(entry: Entry) -> bool:
    try:
        opening = islice(read_lines(entry), _OPENING)
        return any(heads_mentions(re.split(r"[\t,;|]", line[:2000])) for line in opening)
    except FormatError:
        return False


def _rows(entry: Entry) -> Iterator[tuple[int, dict[str, str]]]:
    """A spreadsheet may have added a title or a column, or moved the columns about."""
    rows = dropwhile(lambda row: not heads_mentions(row[1]), delimited_rows(entry)())
    line, headings = next(rows, (1, ()))
    header = list(map(plain, headings))
    if missing := [name for name in _NEEDED if name not in header]:
        raise FormatError(entry.where, f'It has no column "{missing[0]}".', line)
    if twice := [name for name in HEADER if header.count(name) > 1]:
        raise FormatError(entry.where, f'Two columns are called "{twice[0]}". Rename one.', line)
    width = max(at for at, name in enumerate(header, start=1) if name)
    for line, cells in rows:
        if not "".join(cells).strip():
            continue
        if len(cells) < width or "".join(cells[width:]).strip():
            advice = "the file cut off" if len(cells) < width else "a separator not in quotes"
            cause = f"It has {len(cells)} cells, not {width}. Is {advice}?"
            raise FormatError(entry.where, cause, line)
        if all(plain(cell) == name for cell, name in zip(cells, header, strict=False)):
            continue  # files were joined. A header in another order is refused, as a bad row.
        row = zip(header, (_GUARD.sub("", cell) for cell in cells), strict=False)
        yield line, dict.fromkeys(HEADER, "") | dict(row)


def read_mention_table(entry: Entry) -> Iterator[Tabled]:
    """Each document's."""
    by_document = defaultdict(list)
    for line, row in _rows(entry):
        if not _FRAGMENTS.fullmatch(row["fragments"]) or row["status"] not in STATUSES:
            cause = f"It needs fragments such as 0 6;16 23, and a status: {', '.join(STATUSES)}."
            raise FormatError(entry.where, cause, line)
        by_document[row["document"]].append(row)
    for name, some in by_document.items():
        ann, releases = _ann_of(some)
        record = {MARK: FORMAT, "status": some[0]["status"], "releases": releases}
        content = ann.encode(errors="surrogatepass")
        yield Tabled(Entry(f"{name}.ann", f"{entry.where}, document {name}", content), record)


def _ann_of(rows: list[dict[str, str]]) -> tuple[str, dict[str, str]]:
    lines: dict[str, list[str]] = {"A": [], "#": [], "N": []}
    releases = {}
    for row in rows:
        id_ = row["id"]
        for attribute in filter(None, row["attributes"].split("; ")):
            name, _, value = attribute.partition("=")
            lines["A"].append(f"{name} {id_} {value}".rstrip())
        if row["note"]:
            lines["#"].append(f"AnnotatorNotes {id_}\t{row['note']}")
        codes = [code.strip() for code in row["codes"].split(" | ") if code.strip()]
        beside = (_for_each(row[column], len(codes)) for column in ("terms", "releases"))
        for code, term, release in zip(codes, *beside, strict=True):
            lines["N"].append(f"Reference {id_} {code}\t{term}")
            releases[f"{id_} {code}"] = release
    every = [f"{x['id']}\t{x['label']} {x['fragments']}\t{x['text']}" for x in rows]
    every += [f"{kind}{n}\t{x}" for kind, some in lines.items() for n, x in enumerate(some, 1)]
    return "".join(f"{' '.join(line.splitlines())}\n" for line in every), releases


def _for_each(cell: str, codes: int) -> list[str]:
    parts = cell.split(" | ", codes - 1)
    return parts if len(parts) == codes else [""] * codes
