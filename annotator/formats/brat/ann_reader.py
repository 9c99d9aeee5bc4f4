"""An .ann file checked against its text: kept as it is, repaired, flagged or refused."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from annotator.formats import limits
from annotator.formats.brat.details import contradictions, details_of
from annotator.formats.brat.lines import Line, as_text, next_number, parse, text_bound, without
from annotator.formats.brat.repair import find_repair
from annotator.formats.records import Annotations, FileMention, FormatError, Remark
from annotator.formats.renaming import Renaming
from ml.mentions import LINE_ENDS, Fragments, lines_within

_LINE_END = re.compile(f"[{LINE_ENDS}]")
_SHOWN = 60  # characters of a quotation in a message


def read_ann(
    ann: str,
    text: str,
    *,
    where: str,
    text_name: str,
    labels: Collection[str] | None = None,
    names: Renaming | None = None,
) -> tuple[Annotations, list[Remark]]:
    """Keep the mentions with these `labels`. `names` reads the spellings of typed names."""
    check_size(ann, where)
    lines = parse(ann, where)
    if _needs_cleaning(ann, lines):
        lines = [replace(line, raw=_cleaned(line), end="\n") for line in lines]
    remarks = _dangling(lines, where)
    annotations, said = check_lines(
        lines, text, where=where, text_name=text_name, labels=labels, names=names
    )
    if annotations.ann != ann:
        annotations.as_loaded = ann
    remarks += [
        Remark("flagged", _place(where, x), f"brat can't parse {x.id}: {fault}. The line is kept.")
        for x in lines
        if not x.is_usual and (fault := _fault_for_brat(x))
    ]
    return annotations, remarks + said


def check_lines(
    lines: list[Line],
    text: str,
    *,
    where: str,
    text_name: str,
    labels: Collection[str] | None,
    names: Renaming | None,
) -> tuple[Annotations, list[Remark]]:
    names = names or Renaming()
    bound = [line for line in lines if line.kind == "T"]
    _check_limits(bound, text, where)
    remarks: list[Remark] = []
    flags: dict[str, str] = {}
    if doubtful := [line for line in bound if not _is_exact(line, text)]:
        if not all(agrees(line.tail, line.fragments, text) for line in doubtful) and (
            cause := _repair(bound, text)
        ):
            remarks.append(Remark("repaired", where, f"Offsets were moved, because {cause}."))
        else:
            flags = _respell_or_flag(doubtful, text, where, text_name, remarks)
    if labels is not None:
        kept = {x for x in {x.type for x in bound} if x in labels or names("label", x) in labels}
        lines = without(lines, {line.id for line in bound if line.type not in kept})
        bound = [line for line in bound if line.type in kept]
    for line in bound if flags else ():
        if line.id in flags:
            remarks.append(Remark("flagged", _place(where, line), f"{line.id}: {flags[line.id]}"))
    for first, line in contradictions(lines) if len(bound) < len(lines) else ():
        message = f"{line.id} gives {line.type} another value than {first.id}, whose value counts."
        remarks.append(Remark("flagged", _place(where, line), f"{message} The line is kept."))
    annotations = Annotations(
        ann=as_text(lines),
        mentions=[FileMention(m.id, m.type, m.fragments, flags.get(m.id, "")) for m in bound],
        event_labels={line.type for line in lines if line.kind == "E"},
        next_number=next_number(lines, "T"),
        details=details_of(lines) if len(bound) < len(lines) else [],
    )
    names.apply(annotations)
    return annotations, remarks


def agrees(quote: str | None, fragments: Fragments, text: str) -> bool:
    """Whether the offsets cover the quoted text, blanks and the spelling of accents aside."""
    if not all(start <= end <= len(text) for start, end in fragments):
        return False
    covered = "".join(text[start:end] for start, end in fragments)
    return not _bare(quote or "") or _bare(quote or "") == _bare(covered)


def _bare(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))


def _is_exact(line: Line, text: str) -> bool:
    """As brat itself demands it. It allows blanks after the quoted text."""
    start, end = line.fragments[0]
    if line.is_usual and line.tail == text[start:end] and 0 < end - start == len(line.tail):
        return not _LINE_END.search(line.tail)
    if line.tail is None or not all(start <= end <= len(text) for start, end in line.fragments):
        return False
    covered = " ".join([text[start:end] for start, end in line.fragments])
    exact = line.tail.startswith(covered) and not line.tail[len(covered) :].strip()
    return exact and not _LINE_END.search(covered)


def _repair(bound: list[Line], text: str) -> str | None:
    if not any(line.tail and line.tail.strip() for line in bound):
        return None  # nothing to check an explanation against
    repair = find_repair(
        text,
        [line.fragments for line in bound],
        lambda index, fragments: agrees(bound[index].tail, fragments, text),
    )
    if repair is None:
        return None
    for line, fragments in zip(bound, repair.fragments, strict=True):
        _move(line, fragments, text)
    return repair.cause


def _move(line: Line, fragments: Fragments, text: str) -> None:
    moved = text_bound(line.id, line.type, fragments, text)
    line.fragments, line.tail, line.raw = moved.fragments, moved.tail, moved.raw


def _respell_or_flag(
    doubtful: list[Line], text: str, where: str, text_name: str, remarks: list[Remark]
) -> dict[str, str]:
    flags = {}
    for line in doubtful:
        for start, end in line.fragments:
            if start > end:
                cause = f"{line.id} starts at {start}, after its end at {end}."
                raise FormatError(where, cause, line.number or None)
            if end > len(text):
                raise FormatError(
                    where,
                    f"{line.id} ends at {end}, but {text_name} has {len(text)} characters. "
                    "Was the text edited after it was annotated?",
                    line.number or None,
                )
        if agrees(line.tail, line.fragments, text):
            _move(line, line.fragments, text)
            if line.number:
                message = f"{line.id} was written anew from its offsets, as brat spells it."
                remarks.append(Remark("repaired", _place(where, line), message))
        else:
            covered = " ".join(text[start:end] for start, end in line.fragments)
            flags[line.id] = (
                f"The file quotes “{_short(line.tail or '')}”, but its offsets cover "
                f"“{_short(covered)}”."
            )
    return flags


def check_size(ann: str, where: str) -> None:
    """Before parsing, which takes time and memory for every line."""
    if max(ann.count("\n"), ann.count("\r")) > limits.ANN_LINES:
        raise FormatError(where, f"It is over the limit of {limits.ANN_LINES:,} lines.")


def _check_limits(bound: list[Line], text: str, where: str) -> None:
    if len(bound) > limits.MENTIONS_PER_DOCUMENT:
        cause = f"It is over the limit of {limits.MENTIONS_PER_DOCUMENT:,} mentions a document."
        raise FormatError(where, cause)
    covered = 0
    for line in bound:
        pieces = 0
        for start, end in line.fragments[: limits.FRAGMENTS_PER_MENTION + 1]:
            covered += len(piece := text[start:end])
            pieces += 1 if piece.isprintable() else len(lines_within(text, start, end)) or 1
        if pieces > limits.FRAGMENTS_PER_MENTION:
            cause = f"is over the limit of {limits.FRAGMENTS_PER_MENTION} fragments or lines"
        elif max(len(line.type), len(line.id)) > limits.LABEL_CHARACTERS:
            cause = f"has a label or an id over the limit of {limits.LABEL_CHARACTERS} characters"
        elif covered > limits.COVERED_CHARACTERS:
            cause = f"takes the mentions over the limit of {limits.COVERED_CHARACTERS:,} characters"
        else:
            continue
        raise FormatError(where, f"{_short(line.id)} {cause}.", line.number or None)


def _dangling(lines: list[Line], where: str) -> list[Remark]:
    ids = {line.id for line in lines}
    return [
        Remark(
            "flagged",
            _place(where, line),
            f"{line.id} refers to {target}, which is not in the file. The line is kept.",
        )
        for line in lines
        for _, target in line.references
        if target not in ids
    ]


def _fault_for_brat(line: Line) -> str:
    """Why brat would reject a line that Suture can read, or "" if it would not."""
    roles = [role for role, _ in line.references]
    if any(left[1] > right[0] for left, right in pairwise(sorted(line.fragments))):
        return "its fragments overlap"
    if line.kind == "R" and roles[0] == roles[1]:
        return "its two arguments have the same role"
    if any(":" in role for role in roles):
        return "a label or a role in it has a colon"
    if line.kind == "M" and line.value:
        return "only an attribute whose id starts with A can have a value"
    if line.kind == "N" and not re.match(r"\S+:\S", line.value):
        return "its code lacks the part before or after the colon"
    return ""


def _needs_cleaning(ann: str, lines: list[Line]) -> bool:
    """Whether brat would stumble over a mark, a blank line, a line end or a stray blank."""
    return sum(len(line.raw) + len(line.end) for line in lines) != len(ann) or any(
        line.raw != _cleaned(line) or ("\r" in line.end and (line.tail is None or line.end == "\r"))
        for line in lines
    )


def _cleaned(line: Line) -> str:
    spelled = line.raw if line.is_usual else line.spelled()
    # brat itself leaves a blank after a relation, an event or an equivalence.
    harmless = line.kind in "RE*" and line.raw.rstrip() == spelled.rstrip()
    return line.raw if harmless else spelled


def _place(where: str, line: Line) -> str:
    return f"{where}, line {line.number}" if line.number else where


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN else text[:_SHOWN] + "…"
