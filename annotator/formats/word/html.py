"""A web page, by itself or embedded in a Word document, as reporting systems write letters."""

import re
from collections import Counter
from dataclasses import dataclass
from html.parser import HTMLParser

from annotator.formats.fonts import CROSSED_BOX, EMPTY_BOX
from annotator.formats.word.numbering import spelled
from annotator.formats.word.transcript import APART, PLAIN, Format, Loss, Transcript

_BLOCKS = {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "div", "dl", "dt",
    "fieldset", "figcaption", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr",
    "legend", "li", "ol", "p", "pre", "section", "table", "tr", "ul",
}  # fmt: skip
_EMPTY = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}
_UNREAD = ("script", "style", "title", "xml", "template", "math", "svg", "object")
# A start tag, the open elements that it ends, and those that shield them from it.
_IMPLIED_ENDS = {
    "p": (("p",), ("td", "th", "li")),
    "li": (("li",), ("ol", "ul")),
    "option": (("option",), ("select",)),
    "tr": (("tr",), ("table",)),
    **dict.fromkeys(("td", "th"), (("td", "th"), ("table",))),
}
_TAG_STYLES = {
    "sup": "vertical-align:super", "sub": "vertical-align:sub", "u": "text-decoration:underline",
    "s": "text-decoration:line-through", "strike": "text-decoration:line-through",
}  # fmt: skip
_LIST_STYLES = {
    "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "none": "none",
    "lower-alpha": "lowerLetter", "upper-alpha": "upperLetter", "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman",
}  # fmt: skip
_DEEPEST = 500


def read_html(page: str, transcript: Transcript) -> None:
    reader = _Reader(transcript)
    try:
        reader.feed(page)
        reader.close()
    except AssertionError as error:  # how the parser rejects a declaration such as <![x]>
        raise ValueError("its web page is malformed") from error
    reader.end_from(1)


@dataclass
class _Open:
    tag: str
    attributes: dict[str, str]
    form: Format
    start: int  # how many pieces the transcript had
    style: str = "decimal"  # of a list's numbers
    count: int = 0  # a list's last number
    choices: tuple[str, ...] = ()  # what a dropdown shows


class _Reader(HTMLParser):
    def __init__(self, transcript: Transcript) -> None:
        super().__init__()
        self._out = transcript
        self._open = [_Open("", {}, PLAIN, 0)]
        self._depths: Counter[str] = Counter()
        self._rules: dict[str, str] = {}  # of the style sheet, for one tag or one class
        self._space = ""  # it is written only if a word follows on the line
        self._label = ""  # of a list's item, which may begin with a paragraph

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        ended, shields = _IMPLIED_ENDS.get(tag, ((), ()))
        if (at := self._innermost(*ended, *shields)) and self._open[at].tag in ended:
            self.end_from(at)
        attributes = {name: given or "" for name, given in attrs}
        style = self._style_of(tag, attributes)
        form = _formatted(self._open[-1].form, tag, attributes, style)
        if tag in _BLOCKS:
            self._break()
        opened = _Open(tag, attributes, form, len(self._out.pieces))
        opened.style = _LIST_STYLES.get(
            style.get("list-style-type") or attributes.get("type", ""), "decimal"
        )
        opened.count = _number(attributes.get("start"), 1) - 1
        if not any(self._depths[x] for x in _UNREAD):
            self._begin(opened)
        if tag not in _EMPTY:
            if len(self._open) > _DEEPEST:
                raise ValueError("its elements are nested too deeply")
            self._open.append(opened)
            self._depths[tag] += 1

    def _begin(self, opened: _Open) -> None:
        tag, attributes, plain = (
            opened.tag,
            opened.attributes,
            Format(left_out=opened.form.left_out),
        )
        if tag == "br":
            self._out.write("\n", plain)
        elif tag == "li" and not plain.left_out:
            within = self._open[self._innermost("ol", "ul")]
            within.count = _number(attributes.get("value"), within.count + 1)
            label = f"{spelled(within.count, within.style)}. " if within.tag == "ol" else "• "
            self._label = "" if within.style == "none" else label
        elif tag == "input" and attributes.get("type", "").lower() in ("checkbox", "radio"):
            self._write(CROSSED_BOX if "checked" in attributes else EMPTY_BOX, plain)
        elif tag == "input" and attributes.get("type", "").lower() not in ("hidden", "password"):
            self._write(APART + attributes.get("value", "") + APART, opened.form)
        elif tag in ("img", "svg"):
            self._out.lose(Loss.PICTURE, attributes.get("alt", ""))
        elif tag in ("math", "object", "embed", "iframe"):
            self._write(APART, plain)
            self._out.mark(Loss.OBJECT, tag)

    def handle_endtag(self, tag: str) -> None:
        if self._depths[tag]:
            self.end_from(self._innermost(tag))

    def end_from(self, depth: int) -> None:
        while len(self._open) > depth:
            ended = self._open.pop()
            self._depths[ended.tag] -= 1
            if ended.form.left_out and ended.tag not in ("td", "th"):
                self._out.write(" " if ended.tag in _BLOCKS else "", ended.form)
            elif ended.tag in ("td", "th"):
                span = min(max(_number(ended.attributes.get("colspan"), 1), 1), 63)
                self._out.end_with("\t" * span, in_place_of="\n", since=ended.start)
            elif ended.tag == "tr":
                self._out.end_with("\n", in_place_of="\t", since=ended.start)
            elif ended.tag == "option":
                self._choose(ended)
            elif ended.tag == "select":
                self._write(APART + ", ".join(ended.choices) + APART, PLAIN)
            elif ended.tag in _BLOCKS:
                self._break()

    def _choose(self, option: _Open) -> None:
        """A dropdown shows the selected options, or else its first."""
        text, dropdown = self._out.take(option.start).strip(), self._open[self._innermost("select")]
        if "selected" in option.attributes:
            dropdown.choices = (*dropdown.choices[: dropdown.count], text)
            dropdown.count += 1
        elif not dropdown.choices and "multiple" not in dropdown.attributes:
            dropdown.choices = (text,)

    def handle_data(self, data: str) -> None:
        form = self._open[-1].form
        if self._open[-1].tag == "style":
            self._note_rules(data)
        elif any(self._depths[x] for x in _UNREAD):
            return
        elif self._depths["pre"] or self._depths["textarea"]:
            self._write(data.replace("\r\n", "\n"), form)
        else:
            text = re.sub(r"[ \t\r\n\f]+", " ", data)
            if form.left_out:
                self._out.write(text, form)
                return
            self._space = self._space or " " * text.startswith(" ")
            if words := text.strip(" "):
                self._write(words, form)
                self._space = " " * text.endswith(" ")

    def _write(self, text: str, form: Format) -> None:
        if not form.left_out:
            self._out.add(self._label or ("" if self._out.at_line_start() else self._space))
            self._label = self._space = ""
        self._out.write(text, form)

    def _break(self) -> None:
        if not self._out.at_line_start():
            self._out.add("\n")

    def _innermost(self, *tags: str) -> int:
        """The depth of the innermost open element among these, or 0."""
        if not any(self._depths[x] for x in tags):
            return 0
        return next(at for at in reversed(range(len(self._open))) if self._open[at].tag in tags)

    def _note_rules(self, sheet: str) -> None:
        for rule in re.sub(r"<!--|-->|/\*[^*]*\*/", "", sheet).split("}"):
            selectors, _, declarations = rule.partition("{")
            for selector in selectors.split(",")[:100]:
                key = selector.strip().lower()
                self._rules[key] = f"{self._rules.get(key, '')};{declarations}"[-2000:]

    def _style_of(self, tag: str, attributes: dict[str, str]) -> dict[str, str]:
        classes = attributes.get("class", "").lower().split()
        selectors = [tag, *(f"{x}.{name}" for x in ("", tag) for name in classes)]
        selectors.append(f"#{attributes.get('id', '').lower()}")
        rules = [_TAG_STYLES.get(tag, ""), *(self._rules.get(x, "") for x in selectors)]
        declared = (
            x.partition(":") for x in ";".join([*rules, attributes.get("style", "")]).split(";")
        )
        return {name.strip().lower(): said.partition("!")[0].strip() for name, _, said in declared}


def _formatted(form: Format, tag: str, attributes: dict[str, str], style: dict[str, str]) -> Format:
    def says(name: str, word: str) -> bool:
        return word in style.get(name, "").lower()

    if family := style.get("font-family") or attributes.get("face"):
        form = form._replace(font=family.partition(",")[0].strip("'\" "))
    if position := style.get("vertical-align", "").lower():
        form = form._replace(position=f"{position}script")
    if says("display", "none") or says("visibility", "hidden") or "hidden" in attributes:
        form = form._replace(left_out=Loss.HIDDEN)
    return form._replace(
        underlined=form.underlined or says("text-decoration", "underline"),
        struck=form.struck or says("text-decoration", "line-through"),
        left_out=Loss.DELETED if tag == "del" else form.left_out,
    )


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch("-?[0-9]{1,9}", written) else default
