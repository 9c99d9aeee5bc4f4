"""Bytes to text: UTF-8, UTF-16 or Windows-1252, with line ends left as they are."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from annotator.formats import limits
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry

BOM = "\ufeff"
WINDOWS_1252 = "cp1252"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_FORMATS = {b"%PDF-": "a PDF", b"{\\rtf": "rich text (RTF)", b"PK\x03\x04": "a zip"}
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# UTF-8 that nobody would have typed as Windows-1252: Ã©, â€™, or two other sequences in a row.
_SURELY_UTF8 = re.compile(
    rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xf0\x9f|(?:[\xc4-\xef][\x80-\xbf]{1,2}){2}"
)
_SHOWN = {WINDOWS_1252: "Windows-1252"}


def decode(content: bytes, where: str) -> tuple[str, str]:
    """The text and its encoding. UTF-8's byte-order mark stays, as brat's offsets count it."""
    try:
        text = content.decode(encoding := _candidates(content, where)[0])
    except UnicodeDecodeError:
        text = content.decode(encoding := _encoding_of([content], where))
    if found := _UNSTORABLE.search(text):
        raise FormatError(where, _no_text(found[0]), text.count("\n", 0, found.start()) + 1)
    return text, encoding


def read_lines(entry: Entry) -> Iterator[str]:
    """The lines of a file of any size, with their ends and without a byte-order mark."""
    with entry.open() as file:
        encoding = _encoding_of(iter(lambda: file.read(limits.MB), b""), entry.where)
    with entry.open() as file:
        reader = io.TextIOWrapper(file, encoding, newline="")
        for number, line in enumerate(iter(lambda: reader.readline(limits.FILE_BYTES), ""), 1):
            if len(line) == limits.FILE_BYTES:
                limit = limits.megabytes(limits.FILE_BYTES)
                raise FormatError(entry.where, f"The line is over the limit of {limit}.", number)
            yield line.removeprefix(BOM) if number == 1 else line


def check_storable(text: str, where: str) -> None:
    if found := _UNSTORABLE.search(text):
        raise FormatError(where, _no_text(found[0]))


def _no_text(character: str) -> str:
    kind = "a NUL" if character == "\0" else "half of a surrogate pair"
    return f"It holds U+{ord(character):04X}, {kind}. Is it a binary or damaged file?"


def check_document(text: str, where: str) -> None:
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise FormatError(
            where,
            f"It has {len(text):,} characters, and the limit for a document is "
            f"{limits.DOCUMENT_CHARACTERS:,}. Split it.",
        )
    check_storable(text, where)


def encoding_name(encoding: str) -> str:
    return _SHOWN.get(encoding, encoding.upper())


def _encoding_of(chunks: Iterable[bytes], where: str) -> str:
    """Decode with every candidate at once, and keep the first that lasts to the end."""
    decoders: dict[str, codecs.IncrementalDecoder] = {}
    lines = 1
    has_utf8 = False
    for chunk in _then_end(chunks):
        decoders = decoders or {
            name: codecs.getincrementaldecoder(name)() for name in _candidates(chunk, where)
        }
        has_utf8 = has_utf8 or (not chunk.isascii() and bool(_SURELY_UTF8.search(chunk)))
        for name, decoder in list(decoders.items()):
            try:
                decoder.decode(chunk, final=not chunk)
            except UnicodeDecodeError as error:
                del decoders[name]
                # Accents in UTF-8 beside other bytes: Windows-1252 would silently garble them.
                mixed = name == "utf-8" and has_utf8
                if mixed or not decoders:
                    raise FormatError(
                        where,
                        "It is not UTF-8, UTF-16 or Windows-1252 throughout. Save it as UTF-8.",
                        lines + chunk.count(b"\n", 0, error.start),
                    ) from error
        lines += chunk.count(b"\n")
    return next(iter(decoders))


def _then_end(chunks: Iterable[bytes]) -> Iterator[bytes]:
    yield from chunks
    yield b""


def _candidates(start: bytes, where: str) -> list[str]:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return [encoding]
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise FormatError(
                where, f"It is {kind}, whatever its name says. Save it as plain text."
            )
    if b"\0" in (sample := start[:4096]):
        # UTF-16 without a mark: Latin script has a zero in every second byte.
        even, odd = sample[0::2].count(0), sample[1::2].count(0)
        if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 40:
            return ["utf-16-be" if even > odd else "utf-16-le"]
    return ["utf-8", WINDOWS_1252]
