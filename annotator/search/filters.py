"""Filtering a project's documents by their state, mentions, text and metadata."""

import re

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.annotations.authors import IS_PERSONAL
from annotator.annotations.documents import with_work
from annotator.annotations.models import AnnotationSet, Hold, Lease, Mention, SetKind
from annotator.annotations.selectors import flagged_mentions
from annotator.corpus.models import Document, Metadatum, Project, Status
from annotator.projects.metadata import is_withheld
from annotator.search.text_index import may_hold_any
from annotator.search.wording import plainest_piece


def containing(field: str, words: str, *, whole: bool = False) -> Q:
    """In either case. SQLite's LIKE, and PostgreSQL in the C locale, know only ASCII's cases."""
    if words.isascii():
        return Q(**{f"{field}__{'iexact' if whole else 'icontains'}": words})
    cases = (sorted({y for y in (x, x.lower(), x.upper()) if len(y) == 1}) for x in words)
    pattern = "".join(f"[{''.join(x)}]" if len(x) > 1 else re.escape(x[0]) for x in cases)
    return Q(**{f"{field}__iregex": f"^{pattern}$" if whole else pattern})


def filtered(
    project: Project,
    *,
    status: str | None = None,
    state: str | None = None,
    abandoned: bool = False,
    flagged: bool = False,
    discontinuous: bool = False,
    label: int | None = None,
    search: str = "",
    key: str | None = None,
    value: str | None = None,
    assignee: int | None = None,
    annotator: int | None = None,
    reader: str = "",
    guideline_version: int | None = None,
    earlier_guideline: bool = False,
    visible: Q | None = None,
) -> QuerySet[Document]:
    """Of the conditions on mentions, one mention must meet all."""
    is_of_mentions = flagged or discontinuous or label
    documents = with_work(project) if is_of_mentions else project.documents.order_by("id")
    if status:
        documents = documents.filter(Q(status=status))
    if state:
        documents = documents.filter(state=state)
    if abandoned:
        present = project.memberships.filter(user__is_active=True).values("user")
        begun = AnnotationSet.objects.filter(IS_PERSONAL, document=OuterRef("pk"))
        handed_on = Exists(
            AnnotationSet.objects.filter(document=OuterRef("document"), copied_from=OuterRef("pk"))
        )
        left = begun.filter(~handed_on, status=Status.OPEN).exclude(annotator__in=present)
        documents = documents.filter(Exists(left))
    if is_of_mentions:
        mentions = flagged_mentions() if flagged else Mention.objects.all()
        mentions = mentions.filter(visible or Q())
        mentions = mentions.filter(has_gap=True) if discontinuous else mentions
        mentions = mentions.filter(label=label) if label else mentions
        documents = documents.filter(Exists(mentions.filter(annotation_set=OuterRef("set_id"))))
    if search:
        in_text = may_hold_any([plainest_piece(search)]) & containing("text", search)
        documents = documents.filter(containing("name", search) | in_text)
    if key and is_withheld(project, key, value or ""):
        documents = documents.none()
    elif key:
        cells = Metadatum.objects.filter(document=OuterRef("pk"), key=key)
        cells = cells.filter(containing("value", value, whole=True)) if value else cells
        documents = documents.filter(Exists(cells))
    if annotator:
        work = AnnotationSet.objects.filter(document=OuterRef("pk"), annotator=annotator)
        documents = documents.filter(Exists(work.filter(kind=SetKind.OWN)))
    if reader:
        documents = documents.filter(
            Exists(AnnotationSet.objects.filter(document=OuterRef("pk"), reader=reader))
        )
    if assignee is not None:
        assigned = Lease.objects.filter(document=OuterRef("pk"), hold=Hold.ASSIGNED)
        whose = Exists(assigned.filter(user=assignee)) if assignee else ~Exists(assigned)
        documents = documents.filter(whose)
    if guideline_version is not None:
        documents = documents.filter(_accepted_under(Q(guideline_version=guideline_version)))
    if earlier_guideline:
        earlier = Q(guideline_version__lt=project.guideline_version)
        documents = documents.filter(_accepted_under(earlier))
    return documents


def _accepted_under(versions: Q) -> Exists:
    reference = AnnotationSet.objects.filter(document=OuterRef("pk"), is_reference=True)
    return Exists(reference.filter(versions, status=Status.ACCEPTED))
