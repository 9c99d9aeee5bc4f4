"""A project's codes from above, with equal phrases together."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Q

from annotator.annotations.models import Mention
from annotator.coding.codes import Code, code_rows
from annotator.coding.models import Binding
from annotator.corpus.models import Project, Status
from annotator.terminology.models import Terminology
from ml.mentions import Fragments, as_fragments, phrase_of

SHOWINGS = ("uncoded", "inconsistent", "all")


class Place(NamedTuple):
    document: int
    brat_id: str
    fragments: Fragments
    phrase: str
    codes: tuple[Code, ...]


def places(project: Project, terminology: Terminology, condition: Q) -> list[Place]:
    """The mentions of reference work that meet the condition, with their codes."""
    codes = defaultdict(set)
    columns = ("mention", "terminology", "code", "term", "release")
    for pk, system, code, term, release in code_rows(project, terminology).values_list(*columns):
        codes[pk].add(Code(f"{system}:{code}", term, release))
    mentions = Mention.objects.filter(
        condition, annotation_set__document__project=project, annotation_set__is_reference=True
    ).exclude(annotation_set__status=Status.SKIPPED)
    rows = mentions.order_by("annotation_set__document", "id").values_list(
        "id", "annotation_set__document", "brat_id", "fragments", "phrase"
    )
    return [
        Place(document, id_, as_fragments(fragments), phrase, tuple(sorted(codes.get(pk, ()))))
        for pk, document, id_, fragments, phrase in rows
    ]


def phrases(binding: Binding, visible: Q, showing: str, search: str = "") -> list[dict[str, Any]]:
    """The most frequent first: by their uncoded mentions, if those are what is shown."""
    groups = defaultdict(list)
    condition = visible & Q(label=binding.label, phrase__contains=phrase_of(search))
    for place in places(binding.label.project, binding.terminology, condition):
        groups[place.phrase].append(place)
    shown: list[dict[str, Any]] = []
    for phrase, some in groups.items():
        ways = defaultdict(list)
        for place in some:
            ways[tuple(code.code for code in place.codes)].append(place)
        uncoded = ways.pop((), [])
        if {"uncoded": uncoded, "inconsistent": len(ways) > 1, "all": True}[showing]:
            codings = [
                {"codes": own[0].codes, "mentions": len(own), "example": own[0]}
                for own in sorted(ways.values(), key=len, reverse=True)
            ]
            counts = {"mentions": len(some), "uncoded": len(uncoded)}
            example = (uncoded or some)[0]
            shown.append({"phrase": phrase, "codings": codings, "example": example, **counts})
    order = "uncoded" if showing == "uncoded" else "mentions"
    return sorted(shown, key=lambda group: -group[order])
