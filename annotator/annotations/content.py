"""What an annotation set says, as a value, and the operations that lead from one to another."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from annotator.annotations.models import AnnotationSet
from annotator.annotations.selectors import details_by_set, mentions_by_set, mentions_in
from annotator.formats.brat.details import details_of
from annotator.formats.brat.lines import parse
from annotator.formats.records import Detail, FileMention


class Content(NamedTuple):
    mentions: Sequence[FileMention]
    details: Sequence[Detail]  # those of the loaded .ann too. Some may be of removed mentions.


NOTHING = Content((), ())


def content_of(work: AnnotationSet) -> Content:
    lines = parse(work.document.ann, work.document.name)
    return Content(mentions_in(work), details_of(lines, details_by_set([work.pk])[work.pk]))


def contents_of(sets: Sequence[AnnotationSet]) -> list[Content]:
    """Of saved sets, in two queries."""
    ids = [x.pk for x in sets]
    mentions, details = mentions_by_set(ids), details_by_set(ids)
    return [
        Content(mentions[x.pk], details_of(parse(x.document.ann, x.document.name), details[x.pk]))
        for x in sets
    ]


def ids_spoken_of(ann: str, details: Iterable[Detail]) -> set[str]:
    """The mentions that a line of the loaded .ann, or a detail, refers to."""
    ids = {id_ for line in parse(ann, "The stored .ann") for _, id_ in line.references}
    return ids | {id_ for detail in details for id_ in (detail.mention, detail.other)}


def operations_between(now: Content, wanted: Content) -> list[dict[str, Any]]:
    """Mentions are the same by their ids."""
    had, kept = ({mention.id: mention for mention in x.mentions} for x in (now, wanted))
    said, meant = ({detail[:4]: detail for detail in x.details} for x in (now, wanted))
    details = [x._replace(value=None) for key, x in said.items() if key not in meant]
    details += [x for key, x in meant.items() if said.get(key) != x]
    return [
        *(
            {"kind": "change" if id_ in had else "add", **mention._asdict()}
            for id_, mention in kept.items()
            if had.get(id_) != mention
        ),
        *(
            {"kind": "set_detail", "detail": x._asdict()}
            for x in details
            if x.mention in kept and (x.other or x.mention) in kept
        ),
        *({"kind": "remove", "id": id_} for id_ in had if id_ not in kept),
    ]
