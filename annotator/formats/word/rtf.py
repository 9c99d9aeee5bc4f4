r"""Rich text (RTF), by itself or embedded in a Word document.

RTF is text with control words, in groups that inherit their format: `50 {\f1 m}g`, where the table
of fonts says that font 1 is Symbol. The libraries that strip RTF drop fonts, and so read "50 mg".
"""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from annotator.formats.fonts import CROSSED_BOX, EMPTY_BOX, is_symbol_font
from annotator.formats.word.fields import Field
from annotator.formats.word.transcript import PLAIN, Format, Loss, Transcript

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?[0-9]{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_CHARACTERS = {
    "par": "\n", "line": "\n", "sect": "\n", "page": "\n", "\n": "\n", "\r": "\n", "tab": "\t",
    "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“",
    "rdblquote": "”", "emspace": " ", "enspace": " ", "qmspace": " ", "~": "\xa0", "_": "-",
}  # fmt: skip
_CODE_PAGES = {
    77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950", 161: "cp1253",
    162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251",
    222: "cp874", 238: "cp1250",
}  # fmt: skip
_CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_ASIDES = {
    **{f"header{x}": Loss.HEADER for x in ("", "l", "r", "f")},
    **{f"footer{x}": Loss.FOOTER for x in ("", "l", "r", "f")},
    **{"footnote": Loss.FOOTNOTE, "annotation": Loss.COMMENT},
}
_UNREAD = {
    "colortbl",
    "stylesheet",
    "info",
    "nonshppict",
    "nonesttables",
    "sp",
    "shprslt",
    "xe",
    "tc",
}
_MARKED = {"object": Loss.OBJECT, "mmath": Loss.EMBEDDED, "do": Loss.EMBEDDED}
# A group that begins with \* is for readers that know its word. These are known.
_OPTIONAL = {
    "fldinst",
    "formfield",
    "ffl",
    "shpinst",
    "shppict",
    "nesttableprops",
    *_ASIDES,
    *_MARKED,
}
_DEEPEST = 5000
_UNSET = 25  # as a form field's result


@dataclass
class _FormField:
    numbers: dict[str, int] = field(default_factory=dict)
    entries: list[Transcript] = field(default_factory=list)

    def choice(self) -> str | None:
        result = self.numbers.get("ffres", _UNSET)
        result = self.numbers.get("ffdefres", 0) if result == _UNSET else result
        if self.numbers.get("fftype") == 1:
            return CROSSED_BOX if result else EMPTY_BOX
        return self.entries[result].text() if 0 <= result < len(self.entries) else None


@dataclass
class _Group:
    out: Transcript | None  # None while nothing is read
    form: Format = PLAIN
    font: int | None = None
    stand_ins: int = 1  # how many characters follow \u, for readers without Unicode
    kind: str = ""  # the word that began it, if that matters at its end
    in_fonts: bool = False
    field: tuple[Field, _FormField, Transcript] | None = None  # with its instruction


def read_rtf(content: bytes, transcript: Transcript, start: int = 0) -> int:
    """Return where the document ends."""
    return _Reader(transcript).read(content, start)


class _Reader:
    def __init__(self, transcript: Transcript) -> None:
        self._where = transcript.where
        self._groups = [_Group(transcript)]
        self._names: dict[int | None, str] = {}
        self._pages: dict[int | None, str] = {}
        self._page, self._default_font = "cp1252", 0
        self._bytes, self._units = bytearray(), bytearray()  # of characters not yet written
        self._skipping, self._is_optional = 0, False

    def read(self, content: bytes, at: int) -> int:
        while token := _TOKEN.search(content, at):
            at, symbol = token.end(), token["symbol"]
            if token["text"] or token["byte"] or (symbol and symbol in b"\\{}"):
                self._characters(token["text"] or symbol or bytes.fromhex(token["byte"].decode()))
            elif token["word"] == b"u":
                self._flush(units=False)
                self._units += (int(token["number"] or 0) & 0xFFFF).to_bytes(2, "little")
                self._skipping = self._groups[-1].stand_ins
            elif token["word"] == b"bin":
                at += max(int(token["number"] or 0), 0)
            elif self._skipping and not token["brace"]:
                self._skipping -= 1
            else:
                self._flush()
                self._skipping = 0
                if token["brace"] == b"{":
                    if len(self._groups) > _DEEPEST:
                        raise ValueError("its groups are nested too deeply")
                    self._groups.append(replace(self._groups[-1], kind=""))
                elif token["brace"]:
                    self._end_group()
                    if len(self._groups) == 1:
                        return at
                else:
                    name = (token["word"] or symbol).decode("latin-1")
                    self._word(name, int(token["number"] or 1))
        raise ValueError("the rich text is cut short")

    def _characters(self, content: bytes) -> None:
        skipped = min(self._skipping, len(content))
        self._skipping -= skipped
        if content[skipped:]:
            if self._units:
                self._flush()
            self._bytes += content[skipped:]

    def _flush(self, *, units: bool = True) -> None:
        group = self._groups[-1]
        font = self._default_font if group.font is None else group.font
        name = self._names.get(font, "").partition(";")[0].strip()
        if group.in_fonts:
            self._names[font] = (self._names.get(font, "") + self._bytes.decode("latin-1"))[:100]
        elif group.out and (self._bytes or (units and self._units)):
            page = "latin-1" if is_symbol_font(name) else self._pages.get(font, self._page)
            text = self._bytes.decode(page) or self._units.decode("utf-16-le")
            group.out.write(text, group.form._replace(font=name))
        self._bytes.clear()
        if units:
            self._units.clear()

    def _word(self, word: str, number: int) -> None:
        group = self._groups[-1]
        is_optional, self._is_optional = self._is_optional, word == "*"
        if word in _UNREAD or (is_optional and word not in _OPTIONAL):
            group.out, group.in_fonts = None, False
        elif word == "fonttbl":
            group.out, group.in_fonts = None, True
        elif word == "f":
            group.font = number
        elif word == "fcharset" and number in _CODE_PAGES:
            self._pages[group.font] = _CODE_PAGES[number]
        elif word == "deff":
            self._default_font = number
        elif word == "ansicpg" or word in _CHARACTER_SETS:
            self._page = _CHARACTER_SETS.get(word, f"cp{number}")
        elif word == "uc":
            group.stand_ins = max(number, 0)
        elif word == "plain":
            group.form, group.font = PLAIN, None
        elif changes := _format_changes(word, number):
            group.form = group.form._replace(**changes)
        elif group.out:
            self._content(word, number, group, group.out)

    def _content(self, word: str, number: int, group: _Group, out: Transcript) -> None:
        if word in _CHARACTERS:
            out.write(_CHARACTERS[word], Format(left_out=group.form.left_out))
        elif word in ("cell", "nestcell"):
            out.add("\t")
        elif word in ("row", "nestrow"):
            out.end_with("\n", in_place_of="\t", since=0)
        elif word == "pict":
            out.lose(Loss.PICTURE)
            group.out = None
        elif word in _MARKED:
            out.mark(_MARKED[word])
            group.out = None
        elif word in _ASIDES:
            group.out, group.kind = Transcript(self._where), word
        elif word == "shptxt":
            out.end_line()
        elif word == "field":
            group.kind = word
            group.field = Field(len(out.pieces), group.form), _FormField(), Transcript(self._where)
        elif group.field:
            begun, form_field, instruction = group.field
            if word == "fldinst":
                group.out = instruction
            elif word == "fldrslt":
                begun.has_result = True
            elif word == "ffl":
                group.out = Transcript(self._where)
                form_field.entries.append(group.out)
            elif word.startswith("ff"):
                form_field.numbers[word] = number

    def _end_group(self) -> None:
        ended = self._groups.pop()
        if (out := self._groups[-1].out) is None:
            return
        if ended.kind in _ASIDES and ended.out:
            out.lose_all(_ASIDES[ended.kind], ended.out)
        elif ended.kind == "field" and ended.field:
            begun, form_field, instruction = ended.field
            begun.choice, begun.instruction = form_field.choice(), [(instruction.text(), PLAIN)]
            begun.finish(out)


def _format_changes(word: str, number: int) -> dict[str, Any]:
    match word:
        case "super" | "sub" | "nosupersub":
            return {"position": f"{word}script" if number else ""}
        case "up":
            return {"raised": 6 if number == 1 else number}
        case "ul" | "ulnone":
            return {"underlined": word == "ul" and bool(number)}
        case "strike" | "striked":
            return {"struck": bool(number)}
        case "v" | "deleted":
            loss = Loss.HIDDEN if word == "v" else Loss.DELETED
            return {"left_out": loss if number else None}
    return {}
