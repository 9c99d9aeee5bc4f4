"""SNOMED CT's compositional grammar: reading an expression, and its one spelling as a code.

    22253000 |Pain| : 363698007 |Finding site| = (24136001 |Hip| : 272741003 = 7771000 |Left|)

is stored as

    22253000:363698007=(24136001:272741003=7771000)

with no terms, blanks or `===`, and with its focus concepts, attributes and groups sorted and given
once. So two spellings of one expression are one code. Its meaning is not normalised: that would
take a classifier.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from annotator.errors import UserError

_DEEPEST = 50  # brackets within brackets
_CONCEPT = re.compile(r"[1-9][0-9]{5,17}(?![0-9])")
_TERM = re.compile(r"\|\s*[^|\s][^|]*\|")
_NUMBER = re.compile(r"#([-+]?)(0|[1-9][0-9]*)(\.[0-9]+)?")
_STRING = re.compile(r'"(?:[^"\\]|\\["\\])+"')
_BOOLEAN = re.compile(r"true|false", re.IGNORECASE)
_BLANKS = re.compile(r"\s*")
_BEGINNING = re.compile(r"\s*(===|<<<|[1-9][0-9]{5,17}\s*(\|[^|]*\|\s*)?[:+])")


class UnsoundError(UserError):
    """The fault is in the code or the expression, and not in a file or a server."""


class Refinement(NamedTuple):
    attribute: str
    value: "Expression | str"  # a string is a concrete value as it is written: #5, "text", true

    def __str__(self) -> str:
        is_nested = isinstance(self.value, Expression) and not self.value.is_concept
        return f"{self.attribute}=({self.value})" if is_nested else f"{self.attribute}={self.value}"


@dataclass(frozen=True)
class Expression:
    focus: tuple[str, ...]
    ungrouped: tuple[Refinement, ...] = ()
    groups: tuple[tuple[Refinement, ...], ...] = ()
    is_subtype: bool = False  # <<<

    def __str__(self) -> str:
        parts = [*map(str, self.ungrouped), *(f"{{{_listed(x)}}}" for x in self.groups)]
        head = ("<<<" if self.is_subtype else "") + "+".join(self.focus)
        return f"{head}:{','.join(parts)}" if parts else head

    @property
    def is_concept(self) -> bool:
        return len(self.focus) == 1 and not self.refinements and not self.is_subtype

    @property
    def refinements(self) -> list[Refinement]:
        return [*self.ungrouped, *(x for group in self.groups for x in group)]

    def concepts(self) -> Iterator[str]:
        yield from self.focus
        for attribute, value in self.refinements:
            yield attribute
            if isinstance(value, Expression):
                yield from value.concepts()


def looks_like_expression(text: str) -> bool:
    """Whether it begins as one does, so that a fault further on is worth naming."""
    return bool(_BEGINNING.match(text))


def parse(text: str) -> Expression:
    """Raise UserError, with the place, unless it follows the grammar."""
    return _Parser(text).whole()


def expression_in(code: str) -> Expression | None:
    """None for a plain code."""
    if looks_like_expression(code):
        with suppress(UnsoundError):
            return parse(code)
    return None


def canonical(code: str) -> str:
    """An expression in its one spelling, and any other code as it is."""
    return str(expression_in(code) or code)


def concepts_in(code: str) -> list[str]:
    """Those of an expression, each once and the focus first. A plain code is its own only one."""
    expression = expression_in(code)
    return list(dict.fromkeys(expression.concepts())) if expression else [code]


def focus_of(code: str) -> tuple[str, ...]:
    """The concepts that an expression refines. A plain code is its own."""
    expression = expression_in(code)
    return expression.focus if expression else (code,)


def with_concepts(expression: Expression, new: Mapping[str, str]) -> Expression:
    """With some of its concepts replaced, by their ids."""
    ids = re.compile(rf"{_STRING.pattern}|{_NUMBER.pattern}|[0-9]+")
    return parse(ids.sub(lambda found: new.get(found[0], found[0]), str(expression)))


def _listed(refinements: Iterable[Refinement]) -> str:
    return ",".join(map(str, refinements))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def whole(self) -> Expression:
        is_subtype = not self._takes("===") and self._takes("<<<")
        found = self._expression(0)
        if self._rest():
            self._expect("to end")
        return Expression(found.focus, found.ungrouped, found.groups, is_subtype)

    def _expression(self, depth: int) -> Expression:
        if depth > _DEEPEST:
            raise UnsoundError(f"An expression is nested at most {_DEEPEST} deep.")
        focus = {self._concept()}
        while self._takes("+"):
            focus.add(self._concept())
        ungrouped: tuple[Refinement, ...] = ()
        groups = set[tuple[Refinement, ...]]()
        if self._takes(":"):
            if not self._rest().startswith("{"):
                ungrouped = self._refinements(depth)
            while self._takes("{") or (groups and self._takes_comma_and_brace()):
                groups.add(self._refinements(depth, in_group=True))
                if not self._takes("}"):
                    self._expect("a comma or }")
        return Expression(tuple(sorted(focus)), ungrouped, tuple(sorted(groups, key=_listed)))

    def _refinements(self, depth: int, in_group: bool = False) -> tuple[Refinement, ...]:
        found = {self._refinement(depth)}
        while self._takes(",") and (in_group or not self._rest().startswith("{")):
            found.add(self._refinement(depth))
        return tuple(sorted(found, key=str))

    def _takes_comma_and_brace(self) -> bool:
        if not self._takes(","):
            return False
        return self._takes("{") or self._expect("another group")

    def _refinement(self, depth: int) -> Refinement:
        attribute = self._concept()
        if not self._takes("="):
            self._expect("= and a value")
        return Refinement(attribute, self._value(depth))

    def _value(self, depth: int) -> Expression | str:
        if self._takes("("):
            nested = self._expression(depth + 1)
            return nested if self._takes(")") else self._expect(")")
        if number := self._matches(_NUMBER):
            sign, whole, fraction = number.groups("")
            return f"#{sign.strip('+')}{whole}{fraction}"
        if boolean := self._matches(_BOOLEAN):
            return boolean[0].lower()
        if string := self._matches(_STRING):
            if " " in string[0] or not string[0].isprintable():
                raise UnsoundError(
                    f"A code can have no blank in it, so {string[0]} can't be a value."
                )
            return string[0]
        return Expression((self._concept(),))

    def _concept(self) -> str:
        found = self._matches(_CONCEPT) or self._expect("a concept's id of 6 to 18 digits")
        if self._rest().startswith("|") and not self._matches(_TERM):
            self._expect("a term between two |")
        return found[0]

    def _rest(self) -> str:
        """Skip blanks, and return the beginning of what follows."""
        blanks = _BLANKS.match(self._text, self._at)
        self._at = blanks.end() if blanks else self._at
        return self._text[self._at : self._at + 20]

    def _takes(self, sign: str) -> bool:
        if is_next := self._rest().startswith(sign):
            self._at += len(sign)
        return is_next

    def _matches(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self._rest()
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _expect(self, wanted: str) -> NoReturn:
        rest = self._rest()
        place = f"at character {self._at + 1}, before “{rest}”" if rest else "at its end"
        raise UnsoundError(f"The expression needs {wanted} {place}.")
