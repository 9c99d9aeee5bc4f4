"""The orders of a list of documents, other than that of loading."""

import re
from collections.abc import Mapping
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotator.annotations.models import Mention
from annotator.corpus.models import Document, DocumentState, Metadatum, Project
from annotator.projects.metadata import is_withheld

METADATA = "metadata:"  # before a column's heading
ORDER = rf"^-?(name|state|mentions|{METADATA}[\s\S]+)$"  # with a minus, the largest come first
_NUMBER = re.compile(r"(^-?[0-9]{1,30}(?:\.[0-9]{1,30})?$|[0-9]{1,30})")


def ordered_ids(
    project: Project, documents: QuerySet[Document], order: str, visible: Q
) -> list[int]:
    """Equal ones stay in the order of loading, and those without a value come last."""
    ids = list(documents.order_by("id").values_list("id", flat=True))
    keys = _keys(project, documents, order.removeprefix("-"), visible)
    known = [pk for pk in ids if pk in keys]
    known.sort(key=keys.__getitem__, reverse=order.startswith("-"))
    return known + [pk for pk in ids if pk not in keys]


def _keys(
    project: Project, documents: QuerySet[Document], by: str, visible: Q
) -> Mapping[int, Any]:
    if by == "name":
        return {pk: _natural(name) for pk, name in documents.values_list("id", "name")}
    if by == "state":
        return {pk: DocumentState.values.index(x) for pk, x in documents.values_list("id", "state")}
    if by == "mentions":
        own = Q(annotation_set__document__project=project, annotation_set__is_reference=True)
        counts = Mention.objects.filter(visible, own).values_list("annotation_set__document")
        none = dict.fromkeys(documents.values_list("id", flat=True), 0)
        return none | dict(counts.annotate(Count("id")))
    key = by.removeprefix(METADATA)
    cells = Metadatum.objects.filter(document__project=project, key=key)
    shown = (
        x for x in cells.values_list("document", "value") if not is_withheld(project, key, x[1])
    )
    return {pk: _natural(value) for pk, value in shown}


def _natural(text: str) -> list[str | float]:
    """In any case, and with 9 before 10."""
    return [float(x) if at % 2 else x for at, x in enumerate(_NUMBER.split(text.casefold()))]
