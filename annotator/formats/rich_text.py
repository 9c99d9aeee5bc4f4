"""RTF and HTML as the text that they show, whether in a file, a cell or a message."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from annotator.formats.isolation import isolated
from annotator.formats.plain_text import BOM
from annotator.formats.records import FormatError, Remark
from annotator.formats.word.html import read_html
from annotator.formats.word.rtf import read_rtf
from annotator.formats.word.transcript import Loss, Transcript

Content = TypeVar("Content")
RTF = re.compile(r"\s*+\{\\rtf")
WEB_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--[^>]*+>\s*+)*+<(?:!doctype\s+html|html[\s>])", re.IGNORECASE
)
_NEXT_RTF = re.compile(rb"[\s\0]*+(?=\{\\rtf)")
_STRUCTURE = re.compile(r"<br\s*+/?>|</(?:p|div|li|td|h[1-6]|span|pre|body|font)>", re.IGNORECASE)
_TAGS = {
    "a", "b", "big", "blockquote", "body", "br", "caption", "center", "code", "col", "colgroup",
    "dd", "del", "div", "dl", "dt", "em", "font", "h1", "h2", "h3", "h4", "h5", "h6", "head", "hr",
    "html", "i", "img", "input", "ins", "label", "li", "meta", "o:p", "ol", "p", "pre", "s",
    "section", "small", "span", "strike", "strong", "style", "sub", "sup", "table", "tbody", "td",
    "tfoot", "th", "thead", "title", "tr", "u", "ul",
}  # fmt: skip
_NAME = "(?:" + "|".join(sorted(_TAGS)) + ")"
_VALUELESS = "checked|compact|disabled|hidden|noshade|nowrap|readonly"
_ATTRIBUTES = rf"(?:\s++(?:{_VALUELESS}))*+(?:\s++[\w:-]++\s*+=[^<>]*+)?"
_BREAK = r"<br\s*+/?>"
_PIECE = re.compile(
    rf"(?P<end>{_BREAK}[ \t]*+\n|\n(?:[ \t]*+{_BREAK}(?!\n))?)"
    rf"|</?{_NAME}{_ATTRIBUTES}\s*+/?>|(?P<own><(?=/?[a-z]))",
    re.IGNORECASE,
)
_BLOCK = re.compile(
    rf"</?(?:p|div|li|[ou]l|t[dhr]|table|h[1-6]|pre|body|style|blockquote|dl){_ATTRIBUTES}\s*+>",
    re.IGNORECASE,
)
_END_TAG = re.compile(r"</([a-z][\w:.-]*+)>", re.IGNORECASE)
_NO_TAG = re.compile(r"<(?=[a-z][^<>=,]*+[<,])", re.IGNORECASE)  # as in "INR<target</p>"


class Shown(NamedTuple):
    text: str
    remarks: list[Remark]


def rtf_text(content: bytes | str, where: str) -> Shown:
    if isinstance(content, str):
        content = re.sub(r"[^\0-\x7f]+", _escaped, content.removeprefix(BOM)).encode()
    return isolated(_rtf_text, content, where)


def html_text(page: str, where: str) -> Shown:
    return isolated(_html_text, page, where)


def without_markup(text: str, where: str) -> Shown:
    """What a cell or a field shows if it holds RTF or HTML, and otherwise the text as it is."""
    if RTF.match(text):
        kind, shown = "RTF", rtf_text(text, where)
    elif "<" in text and (WEB_PAGE.match(text) or _is_html_fragment(text)):
        page = text if WEB_PAGE.match(text) else _as_page(text)
        kind, shown = "HTML", html_text(page, where)
    else:
        return Shown(text, [])
    said = Remark("loaded", where, f"Its {kind} is read as the text that it shows.")
    return Shown(shown.text.rstrip("\n"), [said, *shown.remarks])


def _is_html_fragment(text: str) -> bool:
    """XML, which closes elements that HTML does not have, is none."""
    return bool(_STRUCTURE.search(text)) and all(x.lower() in _TAGS for x in _END_TAG.findall(text))


def _as_page(fragment: str) -> str:
    """Keep a note's own brackets, as in "<name>" or "<a threshold, plt >50", and its own lines."""
    has_blocks = bool(_BLOCK.search(fragment))
    is_typed = not fragment.lstrip().startswith("<")

    def kept(piece: re.Match[str]) -> str:
        is_layout = has_blocks and (not is_typed or fragment[piece.start() - 1] == ">")
        return "&lt;" if piece["own"] else "<br>" if piece["end"] and not is_layout else piece[0]

    return _PIECE.sub(kept, fragment)


def _escaped(characters: re.Match[str]) -> str:
    units = memoryview(characters[0].encode("utf-16", "surrogatepass")).cast("H")[1:]
    return "{\\uc0" + "".join(f"\\u{unit}" for unit in units) + "}"


def _rtf_text(content: bytes, where: str) -> Shown:
    return _transcribed(_read_each_rtf, content, where, "rich text (RTF)")


def _html_text(page: str, where: str) -> Shown:
    page = _NO_TAG.sub("&lt;", re.sub(r"\r\n?", "\n", page))
    return _transcribed(read_html, page, where, "a web page")


def _read_each_rtf(content: bytes, transcript: Transcript) -> None:
    """Some systems append an addendum as a second RTF document."""
    if not _NEXT_RTF.match(content):
        raise ValueError("it does not begin as RTF does")
    at = 0
    while found := _NEXT_RTF.match(content, at):
        transcript.end_line()
        at = read_rtf(content, transcript, found.end())
    if rest := content[at:].strip(b"\0\t\n\r }\x1a"):
        transcript.lose(Loss.TRAILING, rest[:1000].decode("cp1252", "replace"))


def _transcribed(
    read: Callable[[Content, Transcript], None], content: Content, where: str, kind: str
) -> Shown:
    transcript = Transcript(where)
    try:
        read(content, transcript)
    except (ValueError, LookupError) as error:
        raise FormatError(where, f"It can't be read as {kind}: {error}.") from error
    return Shown(transcript.text(), transcript.remarks())
