"""Finding annotations by their words, label, attributes, codes and links."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.annotations import models
from annotator.annotations.context import mention_in_context
from annotator.annotations.models import AnnotationSet, Mention
from annotator.corpus.models import Document
from annotator.database.columns import number_columns
from annotator.database.rows import listed
from annotator.errors import UserError
from annotator.search.wording import Wording
from annotator.terminology.ancestry import within
from annotator.terminology.models import Terminology

_SECONDS = 10  # for matching all of a project's phrases


@dataclass(frozen=True, kw_only=True)
class MentionFilter:
    """A mention must meet all that are given. Types and labels are given by id."""

    wording: Wording | None = None
    label: int | None = None
    attribute: int | None = None
    attribute_value: str | None = None  # without it, any
    lacks_attribute: bool = False
    terminology: str = ""
    code: str = ""  # without it, any of the terminology's
    lacks_code: bool = False
    is_linked: bool | None = None  # at either end
    relation: int | None = None  # without this or a role, any link counts
    role: str = ""


def find_mentions(
    documents: QuerySet[Document], visible: Q, wanted: MentionFilter
) -> QuerySet[Mention]:
    """Those of the documents' references, in the order of loading."""
    references = AnnotationSet.objects.filter(
        document__in=documents.order_by().values("id"), is_reference=True
    )
    found = Mention.objects.filter(visible, annotation_set__in=references)
    if wanted.label:
        found = found.filter(label=wanted.label)
    if wanted.attribute:
        given = models.Attribute.objects.filter(mention=OuterRef("pk"), type=wanted.attribute)
        if wanted.attribute_value is not None:
            given = given.filter(value=wanted.attribute_value)
        found = found.filter(~Exists(given) if wanted.lacks_attribute else Exists(given))
    if wanted.terminology or wanted.lacks_code:
        is_coded = _is_coded(references, wanted.terminology, wanted.code)
        found = found.filter(~is_coded if wanted.lacks_code else is_coded)
    if wanted.is_linked is not None:
        is_linked = _is_linked(wanted.relation, wanted.role)
        found = found.filter(is_linked if wanted.is_linked else ~is_linked)
    if wanted.wording:
        found = found.filter(phrase__in=listed(_matching(found, wanted.wording)))
    return found.order_by("annotation_set__document", "id")


def _matching(mentions: QuerySet[Mention], wording: Wording) -> list[str]:
    found, ends_at = [], time.monotonic() + _SECONDS
    for phrase in list(mentions.values_list("phrase", flat=True).distinct()):
        if any(wording.places(phrase)):
            found.append(phrase)
        if time.monotonic() > ends_at:
            raise UserError("This search takes too long. Narrow it, for instance by a label.")
    return found


def _is_coded(references: QuerySet[AnnotationSet], name: str, top: str) -> Exists:
    codings = models.Coding.objects.filter(Q(terminology__iexact=name) if name else Q())
    if top:
        codes = [top]
        if terminology := Terminology.objects.filter(name__iexact=name).first():
            used = codings.filter(annotation_set__in=references).values_list("code", flat=True)
            codes = within(terminology, list(used.distinct()), top)
        codings = codings.filter(code__in=listed(codes))
    return Exists(codings.filter(mention=OuterRef("pk")))


def _is_linked(relation: int | None, role: str) -> Q:
    of_type = Q(type=relation) if relation else Q()
    both: list[QuerySet[Any]] = []
    one: list[QuerySet[Any]] = []
    if not role:
        both += [models.Relation.objects.filter(of_type)]
        one += [x.objects.filter(of_type) for x in (models.FieldLink, models.Equivalence)]
    if not relation:
        both += [models.EventArgument.objects.filter(models.in_role(role) if role else Q())]
    ends = [x.filter(mention=OuterRef("pk")) for x in (*both, *one)]
    ends += [x.filter(other=OuterRef("pk")) for x in both]
    return Q(*map(Exists, ends), _connector=Q.OR)


def page_of_mentions(found: QuerySet[Mention], page: slice) -> dict[str, Any]:
    """In the order of loading, with how many mentions and documents there are in all."""
    ids, documents = number_columns(found, "id", "annotation_set__document")
    shown = _shown(ids[np.lexsort((ids, documents))][page].tolist())
    return {"count": len(ids), "documents": len(np.unique(documents)), "results": shown}


def _shown(mentions: Sequence[int]) -> list[dict[str, Any]]:
    """The mentions with these ids, each in its context, with its attributes and codes in words."""
    said = defaultdict(list)
    attributes = models.Attribute.objects.filter(mention__in=mentions).order_by("id")
    for pk, name, value in attributes.values_list("mention", "type__name", "value"):
        said[pk].append(f"{name}: {value}" if value else name)
    codings = models.Coding.objects.filter(mention__in=mentions).order_by("id")
    for pk, code, term in codings.values_list("mention", "code", "term"):
        said[pk].append(term or code)
    rows = Mention.objects.filter(pk__in=mentions).values_list(
        "id", "annotation_set__document", "brat_id", "label__name", "fragments"
    )
    by_id: dict[int, list[Any]] = {pk: rest for pk, *rest in rows}
    documents = Document.objects.only("name", "text", "status").in_bulk(
        {x[0] for x in by_id.values()}
    )
    return [
        {"document": pk, "name": document.name, "status": document.status}
        | {"mention": brat_id, "label": label, "details": said[id_]}
        | mention_in_context(document.text, fragments)
        for id_ in mentions
        if id_ in by_id
        for pk, brat_id, label, fragments in [by_id[id_]]
        if (document := documents.get(pk))
    ]
