r"""HL7 v2 results and documents. Each report in a message is a document.

    MSH|^~\&|RIS||||20240102||ORU^R01|M1|P|2.5
    PID|1||000123||EXAMPLE^ANN
    OBR|1||R77|XR^Knee
    OBX|1|TX|REP||Knee pain.\.br\No fever.

gives "Knee pain.\nNo fever.". The hl7 package splits a message. Escapes are undone here, because
that package drops the text after a stray backslash, and logs it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from typing import Any

from annotator.formats import limits
from annotator.formats.hospital.attachments import attachment_text, from_base64
from annotator.formats.kinds import OPENING, Kind, ReadOptions, extracted, name_of
from annotator.formats.plain_text import read_lines, with_encoding
from annotator.formats.records import FormatError, Incoming, ReadItem, Remark
from annotator.formats.rich_text import Shown, without_markup
from annotator.formats.sources import Entry
from annotator.formats.tables import check_metadata
from annotator.formats.text_encodings import EncodingChoice
from annotator.wording import count

_HEADER = re.compile(r"\s*+(MSH|FHS|BHS)([^\w\s])([^\w\s]{4,5})\2")
_FRAMING = re.compile(r"[\x0b\x1c]")  # MLLP's
_CHARSET = re.compile(rb"MSH\|(?:[^|\r\n]*+\|){16}8859/([1-9]|15)\b")
_ATTACHMENT = re.compile(r" *+OBX(.)\d*+\1ED\1")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]++ *+($|\|)")
_READ_MESSAGES = ("ORU", "MDM", "OUL")
_TEXTS = ("TX", "FT", "ST", "")
_CODES = ("CE", "CWE", "CNE", "CF")
_VALUES = ("NM", "SN", "DT", "DTM", "TM", "TS", "ID", "IS", "NA", "NR")
_WITHDRAWN = ("D", "W")  # as a result's status: deleted, or posted for the wrong patient
_METADATA = {  # a segment's field, which is a code with a name or else a plain value
    "OBR": {"type": 4, "date": 7, "result status": 25},
    "TXA": {"type": 2, "date": 4, "completion status": 17},
}
_MOST_REPEATS = 99  # of a formatting command
_SEGMENT = re.compile(  # those that results and documents have, and a site's own
    r"Z\w\w|A(CC|L1|RV)|[BF]TS|C(ON|T[DI])|D(B1|G1|RG|SC|SP)|E(RR|VN)|FT1|G(S[CPR]|T1)|I(AM|N[123V]|PC)"
    r"|M(RG|SA)|N(K1|TE)|O(B[RX]|H[1-4]|RC)|P(D1|ID|R[1DT]|V[12])|QR[DF]|ROL|S(AC|FT|ID|PM)"
    r"|T(CD|Q[12]|XA)|UAC"
)
_NO_SEGMENT = "\r???"  # stands for the lines that are cut off a message's end
_DAMAGED = r"[^\r\n]{0,12}(PID|PV1|NK1|OBR|OBX|TXA|NTE)"
# These quote nothing, because a stray line may name a patient.
_CUT = "A separator or a line break cuts a text, and what follows it may be left out."
_STRAY = "A line that is no known segment is left out. It may be a part of the text."
_JOINED = "A line that is no segment is read as a part of the text above it. Check that it is one."


class _Segment:
    def __init__(self, parsed: Any, marks: str, charset: str) -> None:
        """`marks` are the separators of fields and components, ~, \\ and &, or their like."""
        self._parsed, self._marks, self._charset = parsed, marks, charset
        self.name = self.raw(0)

    def raw(self, number: int) -> str:
        found = str(self._parsed[number]) if number < len(self._parsed) else ""
        return "" if found == '""' else found  # HL7's null

    def text(self, number: int) -> str:
        """A line for each repetition. Senders leave ^ and & in a text unescaped, so those stay."""
        return "\n".join(map(self._unescaped, self.raw(number).split(self._marks[2])))

    def repetitions(self, number: int) -> list[list[str]]:
        """The components of each."""
        found = self.raw(number).split(self._marks[2])
        return [list(map(self._unescaped, x.split(self._marks[1]))) for x in found]

    def part(self, number: int, component: int) -> str:
        return "".join(self.repetitions(number)[0][component - 1 : component]).strip()

    def named(self, number: int) -> str:
        return self.part(number, 2) or self.part(number, 1)

    def has_bare_lines(self) -> bool:
        return "\n" in str(self._parsed)

    def doubts(self) -> Iterator[str]:
        """What an unescaped separator or line break may have done to an OBX's or NTE's text."""
        own, kind = (3, "NTE") if self.name == "NTE" else (5, self.raw(2).strip().upper())
        if "\n" in self.raw(own) and kind != "ED":
            yield _JOINED
        for number in range(own + 1, len(self._parsed)):
            found = self.raw(number).rstrip()
            code = found.partition(self._marks[1])[0]
            if kind in ("TX", "FT") and number < 8:  # a text has no unit and no range
                is_cut = bool(found)
            elif kind in _TEXTS and number < 9:  # these are shown
                is_cut = found.startswith(" ") or (number == 8 and " " in code)
            else:  # codes, numbers and dates, up to OBX's names of people and places
                is_cut = kind in (*_TEXTS, "NTE") and number < 15 and " " in code
            if is_cut or "\n" in found or (number == 4 and code != code.upper()):
                yield _CUT

    def _unescaped(self, text: str) -> str:
        if self._marks[3] not in text:
            return text
        mark = re.escape(self._marks[3])
        hexadecimal = rf"(?:{mark}X(?:[0-9A-Fa-f]{{2}})++{mark})++"
        command = r"\.(?:br|ce|fi|nf|sp|sk|in|ti)"
        known = rf"{hexadecimal}|{mark}([FSRETHN]|{command})(?: ?([+-]?[0-9]{{1,4}}))?{mark}"
        return re.sub(r"\r\n?", "\n", re.sub(known, self._meaning, text))

    def _meaning(self, escape: re.Match[str]) -> str:
        name, times = escape[1], min(int(escape[2] or 1), _MOST_REPEATS)
        if name is None:
            content = bytes.fromhex(escape[0].replace(self._marks[3], "").replace("X", ""))
            try:
                return content.decode(self._charset or "utf-8")
            except UnicodeError:
                return content.decode("cp1252", "replace")
        spacing = {
            ".br": "\n",
            ".ce": "\n",
            ".sp": "\n" * max(times, 1),
            ".sk": " " * max(times, 1),
        }
        return (dict(zip("FSRET", self._marks, strict=False)) | spacing).get(name, "")


@dataclass
class _Report:
    content: list[_Segment] = field(default_factory=list)  # OBX and NTE
    metadata: dict[str, str] = field(default_factory=dict)
    has_strays: bool = False


def _read(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    with entry.open() as file:
        stated = _CHARSET.search(file.read(OPENING))
    charset = ("cp1252" if stated[1] == b"1" else f"iso8859-{int(stated[1])}") if stated else ""
    choice = entry.encodings or EncodingChoice()
    entry = entry._replace(encodings=replace(choice, given=choice.given or charset or None))
    items = with_encoding(entry, _items(entry, charset))
    first = list(islice(items, 2))
    for item in chain(first, items):
        if len(first) == 1 and isinstance(item, Incoming):  # a file of one report gives its name
            item.name = name_of(entry)
        yield item


def _items(entry: Entry, charset: str) -> Iterator[ReadItem]:
    others: Counter[str] = Counter()
    number = 0
    for line, message in _messages(entry):
        place = entry._replace(where=f"{entry.where}, line {line}")
        try:
            segments = _segments(message, charset, place.where)
        except FormatError as error:
            yield error
            continue
        if (kind := segments[0].part(9, 1).upper()[:3]) not in _READ_MESSAGES:
            others[kind if kind.isalnum() else "untyped"] += 1
            continue
        reports, left_out = _reports(segments)
        for report in reports:
            number += 1
            try:
                yield _document(report, left_out, place, f"{name_of(entry)}/{number}")
            except FormatError as error:
                yield error
    for kind, amount in others.items():
        cause = "Only results (ORU, OUL) and documents (MDM) are read."
        yield Remark("skipped", f"{entry.where}, {count(amount, f'{kind} message')}", cause)


def _messages(entry: Entry) -> Iterator[tuple[int, str]]:
    """Each with its first line, and with CR between its segments. One too long is empty.

    Bare lines at a message's end, such as a log's, are cut off unless they close their segment.
    """
    pieces: list[str] = []
    first = size = blanks = sure = 0  # `sure` counts the pieces that belong to the message
    begins = closes = re.compile("(?!)")
    segment = segments_end = end = ""

    def message() -> str:
        whole = "".join(pieces[:sure]) + _NO_SEGMENT * (sure < len(pieces))
        return whole if size <= limits.MARKUP_BYTES else ""

    for number, framed in enumerate(read_lines(entry, limits.MARKUP_BYTES), start=1):
        unended = framed.rstrip("\r\n")
        end_above, end = end, framed[len(unended) :]
        for line in _FRAMING.split(unended):
            if header := _HEADER.match(line := line.lstrip("\ufeff")):
                if pieces:
                    yield first, message()
                pieces, first, size = [line.lstrip()] if header[1] == "MSH" else [], number, 0
                bar, sure, segment, segments_end = re.escape(header[2]), 1, "", end
                begins = re.compile(rf" *+([A-Z]|Z[A-Z0-9])[A-Z0-9]{{2}}({bar}|$(?<=[BF]TS))")
                # An OBX's status, the end of RTF or HTML, or a segment that will be refused.
                closes = re.compile(rf"{bar}{bar}[A-Z]({bar}|$)|}}$|</\w+>$|^{_DAMAGED}{bar}")
            elif not line.strip():
                blanks += 1
                continue
            elif not pieces and not begins.match(line):
                raise FormatError(entry.where, "An HL7 message must begin with MSH here.", number)
            elif pieces and size <= limits.MARKUP_BYTES:
                if begins.match(line):  # ADD goes on with the segment above
                    pieces.append(line[4:] if line.startswith("ADD") else f"\r{line.lstrip()}")
                    sure, segment = len(pieces), segment if line.startswith("ADD") else line[:20]
                else:  # a text's own line break
                    pieces.append("\n" * min(blanks + 1, _MOST_REPEATS) + line)
                    is_wrapped = _ATTACHMENT.match(segment) and _BASE64.match(line)
                    is_ended = (end_above, end, segments_end) == ("\n", "\r", "\r")
                    if is_wrapped or is_ended or closes.search(line.rstrip()):
                        sure = len(pieces)
                size += len(pieces[-1]) + 50
            blanks = 0
    if pieces:
        yield first, message()


def _segments(message: str, charset: str, where: str) -> list[_Segment]:
    import hl7

    marks = message[3:8]
    if not message or sum(map(message.count, f"\r{marks[:3]}{marks[4:]}")) > limits.MESSAGE_PARTS:
        limit = f"{limits.megabytes(limits.MARKUP_BYTES)} or {limits.MESSAGE_PARTS:,} fields"
        raise FormatError(where, f"The message is over the limit of {limit}.")
    if len(set(marks)) < len(marks):
        raise FormatError(where, "Its MSH segment does not begin with five different separators.")
    if re.search(rf"\n{_DAMAGED}{re.escape(marks[0])}", message):
        raise FormatError(where, "In this message, something stands before a segment's name.")
    return [_Segment(parsed, marks, charset) for parsed in hl7.parse(message)]


def _reports(segments: Sequence[_Segment]) -> tuple[list[_Report], list[str]]:
    """A message's reports, and the names of its other segments."""
    reports, above = [_Report()], "MSH"
    left_out: dict[str, None] = {}
    for segment in segments[1:]:
        name = segment.name
        if not _SEGMENT.fullmatch(name):
            reports[-1].has_strays = True
            continue
        if (
            name in ("PID", "OBR", "TXA")
            and reports[-1].content
            and (name, above) != ("TXA", "OBR")
        ):
            reports.append(_Report())
        if name in _METADATA:
            named = {key: segment.named(number) for key, number in _METADATA[name].items()}
            reports[-1].metadata = {key: value for key, value in named.items() if value}
        elif name == "OBX" or (name == "NTE" and above in ("OBR", "OBX", "TXA")):
            reports[-1].content.append(segment)
        elif name not in ("BTS", "FTS"):
            left_out[f"NTE after {above}" if name == "NTE" else name] = None
            reports[-1].has_strays |= bool(reports[-1].content) and segment.has_bare_lines()
        above = above if name in ("NTE", "PRT") else name
    return reports, list(left_out)


def _document(report: _Report, left_out: Sequence[str], entry: Entry, name: str) -> ReadItem:
    where = entry.where
    blocks, remarks, faults = [], [], []
    labels = {x.part(3, 2) for x in report.content if x.name == "OBX" and x.raw(2) != "ED"}
    for (kind, label, is_withdrawn), run in groupby(report.content, key=_nature):
        try:
            if is_withdrawn:
                raise FormatError(where, "A result that is marked deleted or wrong is left out.")
            text, said = _shown(kind, list(run), entry)
        except FormatError as error:
            faults.append(error)
            continue
        is_needed = kind not in ("ED", "NTE") and (len(labels) > 1 or kind not in _TEXTS)
        if is_needed and label and text.strip() and not text.lower().startswith(label.lower()):
            text = f"{label}:\n{text}" if kind in ("TX", "FT") else f"{label}: {text}"
        blocks.append(text)
        remarks += said
    text = "\n".join(blocks)
    if not text.strip():
        cause = f"The report has no text. {_STRAY * report.has_strays}".strip()
        return faults[0] if faults else Remark("skipped", where, cause)
    remarks += (Remark("flagged", where, f"A part is left out. {x.cause}") for x in faults)
    remarks += (Remark("flagged", where, doubt) for x in report.content for doubt in x.doubts())
    if report.has_strays:
        remarks.append(Remark("flagged", where, _STRAY))
    if left_out:
        remarks.append(Remark("loaded", where, f"Segments left out: {', '.join(left_out)}."))
    document = extracted(where, name, text, list(dict.fromkeys(remarks)))
    check_metadata(report.metadata, where)
    document.metadata = report.metadata
    return document


def _nature(segment: _Segment) -> tuple[str, str, bool]:
    """Its type of value, its label, and whether it is withdrawn."""
    if segment.name == "NTE":
        return "NTE", "", False
    kind = segment.raw(2).strip().upper()
    label = segment.part(3, 2) if kind in ("TX", "FT", "") else segment.named(3)
    return kind, label, segment.raw(11).strip() in _WITHDRAWN


def _shown(kind: str, run: Sequence[_Segment], entry: Entry) -> Shown:
    """The text of neighbouring segments that are alike."""
    if kind == "NTE":
        return without_markup("\n".join(x.text(3) for x in run), entry.where)
    if kind == "ED":
        files = [attachment_text(*found, entry) for found in _attachments(run, entry.where)]
        return Shown("\n".join(x.text for x in files), [y for x in files for y in x.remarks])
    if kind not in (*_TEXTS, *_CODES, *_VALUES):  # such as a name, an address or a pointer
        raise FormatError(entry.where, f"A value of type {kind[:3]} is no text.")
    return without_markup("\n".join(_value(kind, x) for x in run), entry.where)


def _value(kind: str, segment: _Segment) -> str:
    """With its unit, its range and its flag: 5.9 mmol/L (3.5-5.0) H."""
    if kind in _TEXTS:
        value = segment.text(5)
    elif kind in _CODES:
        value = ", ".join(
            "".join(x[1:2]) or "".join(x[8:9]) or x[0] for x in segment.repetitions(5)
        )
    else:
        value = ", ".join(("" if kind == "SN" else " ").join(x) for x in segment.repetitions(5))
    if kind in ("TX", "FT"):
        return value
    normal = segment.text(7)
    beside = segment.part(6, 1), f"({normal})" if normal else "", segment.part(8, 1)
    return " ".join([value, *filter(None, beside)])


def _attachments(run: Sequence[_Segment], where: str) -> Iterator[tuple[bytes, str]]:
    """Each with its type. A long one goes on in further segments, which don't begin as it does."""
    files: list[tuple[str, str, list[str]]] = []
    for parts in (parts for segment in run for parts in segment.repetitions(5)):
        _, family, subtype, encoding = [*parts, "", "", ""][:4]
        data = "^".join(parts[4:])
        if not data and any(parts):
            raise FormatError(where, "Its attachment has no data in the fifth part of OBX-5.")
        if files and (subtype or family) in (files[-1][0], "") and data[:5] != files[-1][2][0][:5]:
            files[-1][2].append(data)
        elif data:
            files.append((subtype or family, encoding.lower(), [data]))
    for kind, encoding, chunks in files:
        if encoding == "hex":
            try:
                yield bytes.fromhex("".join(chunks)), kind
            except ValueError as error:
                raise FormatError(where, "Its attachment is not valid hexadecimal.") from error
        elif encoding == "a":
            yield "\n".join(chunks).encode(), f"{kind}; charset=utf-8"
        else:  # each chunk may have its own padding
            yield b"".join(from_base64(x, where) for x in re.split("=+", "".join(chunks))), kind


KIND = Kind(_read, (".hl7",), _HEADER.match)
