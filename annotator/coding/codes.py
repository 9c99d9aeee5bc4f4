"""Reading the codes that people have given."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber

from annotator.annotations.models import Coding
from annotator.corpus.models import Project, Status
from annotator.terminology.models import Terminology
from annotator.terminology.words import one_line

_WITNESSES = 50
_NONE = Q()
_COLUMNS = ("mention", "mention__phrase", "code", "term")


class Code(NamedTuple):
    """As a mention has it."""

    name: str  # TERMINOLOGY:CODE
    term: str
    release: str

    @property
    def code(self) -> str:
        return self.name.partition(":")[2]


class Decisions(NamedTuple):
    # The codes that each mention has, together. Of equally frequent ones, the newest come first.
    by_phrase: dict[str, Counter[tuple[str, ...]]]
    terms: dict[str, str]  # by code

    def uses(self, phrase: str) -> Counter[str]:
        """Each code by itself."""
        return Counter(
            x for codes in self.by_phrase.get(phrase, Counter()).elements() for x in codes
        )


def code_of(terminology: Terminology, code: str, term: str) -> Code:
    return Code(f"{terminology.name}:{code}", one_line(term), terminology.release)


def code_rows(project: Project, terminology: Terminology) -> QuerySet[Coding]:
    """The codings of this terminology in reference work that is not skipped."""
    return Coding.objects.filter(
        annotation_set__document__project=project,
        annotation_set__is_reference=True,
        terminology__iexact=terminology.name,
    ).exclude(annotation_set__status=Status.SKIPPED)


def decisions_in(
    project: Project, terminology: Terminology, most: int, *, without: Q = _NONE
) -> Decisions:
    """Count the newest codings, `without` those that meet a condition."""
    rows = code_rows(project, terminology).exclude(without).order_by("-id")
    return _counted(rows.values_list(*_COLUMNS)[:most])


def decisions_on(
    project: Project, terminology: Terminology, phrases: Collection[str], *, without: Q = _NONE
) -> Decisions:
    """Count each phrase's newest codings, however old they are."""
    rows = code_rows(project, terminology).filter(mention__phrase__in=list(phrases))
    aged = rows.exclude(without).annotate(
        age=Window(RowNumber(), partition_by="mention__phrase", order_by="-id")
    )
    newest = aged.filter(Q(age__lte=_WITNESSES)).order_by("-id")
    return _counted(newest.values_list(*_COLUMNS))


def _counted(rows: Iterable[tuple[int, str, str, str]]) -> Decisions:
    codes, found = defaultdict(set), Decisions(defaultdict(Counter), {})
    for mention, phrase, code, term in rows:
        codes[mention, phrase].add(code)
        found.terms[code] = found.terms.get(code) or term
    for (_, phrase), own in codes.items():
        found.by_phrase[phrase][tuple(sorted(own))] += 1
    return Decisions(dict(found.by_phrase), found.terms)
