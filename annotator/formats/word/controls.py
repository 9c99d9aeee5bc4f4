"""Content controls: a form's boxes for text, its checkboxes and its dropdowns."""

import re
from functools import cached_property
from xml.etree.ElementTree import Element

from annotator.formats.fonts import BOXES, CROSSED_BOX, EMPTY_BOX
from annotator.formats.word.package import Package, child, is_on, value
from annotator.formats.word.transcript import Loss, Transcript

_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "docprops/core.xml",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "docprops/app.xml",
}
_STEP = re.compile(r"(@?)(?:[\w.-]+:)?([\w.-]+)(?:\[([1-9][0-9]{0,5})\])?")


class Controls:
    """A control may be bound to data in another part, which Word then shows in its place.

    Programs that fill in a form often change only that data.
    """

    def __init__(self, package: Package) -> None:
        self._package = package

    def value_of(self, properties: Element | None, *, is_empty: bool) -> str:
        """What a control for text or a dropdown shows in place of its content, if anything."""
        stored = self._bound(properties)
        for kind in ("dropDownList", "comboBox"):
            if (choices := child(properties, kind)) is not None:
                stored = stored or (choices.get("lastValue", "") if is_empty else "")
                shown = {x.get("value"): x.get("displayText") for x in choices}
                return stored and (shown.get(stored) or stored)
        if child(properties, "date") is not None:  # its content has the date in the form's format
            return (
                stored.partition("T")[0] if is_empty or is_on(properties, "showingPlcHdr") else ""
            )
        return stored if child(properties, "text") is not None else ""

    def is_unfilled(self, control: Element) -> bool:
        """Whether it shows its placeholder. A program that fills it in may leave that mark on."""
        if not is_on(control, "sdtPr", "showingPlcHdr"):
            return False
        placeholder = self._placeholders.get(value(control, "sdtPr", "placeholder", "docPart"))
        return placeholder in (None, _words_in(child(control, "sdtContent")))

    def checkbox(self, properties: Element | None, drawn: str, transcript: Transcript) -> str:
        """The content of a checkbox, whose maker may have chosen any two symbols for it."""
        bound = self._bound(properties)
        is_ticked = bound in ("1", "true") if bound else is_on(properties, "checkbox", "checked")
        box, content = CROSSED_BOX if is_ticked else EMPTY_BOX, drawn.strip()
        if symbol := next((x for x in content if x in BOXES), None):
            if (symbol != EMPTY_BOX) == is_ticked:
                return drawn
            if bound:
                return drawn.replace(symbol, box, 1)
            transcript.lose(Loss.CHECKBOX)
            return drawn
        return drawn.replace(content, box, 1) if len(content) <= 1 else f"{box} {drawn}"

    def _bound(self, properties: Element | None) -> str:
        if (binding := child(properties, "dataBinding")) is None:
            return ""
        store = self._stores.get(binding.get("storeItemID", "").upper())
        return "" if store is None else _at(store, binding.get("xpath", ""))

    @cached_property
    def _placeholders(self) -> dict[str, str]:
        return {
            value(x, "docPartPr", "name"): _words_in(child(x, "docPartBody"))
            for x in self._package.first("glossaryDocument").iter("docPart")
        }

    @cached_property
    def _stores(self) -> dict[str, Element]:
        package = self._package
        parts = {name: part for name, part in _PROPERTY_STORES.items() if part in package}
        for part in package.parts("customXml"):
            for about in package.relationships(part).values():
                parts[package.xml(about.part).get("itemID", "").upper()] = part
        return {name: package.xml(part) for name, part in parts.items()}


def _words_in(content: Element | None) -> str:
    return "" if content is None else "".join(x.text or "" for x in content.iter("t")).strip()


def _at(root: Element, path: str) -> str:
    """The text at a path as Word writes it: /ns0:visit[1]/ns0:drug[2]/@name."""
    element = root
    for step in path.split("/")[2:]:
        if not (found := _STEP.fullmatch(step)):
            return ""
        if found[1]:
            return element.get(found[2], "")
        named = [x for x in element if x.tag == found[2]][int(found[3] or 1) - 1 :]
        if not named:
            return ""
        element = named[0]
    return "".join(element.itertext()).strip()
