"""The numbers and bullets that Word puts before a list's paragraphs. The file doesn't hold them.

A paragraph names a `num` and a level. A `num` names an `abstractNum`, which defines the levels:
"%1.%2" is the first level's counter, a full stop and the second's. Every `num` of one
`abstractNum` goes on with the same counters, unless it overrides their start.
"""

import re
from string import ascii_lowercase
from xml.etree.ElementTree import Element

from annotator.formats.word.package import child, is_on, number, value
from annotator.formats.word.styles import Styles
from annotator.formats.word.transcript import Loss, Transcript

_LEVELS = range(9)
_LARGEST_SPELLED = 3999
_ALPHABETS = {"Letter": ascii_lowercase, "russian": "абвгдежзиклмнопрстуфхцчшщыэюя"}
_ROMAN_DIGITS = ("", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac")  # one, five, ten


class Numbering:
    def __init__(self, root: Element, styles: Styles, transcript: Transcript) -> None:
        self._styles, self._transcript = styles, transcript
        self._lists = {x.get("numId", ""): x for x in root if x.tag == "num"}
        self._abstracts = {x.get("abstractNumId", ""): x for x in root if x.tag == "abstractNum"}
        self._counters: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, properties: Element | None) -> str:
        """Count the paragraph with this pPr, and return what stands before it."""
        style_name = value(properties, "pStyle")
        styles = self._styles.chain(style_name, "paragraph")
        sources = [child(x, "numPr") for x in (properties, *(child(y, "pPr") for y in styles))]
        name = next(filter(None, (value(x, "numId") for x in sources)), "0")
        if name == "0" or (abstract := self._abstract_of(name)) is None:
            return ""
        levels = _by_level(abstract, "lvl")
        depth = number(sources[0], "ilvl", default=_depth_of(styles, levels))
        overrides = _by_level(self._lists[name], "lvlOverride")
        levels |= {at: y for at, x in overrides.items() if (y := child(x, "lvl")) is not None}
        if depth not in levels:
            return ""

        def start(at: int) -> int:
            return number(
                overrides.get(at), "startOverride", default=number(levels.get(at), "start")
            )

        counters = self._counters.setdefault(abstract, {})
        for at in range(depth + 1):
            if (name, at) not in self._begun and value(overrides.get(at), "startOverride"):
                counters.pop(at, None)
            self._begun.add((name, at))
            counters[at] = counters[at] + (at == depth) if at in counters else start(at)
        for at in _LEVELS[depth + 1 :]:
            if depth < number(levels.get(at), "lvlRestart", default=at):
                counters.pop(at, None)

        def counter(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            style = "decimal" if is_on(levels[depth], "isLgl") else _style_of(levels.get(at))
            return self._spelled(counters[at], style) if at <= depth else ""

        return self._label(
            levels[depth], re.sub("%([1-9])", counter, value(levels[depth], "lvlText"))
        )

    def _abstract_of(self, name: str) -> Element | None:
        abstract = self._abstracts.get(value(self._lists.get(name), "abstractNumId"))
        for style in self._styles.chain(value(abstract, "numStyleLink"), "")[:1]:
            linked = self._lists.get(value(style, "pPr", "numPr", "numId"))
            return self._abstracts.get(value(linked, "abstractNumId"))
        return abstract

    def _label(self, level: Element, text: str) -> str:
        form = self._styles.format_of(child(level, "rPr"), "", "")
        if child(level, "lvlPicBulletId") is not None:
            return "•"
        label = "" if form.left_out else self._transcript.shown(text, form).strip()
        return (
            "◦" if label == "o" and _style_of(level) == "bullet" else label
        )  # Word's second bullet

    def _spelled(self, count: int, style: str) -> str:
        if (written := spelled(count, style)) is None:
            self._transcript.lose(Loss.NUMBERING, style)
        return str(count) if written is None else written


def spelled(count: int, style: str) -> str | None:
    """A counter in one of Word's number formats, or None if that format is not known."""
    if style in ("none", "bullet"):
        return ""
    if style in ("decimal", "decimalHalfWidth") or not 0 < count <= _LARGEST_SPELLED:
        return str(count)
    if style == "decimalZero":
        return f"{count:02}"
    if style.startswith("decimalEnclosedCircle") and count <= 20:
        return chr(ord("①") + count - 1)
    cased = str.upper if "upper" in style.lower() else str.lower
    if style.endswith("Roman"):
        places = zip(f"{count:04}", ("m??", "cdm", "xlc", "ivx"), strict=True)
        digits = (_ROMAN_DIGITS[int(x)].translate(str.maketrans("abc", y)) for x, y in places)
        return cased("".join(digits))
    if kind := re.fullmatch("(?:lower|upper)(Letter)|(russian)(?:Lower|Upper)", style):
        alphabet = _ALPHABETS[kind[1] or kind[2]]
        rounds, place = divmod(count - 1, len(alphabet))
        return cased(alphabet[place] * (rounds + 1))  # z, aa, bb
    return None


def _by_level(parent: Element, tag: str) -> dict[int, Element]:
    found = {x.get("ilvl"): x for x in parent[: 4 * len(_LEVELS)] if x.tag == tag}
    return {at: found[str(at)] for at in _LEVELS if str(at) in found}


def _depth_of(styles: list[Element], levels: dict[int, Element]) -> int:
    """Of a paragraph that its style numbers. A level may name the style, or the style the level."""
    for style in styles:
        for at, level in levels.items():
            if value(level, "pStyle") == style.get("styleId"):
                return at
        if value(style, "pPr", "numPr", "ilvl"):
            return number(style, "pPr", "numPr", "ilvl")
    return 0


def _style_of(level: Element | None) -> str:
    custom = value(level, "AlternateContent", "Fallback", "numFmt", default="decimal")
    return value(level, "numFmt", default=custom)
