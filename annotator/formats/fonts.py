"""What characters look like in their font and position: in Symbol, an "m" is a "μ"."""

import re
import unicodedata
from functools import cache

UNREADABLE = "\ufffd"
EMPTY_BOX, TICKED_BOX, CROSSED_BOX = BOXES = "☐☑☒"
# Office stores a symbol font's character either by its code, or by its code plus this.
PRIVATE_CODES = range(0xF000, 0xF100)

_ALIASES = dict.fromkeys(
    ["symbolmt", "symbolps", "standardsymbolsl", "standardsymbolsps"], "symbol"
)
_WITHOUT_TABLE = {
    "bookshelfsymbol7", "itczapfdingbats", "marlett", "monotypesorts", "msoutlook",
    "msreferencespecialty", "mtextra", "zapfdingbats",
}  # fmt: skip
# Unicode tells the dingbats' many boxes and ticks apart, with characters that few screens have.
_PLAIN = {
    **dict.fromkeys("🞎🞏🞐❑❒□🗆", EMPTY_BOX),
    **dict.fromkeys("🗷🗵⮽⌧", CROSSED_BOX),
    **{"🗹": TICKED_BOX, "🗸": "✓", "🗶": "✗", "🗴": "✗"},
}
_ARROWS = {"LEFT": "←", "UP": "↑", "RIGHT": "→", "DOWN": "↓"}
_SCRIPTS = {
    "superscript": str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻"),
    "subscript": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}


def is_symbol_font(font: str) -> bool:
    return _key(font) in _tables()


def in_font(text: str, font: str) -> str:
    """The characters that the font draws for this text. One that is not known is UNREADABLE."""
    table = _tables().get(_key(font))
    return text if table is None else text.translate(table)


def in_position(text: str, position: str) -> str:
    """Raised or lowered digits stay so: 10⁹ must not read as 109."""
    return text.translate(_SCRIPTS[position]) if position in _SCRIPTS else text


def _key(font: str) -> str:
    key = font.lower().replace(" ", "").replace("-", "").removesuffix("regular")
    return _ALIASES.get(key, key)


@cache
def _tables() -> dict[str, dict[int, str]]:
    from mammoth.docx.dingbats import dingbats

    unknown = dict.fromkeys([*range(0x21, 0x100), *PRIVATE_CODES], UNREADABLE)
    fonts = _WITHOUT_TABLE | {_key(font) for font, _ in dingbats}
    tables = {font: dict(unknown) for font in fonts}
    for (font, code), point in dingbats.items():
        typed = bytes([code]).decode("cp1252", "ignore") or chr(code)
        for stored in (code, ord(typed), PRIVATE_CODES[code]):
            if unicodedata.category(chr(point)) != "Co":
                tables[_key(font)][stored] = _plain(chr(point))
    return {font: table | {0xA0: "\xa0", 0xF020: " "} for font, table in tables.items()}


def _plain(symbol: str) -> str:
    arrow = re.search(r"\b(LEFT|UP|RIGHT|DOWN)WARDS [\w -]*ARROW$", unicodedata.name(symbol, ""))
    if arrow and symbol >= "\u2b00" and " AND " not in arrow[0]:
        return _ARROWS[arrow[1]]
    return _PLAIN.get(symbol, symbol)
