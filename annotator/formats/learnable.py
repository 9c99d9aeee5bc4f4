"""Between a set's details, which name mentions by id, and the model's, which name them by words."""

from collections.abc import Iterable, Iterator, Mapping
from string import digits
from typing import NamedTuple

import ml
from annotator.formats.records import Detail, FileMention
from ml.mentions import TypeKey


class Proposal(NamedTuple):
    """A suggested attribute, link or code. A code's name and value are as a stored one's."""

    detail: ml.Detail
    confidence: float | None  # a code has none
    release: str = ""


def stored_kind(detail: ml.Detail) -> str:
    return "field_link" if detail.kind == "relation" and not detail.target else detail.kind


def type_of(detail: Detail) -> TypeKey:
    """A link to a field is a relation, and a role has no number."""
    if detail.kind == "argument":
        return detail.kind, detail.name.rstrip(digits) or detail.name
    return "relation" if detail.kind == "field_link" else detail.kind, detail.name


def learnable(mentions: Iterable[FileMention], details: Iterable[Detail]) -> Iterator[ml.Detail]:
    """Attributes and links. An event stands for its trigger."""
    by_id = {x.id: ml.Mention(x.label, x.fragments) for x in mentions}
    for x in details:
        if x.value is None or x.mention not in by_id:
            continue
        if x.kind in ("attribute", "field_link"):
            yield ml.Detail(*type_of(x), by_id[x.mention], x.value)
        elif x.kind in ("relation", "argument") and x.other in by_id:
            yield ml.Detail(*type_of(x), by_id[x.mention], target=by_id[x.other])


def as_stored(
    proposals: Iterable[Proposal], ids: Mapping[ml.Mention, str]
) -> Iterator[tuple[Detail, float | None]]:
    """Each with its confidence. A trigger's arguments make one event."""
    events: dict[str, str] = {}
    for x, confidence, release in proposals:
        mention, other = ids[x.mention], ids[x.target] if x.target else ""
        if x.kind == "argument" and mention not in events:
            events[mention] = f"E{len(events) + 1}"
            yield Detail("event", mention, "", "", "", event=events[mention]), None
        event = events[mention] if x.kind == "argument" else ""
        yield Detail(stored_kind(x), mention, x.name, other, x.value, release, event), confidence
