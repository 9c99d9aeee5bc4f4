"""The codes in use that a release has retired, and what may replace them."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice, product
from typing import Any

from django.db.models import Q

from annotator.coding.branches import branches_of
from annotator.coding.codes import Code, code_rows
from annotator.coding.review import Place, places
from annotator.corpus.models import Project
from annotator.editing.stored_names import StoredNames
from annotator.errors import UserError
from annotator.terminology.composing import Composer
from annotator.terminology.concepts import Concept
from annotator.terminology.expressions import concepts_in, expression_in, with_concepts
from annotator.terminology.hierarchy import Hierarchy
from annotator.terminology.models import Terminology
from annotator.terminology.releases import Release
from ml.mentions import NO_CONCEPT

_MOST_HEIRS = 10  # of an expression, each of whose retired concepts may have several


def retired(project: Project, terminology: Terminology, visible: Q) -> list[dict[str, Any]]:
    """Those that today's release has made inactive, or lacks, the most used first.

    An expression is retired if one of its concepts is.
    """
    if (release := terminology.files) is None:
        return []
    uses: dict[str, list[tuple[Place, Code]]] = defaultdict(list)
    for place in places(project, terminology, visible):
        for code in place.codes:
            uses[code.code].append((place, code))
    active = {NO_CONCEPT, *release.active({x for y in uses for x in (y, *concepts_in(y))})}
    names, hierarchy, shown = StoredNames(), Hierarchy(terminology), []
    branches = branches_of(project, terminology)
    for name, own in sorted(uses.items(), key=lambda x: -len(x[1])):
        if name in active or not (gone := [x for x in concepts_in(name) if x not in active]):
            continue
        whole = names.whole_code(terminology, name)
        heirs = [*release.active([whole]).values()] or _heirs_of(terminology, release, whole, gone)
        labels = _labels_with(project, terminology, name) if heirs and branches else []
        replacements = []
        for heir in heirs:
            outside = [x for x in labels if hierarchy.is_outside(heir.code, branches.get(x, ""))]
            fits = not labels or outside != labels
            replacements.append(vars(heir) | {"outside_of": outside, "can_apply": fits})
        place, code = own[0]
        shown.append(
            {"code": code, "mentions": len(own), "example": place, "replacements": replacements}
            | {"retired_parts": [_as_known(release, x) for x in gone if x != name]}
        )
    return shown


def _labels_with(project: Project, terminology: Terminology, code: str) -> list[str]:
    rows = code_rows(project, terminology).filter(code=code)
    return sorted(set(rows.values_list("mention__label__name", flat=True)))


def _as_known(release: Release, code: str) -> Concept:
    return release.describe(code) or Concept(code, code, active=False)


def _heirs_of(
    terminology: Terminology, release: Release, code: str, gone: list[str]
) -> list[Concept]:
    if (expression := expression_in(code)) is None:
        return _heirs(release, code)
    found, composer = [], Composer(terminology)
    for heirs in islice(product(*(_heirs(release, x) for x in gone)), _MOST_HEIRS):
        new = with_concepts(expression, dict(zip(gone, (x.code for x in heirs), strict=True)))
        with suppress(UserError):  # a replacement may not suit its attribute
            found.append(composer.checked(new))
    return found


def _heirs(release: Release, code: str) -> list[Concept]:
    """A replacement may have been retired in its turn."""
    found: dict[str, Concept] = {}
    asking = [code]
    while asking:
        concept = release.describe(asking.pop())
        for heir in concept.replacements if concept else ():
            if heir.code not in found and not found.setdefault(heir.code, heir).active:
                asking.append(heir.code)
    return [heir for heir in found.values() if heir.active]
