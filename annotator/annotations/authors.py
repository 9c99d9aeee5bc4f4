"""Whose work a set is: an account's, or that of a reader whom a loaded file names.

A loaded reader who has the name of an account is shown as "ann (loaded)", since they may be two
people, and each may have a reading of the same document.
"""

from typing import NamedTuple

from django.db.models import Case, CharField, Count, Exists, F, OuterRef, Q, Value, When
from django.db.models.functions import Concat

from annotator.accounts.models import User
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.corpus.models import Project, Status

IS_PERSONAL = Q(kind=SetKind.OWN) | ~Q(reader="")  # the condition on sets that are one person's
_LOADED = " (loaded)"


class LoadedReader(NamedTuple):
    name: str  # as their file has it
    title: str  # as it is shown
    accepted: int  # documents
    unfinished: int

    def __str__(self) -> str:
        return self.title


def author_of(work: AnnotationSet) -> str:
    """Return the name that is shown for a set's person, or "" if it is nobody's."""
    if work.reader and User.objects.filter(username=work.reader).exists():
        return work.reader + _LOADED
    return work.reader or str(work.annotator or "")


def author(path: str = "") -> Case:
    """As `author_of`, for a query over rows whose set is at `path`. It is null for nobody's."""
    reader = f"{path}reader"
    has_namesake = Exists(User.objects.filter(username=OuterRef(reader)))
    return Case(
        When(Q(**{reader: ""}), then=F(f"{path}annotator__username")),
        When(has_namesake, then=Concat(reader, Value(_LOADED))),
        default=F(reader),
        output_field=CharField(),
    )


def loaded_readers(project: Project) -> list[LoadedReader]:
    sets = AnnotationSet.objects.filter(document__project=project).exclude(reader="")
    counted = sets.values_list("reader").annotate(
        accepted=Count("id", filter=Q(status=Status.ACCEPTED)),
        unfinished=Count("id", filter=Q(status=Status.OPEN)),
    )
    accounts = set(User.objects.values_list("username", flat=True))
    return [
        LoadedReader(name, name + _LOADED if name in accounts else name, accepted, unfinished)
        for name, accepted, unfinished in sorted(counted)
    ]
