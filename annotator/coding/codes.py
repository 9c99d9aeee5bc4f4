"""Reading the codes that people have given."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import F, FilteredRelation, OuterRef, Q, QuerySet, Subquery, Window
from django.db.models.functions import RowNumber

from annotator.annotations.models import DetailEdit, DetailKind, Mention
from annotator.corpus.models import Project, Status
from annotator.terminology.models import Terminology
from annotator.terminology.words import one_line

_WITNESSES = 50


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


def code_rows(project: Project, terminology: Terminology) -> QuerySet[DetailEdit]:
    """In reference work that is not skipped. Some may be of mentions that have been removed."""
    return DetailEdit.objects.filter(
        annotation_set__document__project=project,
        annotation_set__is_reference=True,
        kind=DetailKind.CODE,
        name__istartswith=f"{terminology.name}:",
        value__isnull=False,
    ).exclude(annotation_set__status=Status.SKIPPED)


def decisions_in(project: Project, terminology: Terminology, most: int) -> Decisions:
    """Of the newest codes."""
    its = Mention.objects.filter(
        annotation_set=OuterRef("annotation_set"), brat_id=OuterRef("mention")
    )
    rows = code_rows(project, terminology).order_by("-id")
    newest = list(rows.values_list("id", flat=True)[:most])
    phrased = rows.filter(pk__gte=min(newest, default=0)).annotate(
        phrase=Subquery(its.values("phrase"))
    )
    return _counted(phrased.values_list("phrase", "name", "value"))


def decisions_on(project: Project, terminology: Terminology, phrases: Collection[str]) -> Decisions:
    """Of each phrase's newest codes, however old they are."""
    rows = code_rows(project, terminology).annotate(
        own=FilteredRelation(
            "annotation_set__mentions", condition=Q(annotation_set__mentions__brat_id=F("mention"))
        ),
        age=Window(RowNumber(), partition_by="own__phrase", order_by="-id"),
    )
    newest = rows.filter(own__phrase__in=list(phrases)).filter(Q(age__lte=_WITNESSES))
    return _counted(newest.order_by("-id").values_list("own__phrase", "name", "value"))


def _counted(rows: Iterable[tuple[str | None, str, str | None]]) -> Decisions:
    found = Decisions(defaultdict(Counter), {})
    for phrase, name, term in rows:
        if phrase is not None:
            code = name.partition(":")[2]
            found.by_phrase[phrase][code] += 1
            found.terms[code] = found.terms.get(code) or term or ""
    return Decisions(dict(found.by_phrase), found.terms)
