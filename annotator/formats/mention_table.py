"""Reading an exported CSV of mentions. It has no texts, so it stands for .ann files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any, NamedTuple

from annotator.formats import limits
from annotator.formats.brat.detail_writer import DetailWriter
from annotator.formats.brat.events import Events
from annotator.formats.brat.lines import respelled
from annotator.formats.columns import heads_mentions, plain
from annotator.formats.delimited import delimited_rows
from annotator.formats.json_lines import FORMAT, MARK
from annotator.formats.mention_rows import ATTRIBUTE, FIELD, FLAG_IS_ON, HEADER, pairs_in
from annotator.formats.plain_text import read_lines
from annotator.formats.records import STATUSES, Detail, FileMention, FormatError
from annotator.formats.renaming import Renaming, Speller
from annotator.formats.sources import Entry
from annotator.formats.spelling import is_name

_NEEDED = ("document", "status", "id", "label", "text", "fragments")
_ORDER = {"attribute": 1, "note": 2, "code": 3, "relation": 4}  # of the lines
_OPENING = 10  # lines, among which the header stands
_FRAGMENTS = re.compile(r"\d+ \d+(;\d+ \d+)*")
_TARGET = re.compile(r"(T\S+)(?: in ([0-9]{1,4}))?")  # a mention, and which of the row's events
_FIELD = re.compile(rf"\s*{FIELD.strip()}\s*(.*?)\s*", re.IGNORECASE | re.DOTALL)
_NAMED = re.compile(r"\s*(field|attribute|link|metadata):\s*(.*?)\s*", re.IGNORECASE | re.DOTALL)
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r\n])")  # against formulas


class Tabled(NamedTuple):
    ann: Entry
    record: dict[str, Any]
    names: Renaming  # reads the spellings in `ann`


def is_mention_table(entry: Entry) -> bool:
    try:
        opening = islice(read_lines(entry), _OPENING)
        return any(heads_mentions(re.split(r"[\t,;|]", line[:2000])) for line in opening)
    except FormatError:
        return False


def _column(heading: str) -> str:
    if found := _NAMED.fullmatch(heading):
        return f"{found[1].lower()}: {found[2]}"
    return plain(heading)


def _is_own(column: str) -> bool:
    return column in HEADER or column.startswith(FIELD)


def _rows(entry: Entry) -> Iterator[tuple[int, dict[str, str]]]:
    """A spreadsheet may have added a title or a column, or moved the columns about."""
    rows = dropwhile(lambda row: not heads_mentions(row[1]), delimited_rows(entry)())
    line, headings = next(rows, (1, ()))
    header = list(map(_column, headings))
    if missing := [name for name in _NEEDED if name not in header]:
        raise FormatError(entry.where, f'It has no column "{missing[0]}".', line)
    if twice := [name for name in header if _is_own(name) and header.count(name) > 1]:
        raise FormatError(entry.where, f'Two columns are called "{twice[0]}". Rename one.', line)
    width = max(at for at, name in enumerate(header, start=1) if name)
    for line, cells in rows:
        if not "".join(cells).strip():
            continue
        if len(cells) < width or "".join(cells[width:]).strip():
            advice = "the file cut off" if len(cells) < width else "a separator not in quotes"
            cause = f"It has {len(cells)} cells, not {width}. Is {advice}?"
            raise FormatError(entry.where, cause, line)
        if all(_column(cell) == name for cell, name in zip(cells, header, strict=False)):
            continue  # files were joined. A header in another order is refused, as a bad row.
        row = zip(header, (_GUARD.sub("", cell) for cell in cells), strict=False)
        yield line, dict.fromkeys(HEADER, "") | dict(row)


def read_mention_table(entry: Entry, names: Renaming) -> Iterator[Tabled]:
    """Each document's. `names` reads the spellings of the scheme beside it, if there is one."""
    by_document, spell = defaultdict(list), Speller(names)
    for line, row in _rows(entry):
        if not _FRAGMENTS.fullmatch(row["fragments"]) or row["status"] not in STATUSES:
            cause = f"It needs fragments such as 0 6;16 23, and a status: {', '.join(STATUSES)}."
            raise FormatError(entry.where, cause, line)
        row["label"] = " ".join(row["label"].split())
        try:
            by_document[row["document"]].append((row, _details_in(row)))
        except ValueError as error:
            raise FormatError(entry.where, str(error), line) from error
    for name, some in by_document.items():
        rows, details = [row for row, _ in some], [x for _, own in some for x in own]
        where = f"{entry.where}, document {name}"
        ids = {row["id"] for row in rows}
        if lost := next((x for x in details if x.other and x.other not in ids), None):
            cause = f"{lost.mention} is linked to {lost.other}, which has no row. Remove the link."
            raise FormatError(where, cause)
        content = _ann_of(rows, details, spell).encode(errors="surrogatepass")
        record = _record_of(rows, details, where)
        yield Tabled(Entry(f"{name}.ann", where, content), record, spell.back)


def with_record(tabled: dict[str, Any], beside: dict[str, Any]) -> dict[str, Any]:
    """The table rules. The record beside it adds the split, the metadata, and what that filled."""
    own = beside["fields"] if isinstance(beside.get("fields"), dict) else {}
    emptied = {name: "" for name, value in own.items() if value == ""}
    return beside | tabled | {"fields": emptied | tabled["fields"]}


def _details_in(row: dict[str, str]) -> list[Detail]:
    """Raise ValueError for a cell that can't be read."""
    id_ = row["id"]
    details = [Detail("attribute", id_, x, "", y) for x, y in pairs_in(row["attributes"])]
    for name, cell in (
        (x.removeprefix(ATTRIBUTE), y.strip()) for x, y in row.items() if x.startswith(ATTRIBUTE)
    ):
        own = [x.value or FLAG_IS_ON for x in details if x.name == name]
        if cell and cell != " | ".join(own):
            raise ValueError(
                f'Its "{ATTRIBUTE}{name}" differs from its "attributes". Make them agree.'
            )
    if row["note"]:
        details.append(Detail("note", id_, "AnnotatorNotes", "", row["note"]))
    codes = [code.strip() for code in row["codes"].split(" | ") if code.strip()]
    beside = (_for_each(row[column], len(codes)) for column in ("terms", "releases"))
    details += [Detail("code", id_, x, "", *y) for x, *y in zip(codes, *beside, strict=True)]
    for name, target in pairs_in(row["links"]):
        if field := _FIELD.fullmatch(target):
            details.append(Detail("field_link", id_, name, "", field[1]))
        else:
            details.append(Detail("relation", id_, name, _target(target, "links")[0], ""))
    arguments = [(role, *_target(x, "arguments")) for role, x in pairs_in(row["arguments"])]
    for number in sorted({1, *(x[2] for x in arguments)}) if arguments else ():
        details.append(Detail("event", id_, "", "", "", event=f"{id_} {number}"))
    details += [Detail("argument", id_, x, y, "", event=f"{id_} {n}") for x, y, n in arguments]
    for name, group in pairs_in(row["equivalences"]):
        if not re.fullmatch("[1-9][0-9]{0,8}", group):
            raise ValueError("Each of its equivalences needs a type and a number: Equiv=1.")
        details.append(Detail("equivalence", id_, name, "", "", group=int(group)))
    typed = [x.name for x in details if x.kind not in ("note", "code", "event")]
    if not all(map(is_name, [row["label"], *typed])):
        raise ValueError(f"A label or a type has 1 to {limits.LABEL_CHARACTERS} characters.")
    return details


def _target(text: str, column: str) -> tuple[str, int]:
    if not (found := _TARGET.fullmatch(text)):
        raise ValueError(f"Each of its {column} needs a name and a mention's id: Name=T2.")
    return found[1], max(1, int(found[2] or 1))


def _ann_of(rows: list[dict[str, str]], details: list[Detail], spell: Speller) -> str:
    mentions = [FileMention(row["id"], row["label"], ()) for row in rows]
    labels = {x.id: x.label for x in spell.mentions(mentions)}
    details = sorted(spell.details(details, mentions), key=lambda x: _ORDER.get(x.kind, 0))
    events = Events([], details, labels, None)
    others = DetailWriter([], details, labels).new_lines(events, {})
    every = [f"{x['id']}\t{labels[x['id']]} {x['fragments']}\t{x['text']}" for x in rows]
    every += [respelled(line).raw for line in others]
    return "".join(f"{' '.join(line.splitlines())}\n" for line in every)


def _record_of(rows: list[dict[str, str]], details: list[Detail], where: str) -> dict[str, Any]:
    fields: dict[str, str] = {}
    for column in (x for x in rows[0] if x.startswith(FIELD)):
        values = {row[column].strip() for row in rows} - {""}
        if len(values) > 1:
            raise FormatError(where, f'Its rows differ in "{column}", which a document has once.')
        fields |= dict.fromkeys([column.removeprefix(FIELD)], *values) if values else {}
    links = (x for x in details if x.kind == "field_link")
    return {
        MARK: FORMAT,
        "status": rows[0]["status"],
        "releases": {f"{x.mention} {x.name}": x.release for x in details if x.kind == "code"},
        "fields": fields,
        "field_links": [{"mention": x.mention, "type": x.name, "field": x.value} for x in links],
    }


def _for_each(cell: str, codes: int) -> list[str]:
    parts = cell.split(" | ", codes - 1)
    return parts if len(parts) == codes else [""] * codes
