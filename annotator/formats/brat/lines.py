"""The lines of an .ann file. Each keeps its exact spelling, so that it can be written back."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from annotator.formats.limits import FRAGMENTS_PER_MENTION
from annotator.formats.records import FormatError
from ml.mentions import Fragment, Fragments, components, lines_within

_ID = r"[TAMNRE#][A-Za-z]*[0-9][^\s:]*"
_START = re.compile(rf"({_ID}|\*)[\t ]+(.*)", re.DOTALL)
_OFFSETS = r"[0-9]{1,12} +[0-9]{1,12}"
_TEXT_BOUND = re.compile(
    rf"({_ID})[\t ]+(\S+)[\t ]+({_OFFSETS}(?: *; *{_OFFSETS})*)(?: *\t(.*)| {{2,}}(.*)| *)",
    re.DOTALL,
)
# Most lines are one fragment, spelled as brat does, and need none of the above.
_USUAL = re.compile(r"(T[0-9]+)\t(\S+) (0|[1-9][0-9]{0,11}) ([1-9][0-9]{0,11})\t(.*)", re.DOTALL)
_REFERENCE = re.compile(_ID)
_LINE = re.compile(r"([^\r\n]*)(\r{0,3}\n|\r|\Z)")
_EXPECTED = {
    "T": "T1⇥Label START END⇥text",
    "A": "A1⇥Name T1, and perhaps a value",
    "M": "M1⇥Name T1",
    "N": "N1⇥Reference T1 Source:code⇥text",
    "#": "#1⇥AnnotatorNotes T1⇥text",
    "R": "R1⇥Type Arg1:T1 Arg2:T2",
    "E": "E1⇥Label:T1, and perhaps Role:T2",
    "*": "*⇥Equiv T1 T2",
}


@dataclass(slots=True)
class Line:
    """`R1⇥Causes Arg1:T3 Arg2:T1` has the type Causes and the references (Arg1, T3), (Arg2, T1).

    An event's first reference is its trigger. Other kinds' references have no role.
    """

    id: str
    type: str
    references: tuple[tuple[str, str], ...] = ()
    value: str = ""  # an attribute's value, or a normalisation's code
    fragments: Fragments = ()
    tail: str | None = None  # the text after the second tab
    number: int = 0
    raw: str = ""  # without the line end
    end: str = "\n"
    is_usual: bool = False  # known to have been spelled as brat does

    @property
    def kind(self) -> str:
        return self.id[0]

    def spelled(self) -> str:
        """The line as brat writes it."""
        if self.kind == "T":
            words = [self.type, ";".join(f"{start} {end}" for start, end in self.fragments)]
        else:
            words = [f"{role}:{target}" if role else target for role, target in self.references]
            words = [*([] if self.kind == "E" else [self.type]), *words, *self.value.split()]
        return f"{self.id}\t{' '.join(words)}" + ("" if self.tail is None else f"\t{self.tail}")


def text_bound(id_: str, label: str, fragments: Fragments, text: str) -> Line:
    """A line that brat accepts: no fragment holds a line end, and none touches another."""
    pieces: list[tuple[int, int]] = []
    ordered = sorted(fragments)
    collide = any(left[1] >= right[0] for left, right in pairwise(ordered))
    for start, end in ordered if collide else fragments:
        if collide and pieces and start <= pieces[-1][1]:
            pieces[-1] = (pieces[-1][0], max(end, pieces[-1][1]))
        else:
            pieces.append((start, end))
    split = tuple(piece for start, end in pieces for piece in _cut(text, start, end))
    split = split or ((ordered[0][0], ordered[0][0]),)
    line = Line(id_, label, fragments=split, tail=" ".join(text[s:e] for s, e in split))
    line.raw = line.spelled()
    return line


def _cut(text: str, start: int, end: int) -> Sequence[Fragment]:
    """Cut a span at its line ends, and leave out the indentation and the blanks beside them."""
    pieces = lines_within(text, start, end)
    if pieces == [(start, end)]:
        return pieces
    return [x for line in pieces for x in components(text, [line])]


def parse(ann: str, where: str) -> list[Line]:
    """Every line that isn't blank. A line that brat's syntax can't explain is an error."""
    lines: list[Line] = []
    ids: dict[str, int] = {}
    for number, found in enumerate(_LINE.finditer(ann), start=1):
        raw = found[1]
        if usual := _USUAL.fullmatch(raw):
            fragments = ((int(usual[3]), int(usual[4])),)
            line = Line(usual[1], usual[2], fragments=fragments, tail=usual[5], is_usual=True)
        elif raw.strip("\ufeff\x1a \t"):
            try:
                line = _parse_line(raw.lstrip("\ufeff \t"), where, number)
            except FormatError:
                if not (lines and _continues(lines[-1], raw, number)):
                    raise
                lines[-1] = respelled(replace(lines[-1], tail=f"{lines[-1].tail} {raw}"))
                continue
        else:
            continue
        line.number, line.raw, line.end = number, raw, found[2]
        if line.id != "*" and ids.setdefault(line.id, number) != number:
            raise FormatError(where, f"{line.id} is already the id of line {ids[line.id]}.", number)
        lines.append(line)
    return lines


def _continues(line: Line, raw: str, number: int) -> bool:
    """Whether `raw` can be the rest of a quotation, which brat has written over line ends."""
    if line.tail is None or number - line.number > 2 * FRAGMENTS_PER_MENTION:
        return False
    room = sum(end - start + 1 for start, end in line.fragments) - 1
    return len(line.tail) + len(raw) < room and not re.match(rf"({_ID}|\*)\t", raw)


def _parse_line(raw: str, where: str, number: int) -> Line:
    if raw[0] == "T" and (found := _TEXT_BOUND.fullmatch(raw)):
        id_, label, offsets, quote, quote_after_spaces = found.groups()
        numbers = [int(number) for number in offsets.replace(";", " ").split()]
        fragments = tuple(zip(numbers[::2], numbers[1::2], strict=True))
        return Line(id_, label, (), "", fragments, quote_after_spaces or quote)
    if not (start := _START.fullmatch(raw)):
        raise FormatError(
            where, "This is not a brat line: one starts with an id, such as T1, and a tab.", number
        )
    id_, (data, tab, tail) = start[1], start[2].partition("\t")
    line = _parse_reference_line(id_, data.split()) if data.strip() else None
    if line is None or not all(_REFERENCE.fullmatch(target) for _, target in line.references):
        raise FormatError(where, f"{id_} does not have the form {_EXPECTED[id_[0]]}.", number)
    line.tail = tail if tab else None
    return line


def _parse_reference_line(id_: str, words: list[str]) -> Line | None:
    kind, (type_, *rest) = id_[0], words
    if kind == "E" or (kind == "R" and len(rest) == 2):
        pairs = [word.rpartition(":") for word in (words if kind == "E" else rest)]
        references = tuple((role, target) for role, _, target in pairs)
        if all(role for role, _ in references):
            return Line(id_, references[0][0] if kind == "E" else type_, references)
    elif kind == "*" and rest:
        return Line(id_, type_, tuple(("", member) for member in rest))
    elif (
        (kind in "AM" and rest)
        or (kind == "#" and len(rest) == 1)
        or (kind == "N" and len(rest) > 1 and ":" in rest[1])
    ):
        return Line(id_, type_, (("", rest[0]),), " ".join(rest[1:]))
    return None


def next_number(lines: Sequence[Line], kind: str) -> int:
    """For the kind T, an n above that of every Tn which these lines define or refer to."""
    ids = [line.id for line in lines]
    ids += [target for line in lines for _, target in line.references]
    plain = [id_[1:] for id_ in ids if id_[0] == kind and len(id_) < 10]
    return max([int(n) for n in plain if n.isascii() and n.isdigit()], default=0) + 1


def as_text(lines: Sequence[Line]) -> str:
    return "".join([line.raw + line.end for line in lines])


def without(lines: Sequence[Line], removed: Collection[str]) -> list[Line]:
    """The lines that are left when these ids go, with no reference to anything that went."""
    if not removed:
        return list(lines)
    dependants = defaultdict(list)
    for line in lines:
        needed = {"E": line.references[:1], "*": ()}.get(line.kind, line.references)
        for _, target in needed:
            dependants[target].append(line.id)
    gone: set[str] = set()
    going = list(removed)
    while going:
        if (id_ := going.pop()) not in gone:
            gone.add(id_)
            going += dependants[id_]
    left = []
    for line in lines:
        references = tuple(pair for pair in line.references if pair[1] not in gone)
        if line.id in gone:
            continue
        if references == line.references:
            left.append(line)
        elif line.kind == "E" or len(references) > 1:
            left.append(respelled(replace(line, references=references)))
    return left


def respelled(line: Line) -> Line:
    return replace(line, raw=line.spelled())
