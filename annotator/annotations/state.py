"""The one rule for a document's state and its reference. It reads no database.

A reading is a person's own set, or a loaded one that came as finished work.

    readings              doubled  state            reference
    none                           unread           what was loaded, if anything
    Ann's, open           no       in progress      Ann's
    Ann's, accepted       no       accepted         Ann's
    Ann's, accepted       yes      awaiting second  none, unless hers was so before it was doubled
    Ann's and Ben's       yes      accepted         the later one, if they agree
                                   disputed         none, if they differ or only one skips

The reviewers' set takes the place of any reference, or else becomes one when the document is
settled, and then stays it for good. A reading that they have not taken in disputes the document
again, if it says anything new.

A load may bring several people's readings, each under a name. An unfinished one plays no part here.
Their agreed version, if it came too, stands for those that it has taken in.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotator.annotations.models import SetKind
from annotator.corpus.models import DocumentState, Status


class SetFacts(NamedTuple):
    id: int
    kind: str
    status: str
    is_reference: bool = False
    is_reviewed: bool = False  # as it is now
    was_reviewed: bool = False  # now or at an earlier revision
    is_abandoned: bool = False  # its annotator has left
    is_named: bool = False  # it was loaded as one of several people's readings

    @property
    def is_finished(self) -> bool:
        return self.status != Status.OPEN


class Standing(NamedTuple):
    state: DocumentState
    reference: int | None


# Says whether a reviewer has to choose among these accepted sets. The reviewers' own comes last.
Differ = Callable[[list[int]], bool]


def decide_state(
    sets: Sequence[SetFacts], *, is_doubled: bool, is_assigned: bool, differ: Differ
) -> Standing:
    """`sets` are in the order of their last change."""
    sets = [x for x in sets if x.is_finished or not x.is_named]
    readings = [
        x for x in sets if x.kind == SetKind.OWN or (x.kind == SetKind.LOADED and x.is_finished)
    ]
    finished = [x for x in readings if x.is_finished]
    done = sum(x.is_finished or x.was_reviewed for x in readings)
    is_awaited = is_doubled and (is_assigned or done < 2)
    loaded = next((x for x in sets if x.kind == SetKind.LOADED and not x.is_finished), None)
    if review := next((x for x in sets if x.kind == SetKind.REVIEW), None):
        reviewed = _after_review(review, finished, is_awaited, differ)
        has_one = any(x.is_reference for x in (*finished, review))
        if has_one or reviewed in (DocumentState.ACCEPTED, DocumentState.SKIPPED):
            return Standing(reviewed, review.id)
        return Standing(reviewed, loaded.id if loaded else None)  # it only corrects one side
    if any(x.kind == SetKind.LOADED and not x.is_named for x in finished):
        finished = [x for x in finished if not (x.is_named and x.is_reviewed)]
    accepted = [x for x in finished if x.status == Status.ACCEPTED]
    reference = next((x for x in accepted if x.is_reference), None)
    state = None
    if is_awaited and finished:
        state = DocumentState.AWAITING_SECOND
    elif (is_doubled and 0 < len(accepted) < len(finished)) or (
        len(accepted) > 1 and differ([x.id for x in accepted])
    ):
        state = DocumentState.DISPUTED
    if not is_doubled:
        reference = reference or next(iter(accepted), None) or _under_way(readings)
    elif finished and not state:
        reference = reference or finished[-1]  # who may yet undo that
    if reference and reference.is_finished:
        state = state or DocumentState(reference.status)
    reference = reference or loaded
    begun = DocumentState.IN_PROGRESS if readings else DocumentState.UNREAD
    return Standing(state or begun, reference.id if reference else None)


def _after_review(
    review: SetFacts, finished: list[SetFacts], is_awaited: bool, differ: Differ
) -> DocumentState:
    if not review.is_finished:
        return DocumentState.DISPUTED  # only a reviewer can finish it
    if is_awaited:
        return DocumentState.AWAITING_SECOND
    news = [x for x in finished if not x.is_reviewed]
    if any(x.status != review.status for x in news):
        return DocumentState.DISPUTED
    if news and review.status == Status.ACCEPTED and differ([*(x.id for x in news), review.id]):
        return DocumentState.DISPUTED
    return DocumentState(review.status)


def _under_way(readings: list[SetFacts]) -> SetFacts | None:
    """Of readings of which none is accepted, the reference stays so until its annotator leaves."""
    ranked = sorted(readings, key=lambda x: (x.is_abandoned, not x.is_reference))
    return next(iter(ranked), None)
