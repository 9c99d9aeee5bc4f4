"""What a comparison needs to know of a document and its project, besides the annotations."""

from collections.abc import Mapping, Sequence
from string import digits
from typing import NamedTuple

from annotator.annotations.fields import filled_from
from annotator.corpus.models import Document, EventRole, EventType, Project
from annotator.projects.metadata import metadata_of


class Background(NamedTuple):
    text: str
    filled: Mapping[str, str]  # the fields that its metadata fills
    roles: Mapping[str, Mapping[str, EventRole]]  # of each label that triggers events, by name

    def role(self, label: str, name: str) -> str:
        """Theme2 is a Theme, unless the scheme has a role of that very name."""
        return name if name in self.roles.get(label, ()) else name.rstrip(digits) or name

    def takes_one(self, label: str, role: str) -> bool:
        declared = self.roles.get(label, {}).get(role)
        return declared is not None and not declared["is_repeated"]


def background_of(document: Document) -> Background:
    return backgrounds_of(document.project, [document])[document.pk]


def backgrounds_of(project: Project, documents: Sequence[Document]) -> dict[int, Background]:
    events = EventType.objects.filter(label__project=project).values_list("label__name", "roles")
    roles = {label: {role["name"]: role for role in own} for label, own in events}
    fields = list(project.field_types.exclude(column=""))
    metadata = metadata_of(project, [x.pk for x in documents]) if fields else {}
    return {
        x.pk: Background(x.text, filled_from(metadata.get(x.pk, {}), fields), roles)
        for x in documents
    }
