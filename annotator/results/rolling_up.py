"""The groups that codes are counted in.

In MedDRA a term has one group at each level, on the way to its primary SOC. Elsewhere the groups of
level 2 are the concepts whose shortest way from the top has two steps, and a code is counted in
each of them that it lies below. With the levels

    top ─┬─ Skin ──── Skin infection ── Impetigo
         └─ Infection ───┘

Impetigo counts at level 1 under both Skin and Infection. Skin itself stays Skin at level 2.
"""

from collections.abc import Callable, Collection, Sequence

from annotator.errors import UserError
from annotator.results import headings
from annotator.results.headings import Heading
from annotator.results.question import Axis
from annotator.terminology.ancestry import MEDDRA_LEVELS, Ancestry
from annotator.terminology.expressions import focus_of
from annotator.terminology.models import Terminology
from ml.mentions import NO_CONCEPT

MEDDRA = "MedDRA"  # the kind of terminology
StoredTerms = Callable[[Collection[str]], dict[str, str]]


def groups_of(axis: Axis, codes: Sequence[str], stored: StoredTerms) -> list[list[Heading]]:
    terminology = Terminology.objects.filter(name__iexact=axis.name).first()
    if not axis.level:
        nodes = Ancestry(terminology, codes).nodes if terminology and terminology.files else {}
        unknown = [x for x in codes if x not in nodes and x != NO_CONCEPT]
        terms = (stored(unknown) if unknown else {}) | {x: y.term for x, y in nodes.items()}
        groups = [[_heading(x, terms.get(x, x))] for x in codes]
    elif terminology is None:
        raise UserError(f"{axis.name} is not loaded, so its codes can only be counted as they are.")
    else:
        ancestry = Ancestry(terminology, {*codes, axis.top} - {NO_CONCEPT, ""})
        above = (_by_meddra if terminology.kind == MEDDRA else _by_steps)(ancestry, axis)
        groups = [[_heading(y, ancestry.nodes[y].term) for y in sorted(above(x))] for x in codes]
    return [
        [headings.NO_CONCEPT] if code == NO_CONCEPT else own or [headings.UNPLACED]
        for code, own in zip(codes, groups, strict=True)
    ]


def _heading(code: str, term: str) -> Heading:
    return Heading(f":{code}", term, code)


def _by_meddra(ancestry: Ancestry, axis: Axis) -> Callable[[str], Collection[str]]:
    if axis.level not in MEDDRA_LEVELS:
        raise UserError(f"The levels of MedDRA are {', '.join(MEDDRA_LEVELS)}.")
    return lambda code: {ancestry.primary_path(code).get(axis.level, "")} - {""}


def _by_steps(ancestry: Ancestry, axis: Axis) -> Callable[[str], Collection[str]]:
    if not axis.level.isdecimal():
        raise UserError(f"A level of {axis.name} is a number of steps below the top, such as 1.")
    if axis.top and axis.top not in ancestry.nodes:
        raise UserError(f"{axis.name} has no concept {axis.top}.")
    roots = [x for x, node in ancestry.nodes.items() if node.is_active and not node.parents]
    steps, level = ancestry.steps_below([axis.top] if axis.top else roots), int(axis.level)

    def above(code: str) -> Collection[str]:
        higher = {x for x in focus_of(code) if steps.get(x, level) < level}
        deep = (x for x in focus_of(code) if x not in higher)
        return higher | {y for x in deep for y in ancestry.lineage(x) if steps.get(y) == level}

    return above


def rule_of(axis: Axis) -> str:
    """How it rolls up, for the table's reader."""
    if axis.kind != "concept" or not axis.level:
        return ""
    if axis.level in MEDDRA_LEVELS:
        return f"Each term of {axis.name} is counted once, on the path to its primary SOC."
    return (
        f"A concept of {axis.name} with several parents is counted under each group that it lies "
        "below, and once in the totals. One that is above the chosen level stands by itself."
    )
