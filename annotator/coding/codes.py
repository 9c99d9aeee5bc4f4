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


class Code(NamedTuple):
    """As a mention has it."""

    name: str  # TERMINOLOGY:CODE
    term: str
    release: str

    @property
    def code(self) -> str:
        return self.name.partition(":")[2]


class Decisions(NamedTuple):
    by_phrase: dict[str, Counter[str]]  # of equally frequent codes, the newest comes first
    terms: dict[str, str]  # by code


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
    return _counted(rows.values_list("mention__phrase", "code", "term")[:most])


def decisions_on(
    project: Project, terminology: Terminology, phrases: Collection[str], *, without: Q = _NONE
) -> Decisions:
    """Count each phrase's newest codings, however old they are."""
    rows = code_rows(project, terminology).filter(mention__phrase__in=list(phrases))
    aged = rows.exclude(without).annotate(
        age=Window(RowNumber(), partition_by="mention__phrase", order_by="-id")
    )
    newest = aged.filter(Q(age__lte=_WITNESSES)).order_by("-id")
    return _counted(newest.values_list("mention__phrase", "code", "term"))


def _counted(rows: Iterable[tuple[str, str, str]]) -> Decisions:
    found = Decisions(defaultdict(Counter), {})
    for phrase, code, term in rows:
        found.by_phrase[phrase][code] += 1
        found.terms[code] = found.terms.get(code) or term
    return Decisions(dict(found.by_phrase), found.terms)
