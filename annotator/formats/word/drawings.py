"""What a picture, a shape or an embedded object holds."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from annotator.formats.word.package import Package, child
from annotator.formats.word.transcript import Loss, Transcript

_CHARACTER_SIZE = 24 * 12_700  # points, in English Metric Units
_PICTURES = ("pic", "imagedata", "chart", "relIds", "contentPart")


def read_drawing(
    drawing: Element, package: Package, part: str, transcript: Transcript
) -> list[Element]:
    """Report what is left out, and return the text boxes, which are read after their paragraph."""
    inside = list(_outside_boxes(drawing))
    boxes = [x for x in inside if x.tag == "txbxContent"]
    for word_art in (x.get("string") for x in inside if x.tag == "textpath"):
        if word_art:
            boxes.append(_paragraph_of(word_art))
    objects = [x for x in inside if x.tag in ("OLEObject", "objectEmbed", "objectLink", "control")]
    if objects or drawing.tag == "object":
        names = (x.get(key) for x in objects for key in ("ProgID", "progId", "name"))
        transcript.mark(Loss.OBJECT, next(filter(None, names), ""))
    elif any(x.tag in _PICTURES for x in inside) or not (boxes or _is_rule(inside)):
        report = transcript.mark if _is_character(drawing) else transcript.lose
        report(Loss.PICTURE, " ".join(_words_of(inside, package, part)))
    return boxes


def chosen_alternative(alternatives: Element) -> Element:
    """The newer form of something that is stored twice, unless only the older one has text."""
    has_text = (x for x in alternatives if any(y.tag in ("t", "sym", "m:t") for y in x.iter()))
    return next(has_text, next(iter(alternatives), alternatives))


def _outside_boxes(element: Element) -> Iterator[Element]:
    yield element
    if element.tag != "txbxContent":
        is_twice = element.tag == "AlternateContent"
        for inner in chosen_alternative(element) if is_twice else element:
            yield from _outside_boxes(inner)


def _paragraph_of(text: str) -> Element:
    box, paragraph, run, words = map(Element, ("txbxContent", "p", "r", "t"))
    words.text = text
    for outer, inner in ((box, paragraph), (paragraph, run), (run, words)):
        outer.append(inner)
    return box


def _is_rule(inside: list[Element]) -> bool:
    return any(x.get("hr") in ("t", "true") for x in inside)


def _is_character(drawing: Element) -> bool:
    """A picture of a character's size within a line may well be a unit or a checkbox."""
    extent = child(drawing, "inline", "extent")
    height = "" if extent is None else extent.get("cy", "")
    return bool(re.fullmatch("[0-9]{1,9}", height)) and int(height) <= _CHARACTER_SIZE


def _words_of(inside: list[Element], package: Package, part: str) -> Iterator[str]:
    """Its description, and the words of a chart or a diagram."""
    for element in inside:
        if element.tag in ("docPr", "shape"):
            yield element.get("descr") or element.get("alt") or ""
        reference = {"chart": "id", "relIds": "dm"}.get(element.tag, "")
        if reference and (found := package.target(part, element.get(reference, ""))):
            yield from (x.text or "" for x in package.xml(found).iter("t"))
        elif element.tag == "t":
            yield element.text or ""
