"""PubTator: a title, an abstract, and a line for each mention and relation (⇥ is a tab).

    7|t|Zorvatin
    7|a|It caused cough and nausea.
    7⇥0⇥8⇥Zorvatin⇥Chemical⇥D000001
    7⇥19⇥35⇥cough and nausea⇥Disease⇥D003371|D009325⇥cough|nausea
    7⇥CID⇥D000001⇥D003371

Offsets count one character between the title and the abstract.
"""

import re
from collections.abc import Iterator

from annotator.formats import limits
from annotator.formats.code_names import codes_in
from annotator.formats.kinds import Kind, ReadOptions
from annotator.formats.other_tools.documents import (
    BY_CONCEPTS,
    Concepts,
    annotate,
    offset,
    read_each,
    set_text,
)
from annotator.formats.plain_text import read_lines
from annotator.formats.records import Detail, FormatError, Incoming, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.spans import Span, note

_TEXT = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)
# A title under a PubMed id, or under any id that the next line has too.
_OPENING = re.compile(r"\s*+([0-9]+\|t\||([^|\t\r\n]+)\|t\|[^\r\n]*+\s*+\2[|\t])")
_Lines = list[tuple[str, str]]  # where each stands, and the line


def _read(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    return read_each(entry, options, _articles(entry), _article)


def _articles(entry: Entry) -> Iterator[tuple[str, _Lines]]:
    lines: _Lines = []
    size, after_blank = 0, False
    for number, line in enumerate(read_lines(entry), start=1):
        if not line.strip():
            after_blank = True
            continue
        found = _TEXT.match(line)
        # After a blank line, another article's lines start it even if its title is damaged.
        is_other = after_blank and lines and _id_of(line) != _id_of(lines[0][1])
        if lines and (is_other or (found and found[2] == "t")):
            yield lines[0][0], lines
            lines, size = [], 0
        lines.append((f"{entry.where}, line {number}", line.rstrip("\r\n")))
        size, after_blank = size + len(line), False
        if len(lines) > limits.ANN_LINES or size > limits.FILE_BYTES:
            limit = f"{limits.ANN_LINES:,} lines or {limits.megabytes(limits.FILE_BYTES)}"
            raise FormatError(lines[0][0], f"This article is over the limit of {limit}.")
    if lines:
        yield lines[0][0], lines


def _id_of(line: str) -> str:
    return re.split(r"[|\t]", line, maxsplit=1)[0].strip()


def _article(document: Incoming, lines: _Lines, options: ReadOptions) -> Iterator[Incoming]:
    name, parts, rows = _id_of(lines[0][1]), list[str](), []
    for where, line in lines:
        found, cells = _TEXT.match(line), line.split("\t")
        if _id_of(line) == name and found and found[2] == "ta"[len(parts) : len(parts) + 1]:
            parts.append(found[3])
        elif _id_of(line) == name and parts and not found and len(cells) > 2:
            rows.append((where, [cell.strip() for cell in cells[1:]]))
        else:
            cause = "This is not the title, the abstract, a mention or a relation of its article."
            raise FormatError(where, f"{cause} Is a line broken, or are its tabs lost?")
    set_text(document, name, "\n".join(parts if parts[-1] else parts[:1]))
    if not options.text_only:
        _add_work(document, rows, options)
    yield document


def _add_work(document: Incoming, rows: list[tuple[str, list[str]]], options: ReadOptions) -> None:
    spans: list[Span] = []
    details: list[Detail] = []
    relations = []
    for where, cells in rows:
        if cells[0][:1].isalpha():
            relations.append((where, [*cells, ""]))
            continue
        start, end, quote, label, code, *rest = [*cells, "", "", ""]
        id_, fragment = where, (offset(start, "It", where), offset(end, "It", where))
        if not label or not fragment[0] <= fragment[1] <= len(document.text):
            raise FormatError(where, "A mention needs a label, and offsets within its text.")
        spans.append(Span(id_, label, (fragment,), quote))
        details += [*codes_in(id_, code, label), *(note(id_, x) for x in rest if x)]
    concepts = Concepts(spans, details)
    for where, (name, source, target, *rest) in relations:
        if relation := concepts.relation(name, source, target):
            details.append(relation)
            if more := " ".join(rest).strip():
                message = f"What follows the relation's two codes is left out: {more[:60]}"
                document.remarks.append(Remark("skipped", where, message))
        else:
            message = "The relation is left out, since no two mentions have its codes."
            document.remarks.append(Remark("flagged", where, message))
    if any(x.kind == "relation" for x in details):
        document.remarks.append(Remark("repaired", document.where, BY_CONCEPTS))
    annotate(document, spans, details, options)


KIND = Kind(_read, (".pubtator",), _OPENING.match)
