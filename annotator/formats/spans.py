"""Spans and relations as doccano and Label Studio export them, turned into brat's lines."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import combinations
from typing import Any, NamedTuple

from annotator.formats import limits
from annotator.formats.brat.ann_reader import check_lines
from annotator.formats.brat.lines import Line
from annotator.formats.brat.repair import CRLF, UTF16, has_astral, recount
from annotator.formats.plain_text import check_storable
from annotator.formats.records import IF_SUGGESTED, Annotations, Confidences, FormatError, Remark
from annotator.formats.renaming import Speller
from annotator.formats.spelling import is_name
from ml.mentions import Fragments

_SPAN_KEYS = ("label", "labels", "entities", "spans", "annotations")


class Progress(Enum):
    """What a record says of whether someone finished it."""

    FINISHED = auto()
    SUBMITTED = auto()  # but perhaps to a project that asked for no spans
    UNSAID = auto()
    UNFINISHED = auto()  # or not all of the work can be read


class Foreign(NamedTuple):
    fields: dict[str, Any]  # the record without its spans
    spans: list[Any] | None  # None if nobody has annotated it
    relations: list[Any]
    progress: Progress = Progress.UNSAID
    remarks: Sequence[tuple[str, str]] = ()  # each an outcome and a message
    is_task: bool = False  # of Label Studio


def separate(record: Mapping[str, Any]) -> Foreign:
    fields = dict(record)
    keys = [key for key, value in fields.items() if _holds_spans(key, value)]
    spans = [span for key in keys for span in fields.pop(key)] if keys else None
    relations = (
        fields.pop("relations") if keys and isinstance(fields.get("relations"), list) else []
    )
    answer = fields.get("answer")
    if answer in ("reject", "ignore"):  # Prodigy keeps the spans that were turned down
        remark = "skipped", f'Its answer is "{answer}", so its spans are left out.'
        return Foreign(fields, None, [], Progress.UNFINISHED, [remark] if spans else [])
    progress = Progress.SUBMITTED if answer == "accept" else Progress.UNSAID
    return Foreign(fields, spans, relations, progress)


def _holds_spans(key: str, value: Any) -> bool:
    if not isinstance(value, list):
        return False
    if key in _SPAN_KEYS:
        return not any(isinstance(item, str) for item in value)  # those would be categories
    return bool(value) and all(isinstance(x, dict) and {"start", "labels"} <= set(x) for x in value)


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def confidence_of(item: Mapping[str, Any]) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):  # decimals are read as strings
        if 0 <= (sure := float(item.get("confidence", item.get("score")))) <= 1:
            return sure
    return None


def annotations_of(
    foreign: Foreign, text: str, where: str, labels: frozenset[str] | None
) -> tuple[Annotations, list[Remark]]:
    lines: list[Line] = []
    ids: dict[str, str] = {}
    spell, confidences = Speller(), {}
    for number, span in enumerate(foreign.spans or [], start=1):
        if isinstance(span, list) and len(span) >= 3:
            span = {"start": span[0], "end": span[1], "label": span[2]}
        if not isinstance(span, dict):
            raise FormatError(where, f"Span {number} is not [start, end, label].")
        start, end = (span.get(key, span.get(f"{key}_offset")) for key in ("start", "end"))
        names = span["labels"] if isinstance(span.get("labels"), list) else [span.get("label")]
        if type(start) is not int or type(end) is not int or min(start, end) < 0:
            advice = f" {IF_SUGGESTED}" if start is None and "text" in span else ""
            raise FormatError(where, f"Span {number} has no whole-number start and end.{advice}")
        # Label Studio quotes a line end as a backslash and an n.
        quote = span["text"] if isinstance(span.get("text"), str) else None
        if quote and "\\n" not in text:
            quote = quote.replace("\\n", "\n")
        for name in names:
            line = Line(f"T{len(lines) + 1}", spell("label", _type(name, f"Span {number}", where)))
            line.fragments, line.tail = ((start, end),), quote and " ".join(quote.split())
            line.raw = line.spelled()
            check_storable(line.raw, where)
            ids.setdefault(str(span.get("id")), line.id)
            lines.append(line)
            if (sure := confidence_of(span)) is not None:
                confidences[line.id] = sure
    remarks, doubtful = _settle_units(lines, text, where)
    lines += _relations(foreign.relations, ids, where, spell)
    annotations, said = check_lines(
        lines, text, where=where, text_name="its text", labels=labels, names=spell.back
    )
    annotations.confidences = Confidences(confidences, {})
    flag = "Emoji or CRLF stand before it, and the file does not say how they were counted."
    for at, mention in enumerate(annotations.mentions):
        if mention.id in doubtful:
            annotations.mentions[at] = mention._replace(flag=flag)
            said.append(Remark("flagged", where, f"{mention.id}: {flag}"))
    return annotations, remarks + said


def _settle_units(lines: list[Line], text: str, where: str) -> tuple[list[Remark], set[str]]:
    """doccano counts UTF-16 units, scripts code points, and some tools CRLF as one. None quotes.

    The count under which every span starts and ends at a word's edge wins. If several or none
    do, doccano's stands where it can, and the spans that depend on it are returned as doubtful.
    """
    if any(line.tail for line in lines):
        return [], set()
    given = [line.fragments for line in lines]
    readings = {"": given}
    possible = [UTF16] * has_astral(text) + [CRLF] * ("\r\n" in text)
    for causes in (*combinations(possible, 1), *combinations(possible, 2)):
        moved = recount(text, given, causes, lambda _, __: True)
        if moved and moved not in readings.values():
            readings[" and ".join(cause.name for cause in causes)] = moved
    fitting = {k: some for k, some in readings.items() if all(_at_edges(f, text) for f in some)}
    rivals = fitting or readings
    cause = UTF16.name if UTF16.name in rivals else next(iter(rivals))
    doubtful = set()
    for at, line in enumerate(lines):
        line.fragments = rivals[cause][at]
        if len({some[at] for some in rivals.values()}) > 1:
            doubtful.add(line.id)
    remarks = [Remark("repaired", where, f"Offsets were moved, because {cause}.")] if cause else []
    return remarks, doubtful


def _at_edges(fragments: Fragments, text: str) -> bool:
    [(start, end)] = fragments
    piece = text[start:end]
    inside_a_word = any(
        0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end)
    )
    return end <= len(text) and piece == piece.strip() and not inside_a_word


def _relations(
    relations: list[Any], ids: Mapping[str, str], where: str, spell: Speller
) -> list[Line]:
    lines: list[Line] = []
    for number, relation in enumerate(objects(relations), start=1):
        ends = [ids.get(str(relation.get(key)), "") for key in ("from_id", "to_id")]
        if not all(ends):
            raise FormatError(where, f"Relation {number} refers to a span that is not there.")
        if relation.get("direction") == "left":
            ends.reverse()
        names = relation.get("labels")
        for name in names if isinstance(names, list) and names else [relation.get("type")]:
            references = (("Arg1", ends[0]), ("Arg2", ends[1]))
            type_ = spell("relation", _type(name, f"Relation {number}", where))
            line = Line(f"R{len(lines) + 1}", type_, references)
            line.raw = line.spelled()
            lines.append(line)
    return lines


def _type(name: Any, what: str, where: str) -> str:
    if type(name) not in (str, int) or not str(name).strip():
        raise FormatError(where, f"{what} has no label.")
    check_storable(str(name), where)
    if not is_name(typed := " ".join(str(name).split())):
        limit = f"the limit of {limits.LABEL_CHARACTERS} characters"
        raise FormatError(where, f"{what} has a label over {limit}, or with a control character.")
    return typed
