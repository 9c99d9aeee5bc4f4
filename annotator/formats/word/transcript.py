"""The text of a Word document as it is being read, and the account of what is left out."""

import re
from enum import Enum
from typing import NamedTuple

from annotator.formats import limits
from annotator.formats.fonts import PRIVATE_CODES, UNREADABLE, in_font, in_position
from annotator.formats.records import FormatError, Remark

# It becomes a blank between two letters or digits, and otherwise nothing: 1½ must not read 11/2.
APART = "\0"
_BETWEEN_WORDS = re.compile(r"(?<=[\w)])\0+(?=[\w(√∛∜])")
_PRIVATE = re.compile(f"[{chr(PRIVATE_CODES[0])}-{chr(PRIVATE_CODES[-1])}]")
_BULLET = "\uf0b7"  # Symbol's, which lists keep when their font is changed
_PIECES_A_ROW, _DEEPEST_INDENT = 2000, 63
_LEAST_RAISE = 3  # half points
_UNDERLINED = {">": "≥", "<": "≤", "+": "±"}  # as typists write them
_PAGE_NUMBER = re.compile(
    r"[-–\s]*+(page)?\s*+([\divx]*+)\s*+((of|/)\s*+\d*+)?[-–\s]*+", re.IGNORECASE
)
_MOST_QUOTES, _LONGEST_QUOTE = 5, 200


class Loss(Enum):
    """What plain text does not keep, as the report says it."""

    HEADER = "A header is left out"
    FOOTER = "A footer is left out"
    FOOTNOTE = "Footnotes are left out"
    ENDNOTE = "Endnotes are left out"
    COMMENT = "Comments are left out"
    HIDDEN = "Hidden text is left out"
    DELETED = "Tracked changes are accepted, so deleted text is left out"
    PLACEHOLDER = "The placeholders of fields that nobody filled in are left out"
    PICTURE = "Pictures, charts and drawings are left out"
    OBJECT = f"Embedded objects and controls are left out, and marked {UNREADABLE}"
    EMBEDDED = (
        f"Embedded content that only Word can read is left out, and marked {UNREADABLE}. "
        "Saving the file in Word makes it part of the text"
    )
    FIELD = f"Fields that only Word can work out are left out, and marked {UNREADABLE}"
    SYMBOL = f"Symbols that are not known are marked {UNREADABLE}. Their font"
    FONT = "Text in an unknown symbol font is read as letters, and may mean something else"
    NUMBERING = "List numbers are written as 1, 2, 3 in place of their own style"
    STRUCK = "It has struck-through text, which now reads like the rest"
    CHECKBOX = "A checkbox is read as it is drawn, but its stored state is the opposite"
    TRAILING = "What follows the end of the rich text is left out"
    FORM = "What was filled into the form is left out"
    ATTACHMENT = "Attached files are left out"
    TEXTLESS = "Pages without text, such as scans, are left out"
    SCANNED = "Some pages are pictures, whose text may be incomplete or wrongly recognised"
    PAGE_NUMBER = "Page numbers are left out"


_HARMLESS = (Loss.PAGE_NUMBER, Loss.NUMBERING)


class Format(NamedTuple):
    """As much of a text's format as bears on its meaning."""

    font: str = ""
    other_font: str | None = None  # for characters beyond ASCII, if it differs
    position: str = ""  # superscript or subscript
    raised: int = 0  # by hand, in half points
    underlined: bool = False
    struck: bool = False
    left_out: Loss | None = None


PLAIN = Format()


class Transcript:
    def __init__(self, where: str) -> None:
        self.where = where
        self.pieces: list[str] = []
        self.shows_page_number = False
        self._length = 0
        self._losses: dict[Loss, list[str]] = {}
        self._last_loss: tuple[Loss, int] | None = None
        self._previous = PLAIN

    def add(self, text: str) -> None:
        """Add characters as they are."""
        self._length += len(text)
        if self._length > limits.FILE_BYTES:  # a list's label or a bound value can be repeated
            limit = f"the limit for a document is {limits.DOCUMENT_CHARACTERS:,} characters"
            raise FormatError(self.where, f"It is far too long: {limit}. Split it.")
        if text:
            self.pieces.append(text)

    def write(self, text: str, form: Format) -> None:
        """Add text as it looks in its format."""
        if not text:
            return
        shown = self.shown(text, form)
        if form.left_out:
            self._lose_text(form.left_out, shown, 0)
            return
        word = shown.strip()
        if form.underlined and not self._previous.underlined and word in _UNDERLINED:
            shown = shown.replace(word, _UNDERLINED[word])
        is_raised = form.raised >= _LEAST_RAISE > self._previous.raised
        if is_raised and not self.at_line_start() and re.fullmatch(r"[-−–]?\d+", word):
            shown = shown.replace(word, in_position(word, "superscript"))
        if form.struck:
            self._lose_text(Loss.STRUCK, shown, 1)
        self._previous = form
        self.add(shown)

    def shown(self, text: str, form: Format) -> str:
        if form.other_font is None or text.isascii():
            shown = in_font(text, form.font)
        else:
            shown = "".join(in_font(x, form.font if x.isascii() else form.other_font) for x in text)
        # Some programs name a symbol's font for ASCII only.
        shown = _PRIVATE.sub(lambda x: in_font(x[0], form.font), shown)
        shown = _PRIVATE.sub(UNREADABLE, shown.replace(_BULLET, "•"))
        if shown.count(UNREADABLE) > text.count(UNREADABLE) and not form.left_out:
            self.lose(Loss.SYMBOL, form.other_font or form.font or "not named")
        return in_position(shown, form.position)

    def at_line_start(self) -> bool:
        return not self.pieces or self.pieces[-1].endswith(("\n", "\t"))

    def end_line(self) -> None:
        if self.pieces and not self.pieces[-1].endswith("\n"):
            self.add("\n")

    def end_with(self, ending: str, *, in_place_of: str, since: int) -> None:
        """End a cell or a row, which began when there were `since` pieces."""
        if len(self.pieces) > since and (last := self.pieces.pop().removesuffix(in_place_of)):
            self.pieces.append(last)
        self.add(ending)

    def end_cell(self, since: int, columns: int) -> None:
        """End a table's cell. Its further lines are indented, so the next cell keeps its column."""
        while len(self.pieces) > since and self.pieces[-1] == "\n":
            self.pieces.pop()
        self.end_with("\t" * columns, in_place_of="\n", since=since)
        if any("\n" in piece for piece in self.pieces[since:]):
            line = "".join(self.pieces[max(since - _PIECES_A_ROW, 0) : since]).rpartition("\n")[2]
            indent = "\n" + "\t" * min(line.count("\t"), _DEEPEST_INDENT)
            self.pieces[since:] = [piece.replace("\n", indent) for piece in self.pieces[since:]]

    def take(self, since: int) -> str:
        """Remove and return what was added since there were that many pieces."""
        taken = "".join(self.pieces[since:])
        del self.pieces[since:]
        return taken

    def lose(self, loss: Loss, quote: str = "") -> None:
        self._losses.setdefault(loss, []).append(quote)
        self._last_loss = None

    def mark(self, loss: Loss, quote: str = "") -> None:
        """Leave something out, and show where it stood."""
        self.lose(loss, quote)
        self.add(UNREADABLE)

    def lose_all(self, loss: Loss, aside: "Transcript") -> None:
        """Leave out a header, a note or the like, which has been read on its own."""
        text = aside.text().strip()
        if aside.shows_page_number and _PAGE_NUMBER.fullmatch(text):
            self.lose(Loss.PAGE_NUMBER)
        elif text:
            self.lose(loss, text)
        for other in aside._losses.keys() & {Loss.HIDDEN, Loss.DELETED, Loss.PICTURE}:
            self._losses.setdefault(other, []).extend(aside._losses[other])

    def _lose_text(self, loss: Loss, text: str, adds: int) -> None:
        """Word splits text into runs anywhere, so neighbours make one quotation."""
        if self._last_loss == (loss, len(self.pieces)):
            quotes = self._losses[loss]
            quotes[-1] = (quotes[-1] + text)[: 4 * _LONGEST_QUOTE]
        elif text.strip():
            self.lose(loss, text)
        else:
            return
        self._last_loss = loss, len(self.pieces) + adds

    def text(self) -> str:
        return _spaced("".join(self.pieces))

    def remarks(self) -> list[Remark]:
        """At most one flag, with a sentence for each kind of loss."""
        sentences: dict[str, list[str]] = {}
        for loss in Loss:
            if quotes := self._losses.get(loss):
                outcome = "loaded" if loss in _HARMLESS else "flagged"
                sentences.setdefault(outcome, []).append(_said(loss, quotes))
        return [Remark(outcome, self.where, " ".join(x)) for outcome, x in sentences.items()]


def _spaced(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", text).replace(APART, "")


def _said(loss: Loss, quotes: list[str]) -> str:
    distinct = list(dict.fromkeys(" ".join(_spaced(x).split()) for x in quotes if x.strip()))
    shown = [
        f"“{x}”" if len(x) <= _LONGEST_QUOTE else f"“{x[:_LONGEST_QUOTE]}…”"
        for x in distinct[:_MOST_QUOTES]
    ]
    if len(distinct) > _MOST_QUOTES:
        shown.append(f"and {len(distinct) - _MOST_QUOTES:,} more")
    return f"{loss.value}: {', '.join(shown)}." if shown else f"{loss.value}."
