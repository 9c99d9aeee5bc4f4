"""Walking through paragraphs, tables and runs, in the order in which they are read."""

from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from annotator.formats.fonts import is_symbol_font
from annotator.formats.word.controls import Controls
from annotator.formats.word.drawings import chosen_alternative, read_drawing
from annotator.formats.word.equations import linear
from annotator.formats.word.fields import Field, choice_in, write_symbol
from annotator.formats.word.numbering import Numbering
from annotator.formats.word.package import Package, child, is_on, number, value
from annotator.formats.word.styles import Styles
from annotator.formats.word.transcript import PLAIN, Format, Loss, Transcript

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TEXTS = ("t", "m:t", "delText")
_SYMBOL_CHARSET = "02"
_DEEPEST_FIELD = 1000
_WIDEST_TABLE = 63  # columns, in Word


class _Place(NamedTuple):
    """What the enclosing elements say of their content."""

    table_style: str = ""
    paragraph_style: str = ""
    left_out: Loss | None = None
    form: Format = PLAIN  # within a run


def _goes_on(properties: Element | None) -> bool:
    """Whether a paragraph is one with the next: its end is deleted, or it is a large initial."""
    frame = child(properties, "framePr")
    if frame is not None and frame.get("dropCap", "none") != "none":
        return True
    return any(child(properties, "rPr", x) is not None for x in ("del", "moveFrom"))


class BodyReader:
    def __init__(self, package: Package, read_embedded: Callable[[str, Transcript], None]) -> None:
        self._package, self._read_embedded = package, read_embedded
        self._styles, self._controls = Styles(package.first("styles")), Controls(package)
        self._lists = package.first("numbering")
        self._unknown_fonts = {
            name
            for font in package.first("fontTable")
            if value(font, "charset") == _SYMBOL_CHARSET
            and not is_symbol_font(name := font.get("name", ""))
        }

    def read(self, root: Element, transcript: Transcript, part: str) -> None:
        """Read the body, or one header, note or comment, which is in that part of the file."""
        self._out, self._part = transcript, part
        self._numbering = Numbering(self._lists, self._styles, transcript)
        self._fields: list[Field] = []
        self._boxes: list[Element] = []
        self._line_start: int | None = None  # of a paragraph that goes on in the next
        self._children(root, _Place())
        self._text_boxes(_Place())
        for unfinished in reversed(self._fields):
            unfinished.start = len(transcript.pieces)  # so that it replaces no text
            unfinished.finish(transcript)

    def _children(self, parent: Element, place: _Place) -> None:
        for element in parent:
            self._element(element, place)

    def _element(self, element: Element, place: _Place) -> None:
        tag, out = element.tag, self._out
        match tag:
            case _ if tag in _TEXTS:
                self._text(element.text or "", place.form)
            case _ if tag in _CHARACTERS:
                out.write(_CHARACTERS[tag], PLAIN._replace(left_out=place.form.left_out))
            case "sym" | "symEx":
                font = element.get("font") or place.form.font
                write_symbol(out, int(element.get("char", "0"), 16), font, place.form)
            case "r" | "m:r":
                self._children(element, place._replace(form=self._format_of(element, place)))
            case "p":
                self._paragraph(element, place)
            case "tbl":
                style = value(element, "tblPr", "tblStyle")
                self._children(element, place._replace(table_style=style))
            case "tr" | "tc":
                self._row_or_cell(element, place)
            case "del" | "moveFrom":
                form = place.form._replace(left_out=Loss.DELETED)  # in an equation it is in a run
                self._children(element, place._replace(left_out=Loss.DELETED, form=form))
            case "sdt":
                self._control(element, place)
            case "fldChar" | "fldSimple" | "instrText":
                self._field(element, place)
            case "drawing" | "pict" | "object" | "contentPart":
                if left_out := place.left_out or place.form.left_out:
                    out.lose(left_out, " ".join(x.text or "" for x in element.iter("t")))
                else:
                    self._boxes += read_drawing(element, self._package, self._part, out)
            case "altChunk" | "subDoc":
                self._read_embedded(self._package.target(self._part, element.get("id", "")), out)
            case "AlternateContent":
                self._children(chosen_alternative(element), place)
            case "ruby":  # a reading aid, set above its word
                word, aid = (self._text_of(child(element, x), place) for x in ("rubyBase", "rt"))
                out.add(f"{word}({aid})" if aid else word)
            case "dayShort" | "dayLong" | "monthShort" | "monthLong" | "yearShort" | "yearLong":
                out.mark(Loss.FIELD, tag)
            case _ if tag.endswith(("Pr", "PrEx")):  # properties, which list tab stops
                pass
            case _ if tag.startswith("m:") and not self._is_deleted_structure(element, place):
                out.add(linear(element, lambda part: self._text_of(part, place)))
            case _:
                self._children(element, place)

    def _text_of(self, parent: Element | None, place: _Place) -> str:
        start = len(self._out.pieces)
        if parent is not None:
            self._children(parent, place)
        return self._out.take(start)

    def _format_of(self, run: Element | None, place: _Place) -> Format:
        form = self._styles.format_of(child(run, "rPr"), place.paragraph_style, place.table_style)
        return form._replace(left_out=place.left_out) if place.left_out else form

    def _text(self, text: str, form: Format) -> None:
        if form.font in self._unknown_fonts and text.isascii() and text.strip():
            self._out.lose(Loss.FONT, form.font)
        self._out.write(text, form)

    def _is_deleted_structure(self, element: Element, place: _Place) -> bool:
        """In an equation: then its bar, root sign or brackets are not shown."""
        control = child(element, f"{element.tag}Pr", "m:ctrlPr")
        is_hidden = is_on(control, "rPr", "vanish")
        return bool(place.left_out) or is_hidden or child(control, "del") is not None

    def _paragraph(self, paragraph: Element, place: _Place) -> None:
        out, properties = self._out, child(paragraph, "pPr")
        place = place._replace(paragraph_style=value(properties, "pStyle"), form=PLAIN)
        start = len(out.pieces) if self._line_start is None else self._line_start
        self._line_start = None
        self._children(paragraph, place)
        mark = self._format_of(properties, place)
        if _goes_on(properties):
            self._line_start = start
        elif mark.left_out in (Loss.HIDDEN, Loss.DELETED) and len(out.pieces) <= start:
            out.write(" ", mark)
        else:
            if label := self._numbering.next_label(properties):
                self._put_before(start, f"{label} " if len(out.pieces) > start else label)
            out.add("\n")
            self._text_boxes(place)

    def _put_before(self, start: int, text: str) -> None:
        """Fields that are still open keep their places."""
        self._out.add(text)
        self._out.pieces.insert(start, self._out.pieces.pop())
        for field in self._fields:
            field.start += field.start >= start

    def _text_boxes(self, place: _Place) -> None:
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self._out.end_line()
            self._children(box, _Place(left_out=place.left_out))

    def _row_or_cell(self, element: Element, place: _Place) -> None:
        """A cell keeps its column, so that a tick stays under "Yes" or "No"."""
        out, start = self._out, len(self._out.pieces)
        if place.left_out == Loss.DELETED or child(element, "trPr", "del") is not None:
            self._children(element, place._replace(left_out=Loss.DELETED))
        elif element.tag == "tc":
            self._children(element, place)
            span = min(max(number(element, "tcPr", "gridSpan"), 1), _WIDEST_TABLE)
            out.end_cell(start, span)
        else:
            out.add("\t" * min(number(element, "trPr", "gridBefore"), _WIDEST_TABLE))
            self._children(element, place)
            if len(out.pieces) > start and not out.pieces[-1].strip("\t"):
                out.pieces.pop()
            out.add("\n")
        self._line_start = None

    def _control(self, control: Element, place: _Place) -> None:
        out = self._out
        properties, content = child(control, "sdtPr"), child(control, "sdtContent")
        runs = [] if content is None else list(content.iter("r"))
        if place.left_out or (runs and all(self._format_of(x, place).left_out for x in runs)):
            self._children(control, place)
        elif child(properties, "checkbox") is not None:
            drawn = self._text_of(content, place)
            self._add_lines(self._controls.checkbox(properties, drawn, out))
        elif shown := self._controls.value_of(properties, is_empty=not runs):
            # The paragraph and the cell stay, and the value takes the place of their runs.
            for run in runs:
                run[:] = [x for x in run if x.tag == "rPr"]
            if runs:
                runs[0].append(text := Element("t"))
                text.text = shown
            else:
                out.add(shown)
            self._children(control, place)
        elif self._controls.is_unfilled(control):
            self._children(control, place._replace(left_out=Loss.PLACEHOLDER))
        else:
            self._children(control, place)

    def _add_lines(self, text: str) -> None:
        """Keep a cell's or a paragraph's end as a piece of its own."""
        self._out.add(words := text.rstrip("\n\t"))
        self._out.add(text[len(words) :])

    def _field(self, element: Element, place: _Place) -> None:
        out, fields = self._out, self._fields
        kind = element.get("fldCharType")
        if element.tag == "fldSimple":
            form = self._format_of(child(element, "r"), place)
            fields.append(Field(len(out.pieces), form, None, [(element.get("instr", ""), form)]))
            fields[-1].has_result, depth = len(element) > 0, len(fields)
            self._children(element, place)
            if len(fields) == depth:
                self._end_field()
        elif kind == "begin":
            if len(fields) > _DEEPEST_FIELD:
                raise ValueError("its fields never end")
            fields.append(Field(len(out.pieces), place.form, choice_in(child(element, "ffData"))))
        elif fields and kind == "end":
            self._end_field()
        elif fields and kind == "separate":
            fields[-1].has_result = True
        elif fields and not fields[-1].has_result:
            fields[-1].instruction.append((element.text or "", place.form))

    def _end_field(self) -> None:
        ended = self._fields.pop()
        ended.finish(self._out)
        if self._fields and not self._fields[-1].has_result:  # it is part of another's instruction
            self._fields[-1].instruction.append((self._out.take(ended.start), PLAIN))
