"""An equation on one line: 1/2, (a+b)/c, m², x^(0.5), √(RR), ∑_(i=1)ⁿ x."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from annotator.formats.word.package import child, is_on, value
from annotator.formats.word.transcript import APART

_RAISED = dict(zip("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ", strict=True)) | {x: x for x in "′″°*"}
_LOWERED = dict(zip("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋", strict=True))
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
# A number, a word, or one pair of brackets, perhaps with a power: it needs no further brackets.
_ONE_TERM = re.compile(r"[√∛∜]?(\d+([.,]\d+)?|[^\W\d]+|\([^()]*\)[⁰¹²³⁴-⁹]*|.)|\d+[⁰¹²³⁴-⁹]+|")
_STRIKES = ("m:strikeH", "m:strikeBLTR", "m:strikeTLBR")


def linear(element: Element, text_of: Callable[[Element], str]) -> str:
    """One of an equation's structures. `text_of` reads what one of its parts holds."""
    properties = child(element, f"{element.tag}Pr")

    def every(name: str, within: Element = element) -> list[str]:
        return [text_of(x).strip(f"{APART} ") for x in within if x.tag == f"m:{name}"]

    def part(name: str) -> str:
        return "" if is_on(properties, f"m:{name}Hide") else "".join(every(name))

    def sign(name: str, default: str) -> str:
        return value(properties, f"m:{name}", default=default)

    def scripts(lower: str = "sub", upper: str = "sup") -> str:
        return _script(part(lower), _LOWERED, "_") + _script(part(upper), _RAISED, "^")

    match element.tag.removeprefix("m:"):
        case "f" if sign("type", "") == "noBar":
            return f"{_term(part('num'))}¦{_term(part('den'))}"
        case "f":
            return fraction(part("num"), part("den"))
        case "rad":
            return root(part("e"), part("deg"))
        case "sSup" | "sSub" | "sSubSup":
            base = part("e")
            return (_term(base) if "/" in base or "√" in base else base) + scripts()
        case "sPre":
            return APART + scripts() + part("e")
        case "limLow" | "limUpp":
            limit = scripts(lower="lim") if element.tag == "m:limLow" else scripts(upper="lim")
            return part("e") + limit
        case "nary":
            return f"{sign('chr', '∫')}{scripts()} {part('e')}"
        case "func":
            name, argument = part("fName"), part("e")
            return APART + name + ("" if argument.startswith("(") else " ") + argument
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(every("e")) + sign("endChr", ")")
        case "acc":
            return _term(part("e")) + sign("chr", "\u0302")
        case "bar":
            return _term(part("e")) + ("\u0305" if sign("pos", "bot") == "top" else "\u0332")
        case "groupChr":
            return _term(part("e")) + sign("chr", "⏟")
        case "borderBox" if any(is_on(properties, x) for x in _STRIKES):
            return "".join(f"{x}\u0336" for x in part("e"))  # a unit that cancels
        case "phant" if sign("show", "on") in ("0", "false", "off"):
            return ""
        case "eqArr":
            return "; ".join(every("e")).replace("&", "")  # which only aligns the rows
        case "m":
            return "; ".join(", ".join(every("e", row)) for row in element if row.tag == "m:mr")
        case "oMathPara":
            return "\n".join(every("oMath"))
    return text_of(element)


def fraction(numerator: str, denominator: str) -> str:
    return f"{APART}{_term(numerator)}/{_term(denominator)}{APART}"


def root(radicand: str, degree: str) -> str:
    if degree not in _ROOTS:
        return f"{APART}{_term(radicand)}^(1/{_term(degree)}){APART}"
    return f"{_ROOTS[degree]}{_term(radicand)}{APART}"


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _script(text: str, characters: dict[str, str], sign: str) -> str:
    if all(x in characters for x in text):
        return "".join(characters[x] for x in text)
    return f"{sign}{_term(text)}{APART}"
