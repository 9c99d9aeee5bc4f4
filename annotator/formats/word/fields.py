"""Fields. Most store what they show; a form's checkbox or dropdown, and a few others, do not."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from annotator.formats.fonts import BOXES, CROSSED_BOX, EMPTY_BOX, PRIVATE_CODES, is_symbol_font
from annotator.formats.word.equations import fraction, root
from annotator.formats.word.package import child, is_on, number
from annotator.formats.word.transcript import PLAIN, Format, Loss, Transcript

_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+(\S+)\s*", re.IGNORECASE)
_SYMBOL = re.compile(r"\s*SYMBOL\s+(0x[0-9a-f]{1,4}|[1-9][0-9]{0,4})\b", re.IGNORECASE)
_FONT = re.compile(r'\\f\s*(?:"([^"]*)"|(\w+))', re.IGNORECASE)
_TERM = r"\s*([^\\(),;]*?)\s*"
_EQUATION = re.compile(rf"\s*EQ\s+\\([fr])\s*\((?:{_TERM}[,;])?{_TERM}\)\s*", re.IGNORECASE)
_LONGEST_EQUATION = 100
_NEVER_BLANK = ("AUTONUM", "EQ", "FORMCHECKBOX", "LISTNUM")
# These show nothing, and so it is no loss if they store no result.
_INVISIBLE = {
    "", "ADDIN", "ADVANCE", "ASK", "FORMTEXT", "HYPERLINK", "NEXT", "NEXTIF", "PRINT", "PRIVATE",
    "RD", "SET", "SKIPIF", "TA", "TC", "XE",
}  # fmt: skip


@dataclass
class Field:
    start: int  # how many pieces the transcript had when it began
    form: Format
    choice: str | None = None  # what a form's checkbox or dropdown shows
    instruction: list[tuple[str, Format]] = field(default_factory=list)
    has_result: bool = False

    def finish(self, transcript: Transcript) -> None:
        """Add what the field shows, unless its stored result has done so."""
        instruction = "".join(text for text, _ in self.instruction)
        name = next(iter(instruction.upper().split()), "")
        transcript.shows_page_number |= name == "PAGE"
        if self.choice:
            if (stored := transcript.take(self.start).strip()) not in ("", self.choice, *BOXES):
                transcript.lose(Loss.HIDDEN, stored)
            transcript.write(self.choice, PLAIN._replace(left_out=self.form.left_out))
        elif button := _BUTTON.match(instruction):
            self._write_button(transcript, button)
        elif symbol := _SYMBOL.match(instruction):
            transcript.take(self.start)
            font = "".join(found.groups("")) if (found := _FONT.search(instruction)) else ""
            write_symbol(transcript, int(symbol[1], 0), font or self.form.font, self.form)
        elif len(transcript.pieces) > self.start or self.form.left_out or name in _INVISIBLE:
            return
        elif name == "EQ" and (found := _EQUATION.fullmatch(instruction[:_LONGEST_EQUATION])):
            kind, first, second = found.groups("")
            transcript.add(fraction(first, second) if kind in "fF" else root(second, first))
        elif name in ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF"):
            transcript.lose(Loss.PAGE_NUMBER)
        elif name.startswith(_NEVER_BLANK) or not (
            self.has_result or name in ("IF", "SEQ") or "PICTURE" in name
        ):
            transcript.mark(Loss.FIELD, instruction)

    def _write_button(self, transcript: Transcript, button: re.Match[str]) -> None:
        """Its caption ends its instruction. One that runs no macro asks to be typed over."""
        if self.has_result and len(transcript.pieces) > self.start:
            return
        is_prompt, passed = button[1].lower() == "nomacro", 0
        for text, form in self.instruction:
            caption = text[max(button.end() - passed, 0) :]
            transcript.write(
                caption, form._replace(left_out=Loss.PLACEHOLDER) if is_prompt else form
            )
            passed += len(text)


def choice_in(data: Element | None) -> str | None:
    """What a form field with this ffData shows, if it is a checkbox or a dropdown."""
    if (box := child(data, "checkBox")) is not None:
        state = "default" if child(box, "checked") is None else "checked"
        return CROSSED_BOX if is_on(box, state) else EMPTY_BOX
    if (dropdown := child(data, "ddList")) is not None:
        entries = dict(enumerate(x.get("val", "") for x in dropdown if x.tag == "listEntry"))
        return entries.get(number(dropdown, "result", default=number(dropdown, "default")), "")
    return None


def write_symbol(transcript: Transcript, code: int, font: str, form: Format) -> None:
    """A character that is given by its font and its code."""
    if not is_symbol_font(font) and 0x80 <= code < 0xA0:
        character = bytes([code]).decode("cp1252", "replace")
    elif 0x20 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF:
        character = chr(code)
    else:
        character = chr(PRIVATE_CODES[0])  # which no font has
    transcript.write(character, form._replace(font=font, other_font=None))
