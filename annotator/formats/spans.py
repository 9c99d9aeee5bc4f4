"""Other tools' spans and details, turned into brat's lines and checked against their text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import combinations
from typing import Any, NamedTuple

from annotator.formats import limits
from annotator.formats.brat.ann_reader import check_lines
from annotator.formats.brat.ann_writer import write_ann
from annotator.formats.brat.lines import Line
from annotator.formats.brat.repair import CRLF, UTF16, has_astral, recount
from annotator.formats.code_names import codes_in
from annotator.formats.plain_text import check_storable
from annotator.formats.records import (
    IF_SUGGESTED,
    Annotations,
    Confidences,
    Detail,
    FileMention,
    FormatError,
    Remark,
)
from annotator.formats.renaming import Speller
from annotator.formats.spelling import is_name
from ml.mentions import Fragments

_SPAN_KEYS = ("label", "labels", "entities", "spans", "annotations")
_OF_SPACY = ("tokens", "sents")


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
    reader: str | None = None  # whose work it is, if it says. The agreed version is by "".
    answers: Mapping[str, str] = {}  # about the whole document, which become its fields
    counts_code_points: bool = False  # for certain
    left_out: Sequence[str] = ()  # keys of the record


class Span(NamedTuple):
    id: str  # as details refer to it. A span with several labels is there once for each.
    label: Any
    fragments: Fragments
    quote: str | None = None
    confidence: float | None = None


def reader_name(name: object) -> str:
    """Return what to call a tool's user, which is never a whole mail address."""
    words = "".join(x for x in str(name or "").partition("@")[0][:200] if x.isprintable()).split()
    named = " ".join(words)[: limits.LABEL_CHARACTERS - 10].strip()
    return f"annotator {named}".strip() if named.isdecimal() or not named else named


def note(mention: str, text: str) -> Detail:
    return Detail("note", mention, "AnnotatorNotes", "", text)


def separate(record: Mapping[str, Any]) -> Foreign:
    if _is_of_spacy(record):
        return _of_spacy(record)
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


def _is_of_spacy(record: Mapping[str, Any]) -> bool:
    ents, groups = record.get("ents"), record.get("spans")
    if isinstance(groups, dict) and all(x == objects(x) for x in groups.values()):
        return True
    return isinstance(ents, list) and all(isinstance(x, dict) and "label" in x for x in ents)


def _of_spacy(record: Mapping[str, Any]) -> Foreign:
    """Read what `Doc.to_json` writes. A span that is in `ents` and in a group is one mention."""
    fields = {key: value for key, value in record.items() if key not in _OF_SPACY}
    groups = fields.pop("spans") if isinstance(fields.get("spans"), dict) else {}
    ents = fields.pop("ents") if isinstance(fields.get("ents"), list) else []
    spans: dict[str, dict[str, Any]] = {}
    for group, members in (("", ents), *groups.items()):
        for member in objects(members):
            span = member | {"label": member.get("label") or group}
            if isinstance(code := span.get("kb_id"), str):
                span["details"] = codes_in("", code)
            spans.setdefault(str([span.get(x) for x in ("start", "end", "label", "text")]), span)
    read = separate({key: value for key, value in fields.items() if key != "ents"})
    return read._replace(
        spans=[*spans.values(), *(read.spans or [])],
        counts_code_points=not read.spans,
        left_out=[key for key in _OF_SPACY if record.get(key)],
    )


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
    """Read a JSON record's spans and relations."""
    spans: list[Span] = []
    details: list[Detail] = []
    ids: dict[str, str] = {}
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
        if quote and "\\n" in quote and "\\n" not in text:
            quote = quote.replace("\\n", "\n")
        id_, sure = str(number), confidence_of(span)
        spans += [Span(id_, name, ((start, end),), quote, sure) for name in names]
        if names:
            ids.setdefault(str(span.get("id")), id_)
        if isinstance(own := span.get("details"), list):
            details += [x._replace(mention=id_) for x in own if isinstance(x, Detail)]
    details += _relations(foreign.relations, ids, where)
    return build(spans, details, text, where, labels, guess_units=not foreign.counts_code_points)


def build(
    spans: Sequence[Span],
    details: Sequence[Detail],
    text: str,
    where: str,
    labels: frozenset[str] | None,
    *,
    guess_units: bool = False,
) -> tuple[Annotations, list[Remark]]:
    """Check the spans against the text, and keep those with these `labels`, with their details."""
    copies = Counter(span.id for span in spans)
    if len(spans) + sum(copies[x.mention] or 1 for x in details) > limits.ANN_LINES:
        cause = f"It is over the limit of {limits.ANN_LINES:,} mentions and details."
        raise FormatError(where, cause)
    keeps_ids = sum(bool(re.fullmatch("T[0-9]{1,8}", id_)) for id_ in copies) == len(spans)
    lines, mentions, ids = [], [], defaultdict(list)
    spell, confidences = Speller(), {}
    for number, span in enumerate(spans, start=1):
        id_ = span.id if keeps_ids else f"T{number}"
        label = _type(span.label, f"Span {number}", where)
        line = Line(id_, spell("label", label), fragments=span.fragments)
        line.tail = span.quote and " ".join(span.quote.split())
        line.raw = line.spelled()
        check_storable(line.raw, where)
        lines.append(line)
        mentions.append(FileMention(id_, label, ((0, 0),)))  # only their details are written
        ids[span.id].append(id_)
        if span.confidence is not None:
            confidences[id_] = span.confidence
    remarks, doubtful = _settle_units(lines, text, where) if guess_units else ([], set())
    if details := details and _checked(details, ids, where):
        written = write_ann("", text, spell.mentions(mentions), spell.details(details, mentions))
        lines += [line for line in written.lines if line.kind != "T"]
    read, said = check_lines(
        lines, text, where=where, text_name="its text", labels=labels, names=spell.back
    )
    kept = {"", *(mention.id for mention in read.mentions)}
    read.details += [x for x in details if x.kind in ("field", "field_link") and x.mention in kept]
    read.confidences = Confidences(confidences, {})
    flag = "Emoji or CRLF stand before it, and the file does not say how they were counted."
    for at, mention in enumerate(read.mentions):
        if mention.id in doubtful:
            read.mentions[at] = mention._replace(flag=flag)
            said.append(Remark("flagged", where, f"{mention.id}: {flag}"))
    return read, remarks + said


def _checked(details: Sequence[Detail], ids: Mapping[str, list[str]], where: str) -> list[Detail]:
    """Give details brat's ids, and names and values that fit in a line.

    A value that is too long for an attribute, or is its second, becomes a note.
    """
    found: dict[object, Detail] = {}
    notes = defaultdict(list)
    for x in details:
        check_storable(f"{x.name}{x.value}", where)
        value = x.value if x.kind == "field" else " ".join((x.value or "").split())
        is_named = x.kind not in ("code", "event")
        name = _type(x.name, f"One of its {x.kind}s", where) if is_named else x.name
        owners = [""] if x.kind == "field" else ids.get(x.mention, [])
        other = ids[x.other][0] if x.other else ""
        for id_ in owners[:1] if other else owners:
            own = x._replace(mention=id_, name=name, other=other, value=value)
            if x.kind == "note":
                notes[id_, x.event].append(value or "")
            elif x.kind != "attribute":
                found.setdefault(own.key, own)
            elif (value and not is_name(value)) or found.setdefault(own.key, own) != own:
                notes[id_, x.event].append(f"{name}: {value}")
    joined = (note(id_, " / ".join(x))._replace(event=event) for (id_, event), x in notes.items())
    return [*found.values(), *joined]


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


def _relations(relations: list[Any], ids: Mapping[str, str], where: str) -> Iterator[Detail]:
    for number, relation in enumerate(objects(relations), start=1):
        ends = [ids.get(str(relation.get(key)), "") for key in ("from_id", "to_id")]
        if not all(ends):
            raise FormatError(where, f"Relation {number} refers to a span that is not there.")
        if relation.get("direction") == "left":
            ends.reverse()
        names = relation.get("labels")
        for name in names if isinstance(names, list) and names else [relation.get("type")]:
            yield Detail("relation", ends[0], _type(name, f"Relation {number}", where), ends[1], "")


def _type(name: Any, what: str, where: str) -> str:
    if type(name) not in (str, int) or not str(name).strip():
        raise FormatError(where, f"{what} has no label.")
    check_storable(str(name), where)
    if not is_name(typed := " ".join(str(name).split())):
        limit = f"the limit of {limits.LABEL_CHARACTERS} characters"
        raise FormatError(where, f"{what} has a label over {limit}, or with a control character.")
    return typed
