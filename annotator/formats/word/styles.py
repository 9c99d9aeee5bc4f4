"""A run's format, from the document's defaults, its styles and its own properties."""

from xml.etree.ElementTree import Element

from annotator.formats.word.package import child, is_on, number, value
from annotator.formats.word.transcript import Format, Loss

_Properties = dict[str, Element]
_FONT_SLOTS = {"ascii": "asciiTheme", "hAnsi": "hAnsiTheme", "cs": "cstheme"}
# In a style these reverse what another kind of style has said (ECMA-376, part 1, 17.7.3).
_TOGGLES = ("vanish", "strike")
_LONGEST_CHAIN = 50


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {x.get("styleId", ""): x for x in root if x.tag == "style"}
        self._default_style = {
            x.get("type"): name
            for name, x in self._styles.items()
            if x.get("default") in ("1", "true", "on")
        }
        self._defaults = _listed(child(root, "docDefaults", "rPrDefault", "rPr"))
        self._inherited: dict[tuple[str, str, str], _Properties] = {}

    def chain(self, name: str, kind: str) -> list[Element]:
        """The style, or the default one of its kind, and then those that it is based on."""
        found: list[Element] = []
        name = name if name in self._styles else self._default_style.get(kind, "")
        while name and name in self._styles and len(found) < _LONGEST_CHAIN:
            found.append(self._styles[name])
            name = value(found[-1], "basedOn")
        return found

    def format_of(self, own: Element | None, paragraph_style: str, table_style: str) -> Format:
        """`own` is a run's rPr."""
        names = table_style, paragraph_style, value(own, "rStyle")
        if names not in self._inherited:
            self._inherited[names] = self._through(names)
        found = self._inherited[names] | _listed(own)
        font, other_font = value(found.get("ascii")), value(found.get("hAnsi"))
        if is_on(found.get("cs")) or is_on(found.get("rtl")):
            font = other_font = value(found.get("csFont"))
        return Format(
            font=font,
            other_font=other_font if other_font not in ("", font) else None,
            position=value(found.get("vertAlign")),
            raised=number(found.get("position")),
            underlined=is_on(found.get("u")),
            struck=is_on(found.get("strike")) or is_on(found.get("dstrike")),
            left_out=Loss.HIDDEN if is_on(found.get("vanish")) else None,
        )

    def _through(self, names: tuple[str, str, str]) -> _Properties:
        found = dict(self._defaults)
        toggled = dict.fromkeys(_TOGGLES, False)
        for name, kind in zip(names, ("table", "paragraph", "character"), strict=True):
            level: _Properties = {}
            for style in reversed(self.chain(name, kind)):
                level |= _listed(child(style, "rPr"))
            for toggle in _TOGGLES:
                toggled[toggle] ^= is_on(level.pop(toggle, None))
            found |= level
        return found | {toggle: Element(toggle) for toggle in _TOGGLES if toggled[toggle]}


def _listed(properties: Element | None) -> _Properties:
    """By name. Each font is a property of its own, since each is inherited on its own."""
    found = {x.tag: x for x in (() if properties is None else properties)}
    if (fonts := found.pop("rFonts", None)) is not None:
        for slot, of_theme in _FONT_SLOTS.items():
            if font := fonts.get(of_theme) or fonts.get(slot):  # a theme's is a font for text
                found["csFont" if slot == "cs" else slot] = Element(slot, val=font)
    return found
