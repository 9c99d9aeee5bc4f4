"""Labelling a phrase in many documents, and undoing that. Each document gets an ordinary edit."""

import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.selectors import details_by_set, mentions_in, set_for
from annotator.corpus.models import Document, Label
from annotator.editing.operations import Operation
from annotator.editing.services import apply_edit, locked
from annotator.errors import UserError
from annotator.search.models import Labelled, Labelling
from annotator.search.phrases import PAGE
from ml.mentions import as_fragments, tidy


def label_places(
    *, id_: uuid.UUID, label: Label, user: User, phrase: str, places: Sequence[Mapping[str, int]]
) -> Labelling:
    """Adds to the labelling with this id. A place that has the label already is left alone."""
    owner = {"project": label.project, "user": user, "label": label}
    if Labelling.objects.filter(pk=id_).exclude(**owner).exists():
        raise UserError("Another labelling has this id.")
    spans = defaultdict(list)
    for place in places:
        spans[place["document"]].append((place["start"], place["end"]))
    if label.project.documents.filter(pk__in=spans).count() < len(spans):
        raise UserError("One of these documents is not in the project.")
    labelling, _ = Labelling.objects.get_or_create(pk=id_, **owner, defaults={"phrase": phrase})
    for document_id, some in spans.items():
        _label(labelling, document_id, some)
    return labelling


def undo_some(labelling: Labelling) -> int:
    """Undoes a page of it, and counts the mentions that stay, having been worked on since."""
    ids = labelling.made.order_by("document").values_list("document", flat=True).distinct()
    return sum(_undo(labelling, document_id) for document_id in list(ids[:PAGE]))


@transaction.atomic
def _label(labelling: Labelling, document_id: int, spans: Sequence[tuple[int, int]]) -> None:
    document = locked(labelling.project, document_id)
    text, label, work = document.text, labelling.label.name, set_for(document, labelling.user)
    if not all(0 <= start < end <= len(text) and text[start:end].strip() for start, end in spans):
        raise UserError(f"A place is blank, or not within the text of {document.name}.")
    taken = {tidy(text, m.fragments) for m in mentions_in(work) if m.label == label}
    wanted = (x for x in dict.fromkeys(tidy(text, [span]) for span in spans) if x not in taken)
    new = {f"T{number}": x for number, x in enumerate(wanted, start=work.next_number)}
    adding = [{"kind": "add", "id": id_, "label": label, "fragments": x} for id_, x in new.items()]
    _edit(labelling, document, work.revision, adding)
    Labelled.objects.bulk_create(
        Labelled(labelling=labelling, document=document, brat_id=id_, fragments=fragments)
        for id_, fragments in new.items()
    )


@transaction.atomic
def _undo(labelling: Labelling, document_id: int) -> int:
    document = locked(labelling.project, document_id)
    work, made = set_for(document, labelling.user), labelling.made.filter(document=document)
    now = {mention.id: mention for mention in mentions_in(work)}
    details = (x for x in details_by_set([work.pk])[work.pk] if x.value is not None)
    spoken_of = {id_ for detail in details for id_ in (detail.mention, detail.other)}
    left = {x.brat_id: as_fragments(x.fragments) for x in made if x.brat_id in now}
    removing = [
        {"kind": "remove", "id": id_}
        for id_, fragments in left.items()
        if now[id_] == (id_, labelling.label.name, fragments, "") and id_ not in spoken_of
    ]
    _edit(labelling, document, work.revision, removing)
    made.delete()
    return len(left) - len(removing)


def _edit(
    labelling: Labelling, document: Document, revision: int, operations: Sequence[Operation]
) -> None:
    if operations:
        apply_edit(
            project=labelling.project,
            document_id=document.pk,
            in_bulk=True,
            user=labelling.user,
            edit_id=uuid.uuid4(),
            revision=revision,
            operations=operations,
        )
