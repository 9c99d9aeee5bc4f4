"""The part of SNOMED CT's concept model that expressions are held to.

A release that lacks the concepts named here, as a subset may, is judged by its semantic tags.
"""

from typing import NamedTuple

ATTRIBUTES = "410662002"  # Concept model attribute
ATTRIBUTE_TAG = "attribute"
FINDING_SITE, PROCEDURE_SITE, LATERALITY = "363698007", "363704007", "272741003"
SITES = (FINDING_SITE, PROCEDURE_SITE, "405813007", "405814001")  # also direct and indirect


class Range(NamedTuple):
    """What an attribute's value may be."""

    words: str
    roots: tuple[str, ...]
    tags: tuple[str, ...]
    is_short: bool = False  # the children of its root are few, and the usual values


_QUALIFIER = ("qualifier value",)
_BODY = Range(
    "a body structure",
    ("442083009",),
    ("body structure", "cell", "cell structure", "morphologic abnormality"),
)
_OCCASION = Range(
    "a finding, a procedure or an event",
    ("404684003", "71388002", "272379006"),
    ("finding", "disorder", "procedure", "regime/therapy", "event"),
)
_AGENT = Range(
    "a substance, a product, an organism, an object or a force",
    ("105590001", "373873005", "410607006", "260787004", "78621006"),
    ("substance", "product", "organism", "physical object", "physical force"),
)

# In the order in which the picker offers them.
USUAL = {
    FINDING_SITE: _BODY,
    LATERALITY: Range("a side", ("182353008",), _QUALIFIER, is_short=True),
    "246112005": Range("a severity", ("272141005",), _QUALIFIER, is_short=True),
    "263502005": Range("a course", ("288524001",), _QUALIFIER, is_short=True),
    "116676008": Range("a morphology", ("49755003",), ("morphologic abnormality",)),
    "246075003": _AGENT,
    "42752001": _OCCASION,  # Due to
    PROCEDURE_SITE: _BODY,
}
RANGES = {
    **dict.fromkeys(SITES, _BODY),
    **USUAL,
    "255234002": _OCCASION,  # After
    "246454002": Range("a period of life", ("282032007",), _QUALIFIER),
    "260686004": Range("an action", ("129264002",), _QUALIFIER),
}
