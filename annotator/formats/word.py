"""The text of a Word document (.docx) as it reads with tracked changes accepted."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from annotator.formats import limits
from annotator.formats.archives import ZIP_ERRORS, open_zip
from annotator.formats.records import FormatError, Remark
from annotator.formats.sources import Entry

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved text, the second copy of a text box, and properties, which list tab stops.
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr"})
# What Word's Symbol font shows for the codes that clinical notes use.
_SYMBOLS = {
    0x61: "α", 0x62: "β", 0x67: "γ", 0x6D: "μ", 0xA3: "≤", 0xAC: "←", 0xAD: "↑", 0xAE: "→",
    0xAF: "↓", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB7: "•",
}  # fmt: skip
_SCRIPTS = {
    "superscript": str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    "subscript": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
_ASIDES = ("word/header", "word/footer", "word/footnotes", "word/endnotes", "word/comments")


def read_word(entry: Entry) -> tuple[str, list[Remark]]:
    """A line per paragraph or table row, and what plain text could not keep."""
    content = io.BytesIO(entry.read(limits.PARSED_WHOLE_BYTES))
    archive = open_zip(content, entry.where, limits.PARSED_WHOLE_BYTES)

    def parsed(part: str) -> Element:
        if archive.getinfo(part).file_size > 2 * limits.FILE_BYTES:
            limit = limits.megabytes(2 * limits.FILE_BYTES)
            raise FormatError(entry.where, f"Its text unpacks to more than the limit of {limit}.")
        return fromstring(archive.read(part))

    try:
        parts = [part for part in archive.namelist() if part.endswith(".xml")]
        body = parsed(min(part for part in parts if part.startswith("word/document")))
        remarks = []
        if any(_text(parsed(part)).strip() for part in parts if part.startswith(_ASIDES)):
            message = "Headers, footers, notes and comments are left out."
            remarks.append(Remark("loaded", entry.where, message))
        runs = (element for element in body.iter() if _local(element.tag) == "r")
        if any({"strike", "dstrike"} & set(_format_of(run)) and _text(run).strip() for run in runs):
            message = "It has struck-through text, which now reads like the rest."
            remarks.append(Remark("flagged", entry.where, message))
        return _text(body), remarks
    except (*ZIP_ERRORS, ParseError, LookupError) as error:
        raise FormatError(entry.where, "It is damaged, or not a Word document.") from error


def _text(element: Element) -> str:
    return "".join(_pieces(element))


def _format_of(run: Element) -> dict[str, str]:
    """The properties that are switched on, with their values."""
    listed = (child for part in run if _local(part.tag) == "rPr" for child in part)
    values = {_local(child.tag): next(iter(child.attrib.values()), "") for child in listed}
    return {name: value for name, value in values.items() if value not in ("0", "false", "off")}


def _run_text(run: Element) -> str:
    """Without its format, 10⁹ must not read as 109."""
    text, properties = _text(run), _format_of(run)
    if "vanish" in properties:
        return ""
    return text.translate(_SCRIPTS.get(properties.get("vertAlign", ""), {}))


def _pieces(element: Element) -> Iterator[str]:
    for child in element:
        tag = _local(child.tag)
        if tag == "t":
            yield child.text or ""
        elif tag == "r":
            yield _run_text(child)
        elif tag == "sym":
            attributes = {_local(name): value for name, value in child.attrib.items()}
            known = _SYMBOLS if attributes.get("font") == "Symbol" else {}
            yield known.get(int(attributes.get("char", "0"), 16) & 0xFF, "\ufffd")
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "tc":
            yield _text(child).removesuffix("\n") + "\t"
        elif tag == "tr":
            yield _text(child).removesuffix("\t") + "\n"
        elif tag not in _UNREAD:
            yield from _pieces(child)
            if tag == "p":
                yield "\n"


def _local(name: str) -> str:
    return name.rpartition("}")[2]
