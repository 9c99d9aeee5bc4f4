"""Building an expression, checking it against a release, and giving it a term."""

from dataclasses import replace
from functools import cache
from textwrap import shorten
from typing import NamedTuple

from annotator.formats.limits import NOTE_CHARACTERS
from annotator.terminology import concept_model as model
from annotator.terminology.concepts import Concept
from annotator.terminology.expressions import (
    Expression,
    Refinement,
    UnsoundError,
    looks_like_expression,
    parse,
)
from annotator.terminology.hierarchy import Hierarchy
from annotator.terminology.models import Terminology

EXPRESSION_TAG = "expression"


class Choices(NamedTuple):
    branch: str  # that all of them are in, if they are in one
    usual: list[Concept]


def refined(expression: Expression, attribute: str, value: Expression) -> Expression:
    """Add a refinement. A side goes to the sites that have none, whichever is chosen first."""
    new = Refinement(attribute, value)
    ungrouped, groups = expression.ungrouped, expression.groups
    if attribute == model.LATERALITY and any(map(_is_sideless_site, expression.refinements)):
        ungrouped, *sided = (tuple(_sided(x, [new]) for x in xs) for xs in (ungrouped, *groups))
        groups = tuple(sided)
    elif _is_sideless_site(new):
        sides = [x for x in ungrouped if x.attribute == model.LATERALITY]
        ungrouped = (*(x for x in ungrouped if x not in sides), _sided(new, sides))
    elif attribute == model.LATERALITY and any(x[0] in model.SITES for x in expression.refinements):
        raise UnsoundError("Its site has a side already.")
    else:
        ungrouped = (*ungrouped, new)
    return parse(str(replace(expression, ungrouped=ungrouped, groups=groups)))


def _is_sideless_site(refinement: Refinement) -> bool:
    attribute, site = refinement
    if attribute not in model.SITES or not isinstance(site, Expression):
        return False
    return all(x.attribute != model.LATERALITY for x in site.refinements)


def _sided(refinement: Refinement, sides: list[Refinement]) -> Refinement:
    site = refinement.value
    if not (isinstance(site, Expression) and _is_sideless_site(refinement)):
        return refinement
    return refinement._replace(value=replace(site, ungrouped=(*site.ungrouped, *sides)))


class Composer:
    """For one request, in which it asks for each concept once."""

    def __init__(self, terminology: Terminology) -> None:
        self._terminology, self._hierarchy = terminology, Hierarchy(terminology)
        self._describe = cache(terminology.source.describe)

    def usable(self, code: str, branch: str = "") -> Concept:
        """The active concept, or the sound expression, that a code within the branch stands for."""
        return self.checked(self._parsed(code), branch)

    def check_known(self, code: str) -> None:
        """A concept may have been retired since it was chosen, and so may an expression's."""
        expression = self._parsed(code)
        for part in expression.concepts():
            with self._hierarchy.patience():  # an edit is waiting
                concept = self._describe(part)
            if concept is None:
                name, release = self._terminology.name, self._terminology.release
                raise UnsoundError(f"{name} ({release}) has no code “{part}”.")
        if not expression.is_concept and all(map(self._has, expression.concepts())):
            self._check(expression)

    def checked(self, expression: Expression, branch: str = "") -> Concept:
        """Return it as a concept that can be coded to, or raise UserError with the reason."""
        self._check(expression)
        for code in expression.focus:
            if self._hierarchy.is_outside(code, branch):
                raise UnsoundError(
                    f"{self._named(code)} is outside the branch {self._named(branch)}."
                )
        if expression.is_concept:
            return self._active(expression.focus[0])
        term = ("A kind of " if expression.is_subtype else "") + self._term(expression)
        return Concept(
            str(expression), shorten(term, NOTE_CHARACTERS, placeholder=" …"), EXPRESSION_TAG
        )

    def attributes(self) -> Choices:
        usual = [self._active(code) for code in model.USUAL if self._has(code)]
        return Choices(model.ATTRIBUTES if self._has(model.ATTRIBUTES) else "", usual)

    def values_of(self, attribute: str) -> Choices:
        self._check_attribute(attribute)
        allowed = model.RANGES.get(attribute)
        root = self._describe(allowed.roots[0]) if allowed and len(allowed.roots) == 1 else None
        if not (allowed and root and root.active):
            return Choices("", [])
        return Choices(root.code, [x for x in root.children if x.active and allowed.is_short])

    def _parsed(self, code: str) -> Expression:
        """A table's own codes may look like anything."""
        is_own = not self._terminology.url and self._describe(code)
        return parse(code) if looks_like_expression(code) and not is_own else Expression((code,))

    def _check(self, expression: Expression) -> None:
        for code in expression.focus:
            self._active(code)
        for group in (expression.ungrouped, *expression.groups):
            if sum(x.attribute == model.LATERALITY for x in group) > 1:
                raise UnsoundError(f"{self._named(expression.focus[0])} can have only one side.")
        for attribute, value in expression.refinements:
            self._check_attribute(attribute)
            if isinstance(value, Expression):
                self._check(value)
            self._check_value(attribute, value)

    def _check_attribute(self, code: str) -> None:
        self._active(code)
        is_one = self._is_among(code, (model.ATTRIBUTES,), (model.ATTRIBUTE_TAG,))
        if not is_one or code == model.ATTRIBUTES:
            raise UnsoundError(f"{self._named(code)} is not an attribute.")

    def _check_value(self, attribute: str, value: Expression | str) -> None:
        allowed, named = model.RANGES.get(attribute), self._named(attribute)
        if isinstance(value, str):
            if allowed:
                raise UnsoundError(f"{named} takes {allowed.words}, not {value}.")
            return
        for code in value.focus:
            if allowed and not self._is_among(code, allowed.roots, allowed.tags):
                raise UnsoundError(f"{named} takes {allowed.words}, not {self._named(code)}.")
            if self._active(code).tag == model.ATTRIBUTE_TAG:
                raise UnsoundError(f"{self._named(code)} is an attribute, so it can't be a value.")

    def _is_among(self, code: str, roots: tuple[str, ...], tags: tuple[str, ...]) -> bool:
        if any(map(self._has, roots)):
            return self._hierarchy.is_within(code, roots)
        return self._active(code).tag in ("", *tags)

    def _term(self, expression: Expression) -> str:
        def said(refinement: Refinement) -> str:
            attribute, value = self._active(refinement.attribute).term, refinement.value
            words = self._term(value) if isinstance(value, Expression) else value.lstrip("#")
            return f"{attribute}: {words}"

        head = " + ".join(self._active(code).term for code in expression.focus)
        groups = [", ".join(map(said, x)) for x in (expression.ungrouped, *expression.groups) if x]
        return f"{head} ({'; '.join(groups)})" if groups else head

    def _has(self, code: str) -> bool:
        return bool((concept := self._describe(code)) and concept.active)

    def _active(self, code: str) -> Concept:
        name, release = self._terminology.name, self._terminology.release
        if (concept := self._describe(code)) is None:
            raise UnsoundError(f"{name} has no active concept {code}. Release {release} lacks it.")
        if not concept.active or concept.heading:
            raise UnsoundError(f"{name} has no active concept {self._named(code)}.")
        return concept

    def _named(self, code: str) -> str:
        concept = self._describe(code)
        return f"“{concept.term}” ({code})" if concept else code
