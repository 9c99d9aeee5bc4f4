"""Bytes to text, with line ends left as they are."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from annotator.formats import limits
from annotator.formats.records import FormatError, Incoming, ReadItem
from annotator.formats.sources import Entry
from annotator.formats.text_encodings import (
    CODE_PAGES,
    DECODING_ERRORS,
    EncodingChoice,
    choose_encoding,
    encoding_name,
    sample_of,
)

BOM = "\ufeff"
_OTHER_FORMATS = {b"%PDF-": "a PDF", b"{\\rtf": "rich text (RTF)", b"PK\x03\x04": "a zip"}
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_STATED_CHARSET = re.compile(rb"""(?i)(?:charset|encoding)=["']?([\w-]+)""")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def decode(content: bytes, where: str, choice: EncodingChoice | None = None) -> tuple[str, str]:
    """The text and its encoding. UTF-8's byte-order mark stays, as brat's offsets count it."""
    _check_kind(content, where)
    return _decoded(content, where, choice)


def read_as_it_is(entry: Entry) -> tuple[str, str]:
    """A file's text and encoding, even if it begins like a PDF or RTF."""
    return _decoded(entry.read(), entry.where, entry.encodings)


def page_text(content: bytes, entry: Entry, charset: str | None = None) -> str:
    """A web page may name its code page. Otherwise it is decoded like any text file."""
    if not charset and (stated := _STATED_CHARSET.search(content[:2048])):
        charset = stated[1].decode()
    return decode_stated(content, entry, charset or "")


def decode_stated(content: bytes, entry: Entry, charset: str) -> str:
    """The text of something within `entry` that is said to be in `charset`, if that is given."""
    charset = charset.lower()
    is_code_page = re.match(r"windows-\d|iso-8859-|koi8|shift|euc|gb|big5", charset)
    if not is_code_page or content.startswith(_MARKS):
        return decode(content, entry.where, entry.encodings)[0].removeprefix(BOM)
    try:
        return content.decode("cp1252" if charset == "iso-8859-1" else charset)  # as browsers do
    except (LookupError, ValueError) as error:
        raise FormatError(entry.where, f"It says that it is in {charset}, but is not.") from error


def _decoded(content: bytes, where: str, choice: EncodingChoice | None) -> tuple[str, str]:
    encoding = choose_encoding(sample_of([content]), where, choice or EncodingChoice())
    try:
        text = content.decode(encoding)
    except DECODING_ERRORS as error:
        raise _undecodable(error, encoding, where, 1) from error
    if found := _UNSTORABLE.search(text):
        raise FormatError(where, _no_text(found[0]), text.count("\n", 0, found.start()) + 1)
    return text, encoding


def read_text(entry: Entry, limit: int = limits.FILE_BYTES, like: str = "") -> tuple[str, str]:
    """A file's text and encoding. `like` is its code page if it has one, where that is known."""
    choice = entry.encodings or EncodingChoice()
    if like in CODE_PAGES:
        choice = EncodingChoice(like)
    return decode(entry.read(limit), entry.where, choice)


def read_lines(entry: Entry, limit: int = limits.FILE_BYTES) -> Iterator[str]:
    """The lines of a file of any size, with their ends and without a byte-order mark."""
    encoding = encoding_of(entry)
    with entry.open() as file:
        reader = io.TextIOWrapper(file, encoding, newline="")
        for number, line in enumerate(iter(lambda: reader.readline(limit), ""), 1):
            if len(line) == limit:
                cause = f"The line is over the limit of {limits.megabytes(limit)}."
                raise FormatError(entry.where, cause, number)
            yield line.removeprefix(BOM) if number == 1 else line


def encoding_of(entry: Entry) -> str:
    """Of a file of any size. All of it is tried, so that no row is stored before a fault shows."""
    choice = entry.encodings or EncodingChoice()
    if known := choice.found.get(entry.location):
        return known
    with entry.open() as file:
        _check_kind(start := file.read(limits.MB), entry.where)
        sample = sample_of(chain([start], iter(lambda: file.read(limits.MB), b"")))
    encoding = choose_encoding(sample, entry.where, choice)
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    with entry.open() as file:
        for chunk in chain(iter(lambda: file.read(limits.MB), b""), [b""]):
            try:
                line += decoder.decode(chunk, final=not chunk).count("\n")
            except DECODING_ERRORS as error:
                raise _undecodable(error, encoding, entry.where, line) from error
    choice.found[entry.location] = encoding
    return encoding


def with_encoding(entry: Entry, items: Iterator[ReadItem]) -> Iterator[ReadItem]:
    """The items, with the file's encoding on each of its documents."""
    encoding = encoding_of(entry)
    for item in items:
        if isinstance(item, Incoming):
            item.encoding = encoding
        yield item


def _undecodable(error: Exception, encoding: str, where: str, line: int) -> FormatError:
    """`line` is the one on which the bytes that the decoder was given begin."""
    if isinstance(error, UnicodeDecodeError):
        line += error.object[: error.start].decode(encoding, errors="replace").count("\n")
    cause = f"It is not {encoding_name(encoding)} throughout."
    advice = "Was something pasted in from a file in another encoding? Type it again"
    return FormatError(where, f"{cause} {advice}, and save the file as UTF-8.", line)


def _check_kind(start: bytes, where: str) -> None:
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            cause = f"It is {kind}, whatever its name says. Save it as plain text."
            raise FormatError(where, cause)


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
