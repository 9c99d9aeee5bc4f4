"""Labelling a phrase in many documents, as a bulk change."""

import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models.functions import Length

from annotator.accounts.models import User
from annotator.annotations.content import Content
from annotator.annotations.models import BulkChange, BulkKind
from annotator.corpus.models import Document, Label
from annotator.editing.bulk import Wish, change_document, open_change
from annotator.errors import UserError
from annotator.projects.scheme import default_attributes
from ml.mentions import Fragment, tidy


def label_places(
    *, id_: uuid.UUID, label: Label, user: User, phrase: str, places: Sequence[Mapping[str, int]]
) -> BulkChange:
    """Add to the labelling with this id. A place that has the label already is left alone."""
    spans: dict[int, list[Fragment]] = defaultdict(list)
    for place in places:
        spans[place["document"]].append((place["start"], place["end"]))
    documents = label.project.documents.filter(pk__in=spans)
    sizes = dict(documents.values_list("id", Length("text")))
    if len(sizes) < len(spans):
        raise UserError("One of these documents is not in the project.")
    if not all(0 <= start < end <= sizes[pk] for pk in spans for start, end in spans[pk]):
        raise UserError("A place is not within the text of its document.")
    change = open_change(
        id_, project=label.project, user=user, kind=BulkKind.LABELLING, phrase=phrase, label=label
    )

    def plan(document: Document, content: Content) -> list[Wish]:
        assert change.label
        text, name = document.text, change.label.name
        taken = {tidy(text, x.fragments) for x in content.mentions if x.label == name}
        wanted = dict.fromkeys(tidy(text, [span]) for span in spans[document.pk])
        if not all(wanted):
            raise UserError(f"A place in {document.name} is blank.")
        defaults = default_attributes(change.label)
        return [Wish(x, details=defaults) for x in wanted if x not in taken]

    for pk, some in spans.items():
        change_document(change, pk, plan, [Wish((span,)) for span in dict.fromkeys(some)])
    return change
