"""What an annotation set says, as a value, and the operations that lead from one to another."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from annotator.annotations.detail_rows import details_by_set, details_in
from annotator.annotations.models import AnnotationSet
from annotator.annotations.selectors import mentions_by_set, mentions_in
from annotator.formats.records import Detail, FileMention, holding


class Content(NamedTuple):
    mentions: Sequence[FileMention]
    details: Sequence[Detail]  # the detached ones too

    @property
    def attached_details(self) -> list[Detail]:
        return list(holding(self.details, {mention.id for mention in self.mentions}).values())


NOTHING = Content((), ())


def content_of(work: AnnotationSet) -> Content:
    return Content(mentions_in(work), details_in(work))


def contents_of(sets: Sequence[AnnotationSet]) -> list[Content]:
    """Load the annotations of these saved sets, in three queries at most."""
    mentions = mentions_by_set(x.pk for x in sets)
    with_details = [x.pk for x in sets if x.detail_count]
    details = details_by_set(with_details) if with_details else {}
    return [Content(mentions[x.pk], details.get(x.pk, [])) for x in sets]


def ids_spoken_of(details: Iterable[Detail]) -> set[str]:
    """The ids of the mentions that these details are about, or point at."""
    return {id_ for detail in details for id_ in (detail.mention, detail.other)}


def operations_between(now: Content, wanted: Content) -> list[dict[str, Any]]:
    """Mentions are the same by their ids. Those that are removed keep their details, detached."""
    had, kept = ({mention.id: mention for mention in x.mentions} for x in (now, wanted))
    said, meant = ({x.key: x for x in y.details if x.value is not None} for y in (now, wanted))
    details = [x._replace(value=None) for key, x in said.items() if key not in meant]
    details += [x for key, x in meant.items() if said.get(key) != x]
    return [
        *(
            {"kind": "change" if id_ in had else "add", **mention._asdict()}
            for id_, mention in kept.items()
            if had.get(id_) != mention
        ),
        *(setting(x) for x in details if all(id_ in kept for id_ in (x.mention, x.other) if id_)),
        *({"kind": "remove", "id": id_} for id_ in had if id_ not in kept),
    ]


def setting(detail: Detail) -> dict[str, Any]:
    """The operation that sets a detail, or removes it if its value is None."""
    return {"kind": "set_detail", "detail": detail._asdict()}
