"""What a reviewer has to decide about a document: its sides, and where they differ.

Reviewers are asked once. If Ann relabels one mention after they have made their reference, only
that mention is a difference, and everywhere else their earlier choices stand.
"""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.annotations.content import Content, contents_of
from annotator.annotations.differences import Difference, Finding, compare, findings_of
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.annotations.replay import Replay
from annotator.corpus.models import Document, Status
from ml.mentions import Mention


class Remark(NamedTuple):
    """A note or a question that one side has, and the reviewers have not seen."""

    side: int
    span: Mention
    kind: str
    text: str


class Dispute(NamedTuple):
    agreed: list[list[Finding]]  # each as every side has it
    differences: list[Difference]
    settled: list[Finding]  # the reviewers' earlier choices, which nobody has touched since
    remarks: list[Remark]
    needs_a_reviewer: bool


def sides_among(sets: Sequence[AnnotationSet]) -> list[AnnotationSet]:
    """The accepted readings, and last the reviewers' set. If some are new to them, only those."""
    review = [x for x in sets if x.kind == SetKind.REVIEW]
    finished = [x for x in sets if x.kind != SetKind.REVIEW and x.status != Status.OPEN]
    news = [x for x in finished if not x.is_reviewed] or finished
    return sorted((x for x in news if x.status == Status.ACCEPTED), key=lambda x: x.pk) + review


def compare_sides(document: Document, sides: Sequence[AnnotationSet]) -> Dispute:
    text, contents = document.text, contents_of(sides)
    agreed, differences = compare(text, contents)
    has_review = sides[-1].kind == SetKind.REVIEW
    changed: set[Mention] | None = set() if has_review else None  # None is everything
    remarks: list[Remark] = []
    for number, side in enumerate(sides[: len(sides) - has_review]):
        now = then = findings_of(text, contents[number])
        if side.reviewed_revision is None:
            changed, then = None, []
        elif side.is_reviewed:  # a reviewer has come to look at all of it again
            changed = None
        else:
            then = findings_of(text, _as_reviewed(side, contents[number]))
        known = {(x.span, *remark) for x in then for remark in x.remarks}
        said = (Remark(number, x.span, *remark) for x in now for remark in sorted(x.remarks))
        new = [remark for remark in said if remark[1:] not in known]
        remarks += new
        if changed is not None:
            meanings = {x.meaning for x in now} ^ {x.meaning for x in then}
            changed |= {x.span for x in (*now, *then) if x.meaning in meanings}
            changed |= {remark.span for remark in new}
        if side.reviewed_revision is not None:
            _keep_only(new, number, agreed)
    asked, settled = [], []
    for difference in differences:
        if changed is None or any(x.span in changed for side in difference for x in side):
            asked.append(difference)
        else:
            settled += difference[-1]
    by_span = {same[0].span: same for same in agreed}
    has_news = any(
        not finding.has_remark(x.kind, x.text)
        for x in remarks
        for finding in by_span.get(x.span, ())
    )
    return Dispute(agreed, asked, settled, remarks, bool(asked) or has_news)


def _keep_only(remarks: list[Remark], side: int, agreed: list[list[Finding]]) -> None:
    """Strip a side's agreed findings to these, so that nothing returns that reviewers removed."""
    wanted = {remark[1:] for remark in remarks}
    for same in agreed:
        span, _, details = same[side]
        new = [pair for pair in details if (span, pair[0].kind, pair[0].value) in wanted]
        same[side] = same[side]._replace(details=new)


def _as_reviewed(side: AnnotationSet, now: Content) -> Content:
    assert side.reviewed_revision is not None
    replay = Replay(side, now.details)
    return replay.content_at(side.reviewed_revision) or Content((), ())
