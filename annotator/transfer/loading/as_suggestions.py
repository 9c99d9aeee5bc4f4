"""Storing what a load brings as suggestions. The caller holds the project's lock."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import ml
from annotator.corpus.models import AttributeType, Origin, Project
from annotator.database.rows import insert_rows
from annotator.formats.learnable import learnable
from annotator.formats.records import Annotations, Confidences, Detail
from annotator.learning.models import LoadedSuggestions
from annotator.projects.options import guessed_meaning
from annotator.projects.scheme import offered_attribute_types
from annotator.projects.used_types import ensure_types
from annotator.transfer.loading.loaded_types import DetailNames, label_ids_for
from ml.mentions import plain_detail, tidy

_UNSAID = 0.5  # the confidence of what has none: it is shown as neither sure nor doubtful
_KINDS = ("attribute", "relation", "argument", "field_link", "code")


class Suggested(NamedTuple):
    text: str
    annotations: Annotations


def store_suggestions(project: Project, by_name: Mapping[str, Suggested]) -> None:
    """They take the place of any that were loaded for these documents before."""
    if not by_name:
        return
    label_ids = label_ids_for(project, [x.annotations for x in by_name.values()])
    label_names, names = dict(project.labels.values_list("id", "name")), DetailNames(project)
    own_types = [x for x in offered_attribute_types(project) if x.origin != Origin.USUAL]
    rows, used, ends = [], [], []
    for pk, name in project.documents.filter(name__in=list(by_name)).values_list("id", "name"):
        text, read = by_name[name]
        sure = read.confidences or Confidences({}, {})
        spelled = (
            x._replace(label=label_names[label_ids[x.label]], fragments=tidy(text, x.fragments))
            for x in read.mentions
        )
        mentions = {x.id: x for x in spelled if x.fragments}
        details = []
        for x in (x for x in names.details_of(read) if x.kind in _KINDS and x.value is not None):
            if x.mention in mentions and (not x.other or x.other in mentions):
                confidence, x = sure.details.get(x[:4], _UNSAID), _in_own_words(x, own_types)
                own = [mentions[id_] for id_ in (x.mention, x.other or x.mention)]
                source = ml.Mention(*own[0][1:3])
                said = next(learnable(own, [x]), ml.Detail("code", x.name, source, x.value or ""))
                details.append((plain_detail(said), confidence, x.release))
                used.append(x)
                ends.append((own[0].label, own[1].label if x.other else ""))
        found = {x[1:3]: sure.mentions.get(x.id, _UNSAID) for x in mentions.values()}
        rows.append((pk, json.dumps([(*x, y) for x, y in found.items()]), json.dumps(details)))
    ensure_types(project, used, ends)
    LoadedSuggestions.objects.filter(pk__in=[row[0] for row in rows]).delete()
    insert_rows(LoadedSuggestions, ("document_id", "mentions", "details"), rows)


def _in_own_words(detail: Detail, types: list[AttributeType]) -> Detail:
    """The flag Negated becomes the project's value that means so, such as Assertion: absent."""
    if detail.kind != "attribute" or detail.value or detail.name in (x.name for x in types):
        return detail

    def alike(meaning: str) -> Iterator[Detail]:
        for type_ in types if meaning else ():
            values = (x for x in type_.values if type_.options[x]["meaning"] == meaning)
            yield from (detail._replace(name=type_.name, value=x) for x in values)

    return next(alike(guessed_meaning(detail.name, "")), detail)
