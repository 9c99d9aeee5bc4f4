"""Suggestions in the shape of annotations, for the writers of files."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import ml
from annotator.formats.learnable import Proposal, as_stored
from annotator.formats.records import Confidences, Detail, FileMention, Outgoing


class SuggestedWork(NamedTuple):
    mentions: list[FileMention]
    details: list[Detail]
    confidences: Confidences


def as_work(
    suggestions: Sequence[ml.Suggestion],
    proposals: Sequence[Proposal],
    annotated: Iterable[ml.Mention] = (),
) -> SuggestedWork:
    """Besides the suggested mentions it has the `annotated`, and those that a proposal needs."""
    ends = (end for x in proposals for end in (x.detail.mention, x.detail.target) if end)
    mentions = dict.fromkeys([*(x.mention for x in suggestions), *ends, *annotated])
    ids = {mention: f"T{number}" for number, mention in enumerate(mentions, start=1)}
    details = dict(as_stored(proposals, ids))
    confidences = Confidences(
        {ids[x.mention]: round(x.confidence, 4) for x in suggestions},
        {x[:4]: confidence for x, confidence in details.items() if confidence is not None},
    )
    listed = [FileMention(id_, x.label, x.fragments) for x, id_ in ids.items()]
    return SuggestedWork(listed, list(details), confidences)


def predicted_document(
    name: str,
    text: str,
    suggestions: Sequence[ml.Suggestion],
    releases: Mapping[str, str],
    more: Iterable[Proposal] = (),
) -> Outgoing:
    """`releases` are by terminology."""

    def release_of(detail: ml.Detail) -> str:
        return releases.get(detail.name.partition(":")[0], "") if detail.kind == "code" else ""

    proposals = [
        Proposal(x.detail, round(x.confidence, 4), release_of(x.detail))
        for one in suggestions
        for x in one.details
    ]
    mentions, details, confidences = as_work(suggestions, [*proposals, *more])
    return Outgoing(name, text, "", mentions, {}, "open", "", details, confidences=confidences)
