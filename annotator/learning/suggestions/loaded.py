"""Reading the suggestions that were loaded from another system, under today's names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

import ml
from annotator.corpus.models import Project, by_any_name
from annotator.errors import UserError
from annotator.formats.learnable import Proposal
from annotator.learning.models import LoadedSuggestions
from annotator.terminology.models import Terminology
from ml.details.scheme import Scheme, answer_of
from ml.mentions import as_details, as_fragments, place


def loaded_mentions(project: Project, ids: Collection[int]) -> dict[int, list[ml.Suggestion]]:
    """For the documents that have any."""
    rows = dict(LoadedSuggestions.objects.filter(pk__in=ids).values_list("pk", "mentions"))
    labels = by_any_name(list(project.labels.all())) if rows else {}
    return {
        pk: [
            ml.Suggestion(ml.Mention(labels[label].name, as_fragments(pairs)), confidence)
            for label, pairs, confidence in mentions
            if label in labels
        ]
        for pk, mentions in rows.items()
    }


def before(first: Sequence[ml.Suggestion], rest: Iterable[ml.Suggestion]) -> list[ml.Suggestion]:
    """The first ones, and those of the rest that share no character with them."""
    taken = frozenset[int]().union(*(x.mention.characters for x in first))
    free = (x for x in rest if taken.isdisjoint(x.mention.characters))
    return sorted([*first, *free], key=lambda x: place(x.mention))


def loaded_details(stored: Sequence[Any], scheme: Scheme) -> list[Proposal]:
    """Those that the scheme allows. A loaded terminology must have the code, so a server's go."""
    found, codes = [], defaultdict(list)
    for plain, confidence, release in stored:
        [x] = as_details([plain], scheme.renamed_labels)
        if x.kind == "code":
            codes[x.name.partition(":")[0]].append(Proposal(x, confidence, release))
            continue
        _, name, value = scheme.today(answer_of(x))
        x = ml.Detail(
            x.kind, name, x.mention, value if x.kind == "attribute" else x.value, x.target
        )
        found += [Proposal(x, confidence)] if scheme.allows(x) else []
    for name, some in codes.items():
        terminology = Terminology.objects.filter(name__iexact=name).first()
        found += _active(terminology, some) if terminology else some
    return found


def _active(terminology: Terminology, codes: list[Proposal]) -> list[Proposal]:
    own = [(x.detail.name.partition(":")[2], x) for x in codes]
    with suppress(UserError):  # its file is gone
        active = terminology.files.active(x for x, _ in own) if terminology.files else {}
        return [
            Proposal(
                ml.Detail(
                    "code", f"{terminology.name}:{code}", x.detail.mention, active[code].term
                ),
                x.confidence,
                terminology.release,
            )
            for code, x in own
            if code in active
        ]
    return []
