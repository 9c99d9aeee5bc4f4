"""What a reviewer has to decide about a document: its sides, and where they differ.

Reviewers are asked once. If Ann relabels one mention after they have made their reference, only
that mention is a difference, and everywhere else their earlier choices stand.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from annotator.annotations.background import Background, background_of
from annotator.annotations.content import NOTHING, Content, contents_of
from annotator.annotations.differences import Difference, compare
from annotator.annotations.findings import Record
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
    background: Background
    records: list[Record]  # each side's whole work
    agreed: list[Record]  # as each side has it
    differences: list[Difference]
    settled: list[Record]  # the reviewers' earlier choices, which nobody has touched since
    remarks: list[Remark]
    needs_a_reviewer: bool


def sides_among(sets: Sequence[AnnotationSet]) -> list[AnnotationSet]:
    """The accepted readings, and last the reviewers' set. If some are new to them, only those."""
    review = [x for x in sets if x.kind == SetKind.REVIEW]
    finished = [x for x in sets if x.kind != SetKind.REVIEW and x.status != Status.OPEN]
    news = [x for x in finished if not x.is_reviewed]
    if len(news) + len(review) < 2:  # nothing is new, or only the version that a load agreed on
        news = finished
    return sorted((x for x in news if x.status == Status.ACCEPTED), key=lambda x: x.pk) + review


def compare_sides(document: Document, sides: Sequence[AnnotationSet]) -> Dispute:
    background, contents = background_of(document), contents_of(sides)
    records, agreed, differences = compare(background, contents)
    has_review = sides[-1].kind == SetKind.REVIEW
    changed: set[Hashable] | None = set() if has_review else None  # None is everything
    remarks: list[Remark] = []
    for number, side in enumerate(sides[: len(sides) - has_review]):
        now, then = records[number], Record()
        if side.reviewed_revision is None:
            changed = None
        elif side.is_reviewed:  # a reviewer has come to look at all of it again
            changed, then = None, now
        else:
            since = compare(background, [_as_reviewed(side, contents[number]), contents[number]])
            then = since.records[0]
            if changed is not None:
                changed.update(*(difference.subjects for difference in since.differences))
        known = {(x.span, *remark) for x in then.findings for remark in x.remarks}
        said = (Remark(number, x.span, *y) for x in now.findings for y in sorted(x.remarks))
        new = [remark for remark in said if remark[1:] not in known]
        remarks += new
        if changed is not None:
            changed |= {remark.span for remark in new}
        if has_review and side.reviewed_revision is not None:
            agreed[number] = _only(new, agreed[number])
    asked, settled = [], []
    for difference in differences:
        if changed is None or changed & difference.subjects:
            asked.append(difference)
        else:
            settled.append(difference.sides[-1])
    by_span = [{finding.span: finding for finding in side.findings} for side in agreed]
    has_news = any(
        x.span in side and not side[x.span].has_remark(x.kind, x.text)
        for x in remarks
        for side in by_span
    )
    return Dispute(background, records, agreed, asked, settled, remarks, bool(asked) or has_news)


def _only(remarks: list[Remark], agreed: Record) -> Record:
    """Strip a side's agreed work to these, so that nothing returns that reviewers removed."""
    wanted, findings = {remark[1:] for remark in remarks}, []
    for finding in agreed.findings:
        said = finding.statements
        new = [x for x in said if (finding.span, x.detail.kind, x.detail.value) in wanted]
        findings.append(finding._replace(statements=new))
    return Record(findings)


def _as_reviewed(side: AnnotationSet, now: Content) -> Content:
    assert side.reviewed_revision is not None
    replay = Replay(side, now.details)
    return replay.content_at(side.reviewed_revision) or NOTHING
