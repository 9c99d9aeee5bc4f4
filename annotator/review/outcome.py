"""What a reviewer's choices keep, and what becomes of the links to mentions that they don't.

Such a link moves to the mention that is kept in its target's place. If there is none it is lost,
and the reviewer is told of both before saving.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from annotator.annotations.differences import contradictions
from annotator.annotations.disputes import Dispute
from annotator.annotations.equivalences import joined
from annotator.annotations.findings import (
    VALUED,
    Claim,
    End,
    Field,
    Finding,
    Group,
    Record,
    Statement,
)
from annotator.errors import UserError
from ml.mentions import Mention

Choices = Sequence[Sequence[int]]  # for each difference, the sides that are kept


class Consequence(NamedTuple):
    """A kept link, or a member of a kept equivalence, whose target is not kept."""

    source: End | None  # None for an equivalence
    name: str
    target: End
    heir: End | None  # None if it is lost


class Outcome(NamedTuple):
    findings: dict[Mention, list[Finding]]  # all of whose targets are among them
    groups: list[tuple[str, frozenset[End]]]
    fields: list[Field]  # those that a person set
    consequences: list[Consequence]


def surplus_values(outcome: Outcome) -> Iterator[tuple[End, Claim]]:
    """Mentions with the same label and words become one, which keeps the first of their values."""
    for span, same in outcome.findings.items():
        first: dict[object, Claim] = {}
        claims = (x.claim for finding in same for x in finding.statements if x.claim)
        for claim in dict.fromkeys(x for x in claims if x.kind in VALUED):
            if first.setdefault((claim.kind, claim.name, claim.event), claim) != claim:
                yield End(span, claim.event or 0), claim


def check_choices(dispute: Dispute, choices: Choices) -> None:
    for number, chosen in enumerate(_chosen(dispute, choices), start=1):
        if names := contradictions(dispute.background, chosen):
            raise UserError(
                f"In difference {number}, {names[0]} would have two values. Choose one."
            )


def outcome_of(dispute: Dispute, choices: Choices) -> Outcome:
    chosen = _chosen(dispute, choices)
    kept = [*dispute.agreed[::-1], *dispute.settled, *(x for some in chosen for x in some)]
    findings = defaultdict(list)
    for finding in (x for record in kept for x in record.findings):
        findings[finding.span].append(finding)
    fields = {x.name: x for record in kept for x in record.fields if x.is_own}
    for difference, some in zip(dispute.differences, chosen, strict=True):
        if (
            difference.about == "field"
            and not some
            and difference.name in dispute.background.filled
        ):
            fields[difference.name] = Field(difference.name, "", is_own=True)
    linker = _Linker(findings, dispute.records)
    linked = {span: linker.relinked(same) for span, same in findings.items()}
    groups = list(linker.regrouped([x for record in kept for x in record.groups]))
    return Outcome(linked, groups, list(fields.values()), list(dict.fromkeys(linker.consequences)))


def _chosen(dispute: Dispute, choices: Choices) -> list[list[Record]]:
    sides, differences = len(dispute.records), dispute.differences
    if len(choices) != len(differences) or any(x >= sides for some in choices for x in some):
        raise UserError(f"Choose among {sides} sides for {len(differences)} differences.")
    return [[one.sides[x] for x in some] for one, some in zip(differences, choices, strict=True)]


class _Linker:
    def __init__(self, kept: dict[Mention, list[Finding]], sides: Sequence[Record]) -> None:
        self._events = {span: {n for x in same for n in x.events} for span, same in kept.items()}
        self._sides = [{finding.span for finding in side.findings} for side in sides]
        self._heirs: dict[Mention, Mention | None] = {span: span for span in kept}
        self.consequences: list[Consequence] = []

    def relinked(self, same: list[Finding]) -> list[Finding]:
        """A link is of no consequence if another side has it to a target that is kept."""
        intact = {x.claim for one in same for x in one.statements if self._is_kept(x.target)}

        def moved(span: Mention, statements: Iterable[Statement]) -> Iterator[Statement]:
            for statement in statements:
                _, event, target, claim = statement
                if not target or not claim or self._is_kept(target):
                    yield statement
                elif claim not in intact:
                    intact.add(claim)
                    source, heir = End(span, event or 0), self._heir(target)
                    heir = None if heir == source else heir
                    self.consequences.append(Consequence(source, claim.name, target, heir))
                    if heir:
                        yield statement._replace(target=heir)

        return [x._replace(statements=list(moved(x.span, x.statements))) for x in same]

    def regrouped(self, groups: Sequence[Group]) -> Iterator[tuple[str, frozenset[End]]]:
        for name in dict.fromkeys(x.name for x in groups):
            own = [x.members for x in groups if x.name == name]
            intact = {member for members in own for member in members if self._is_kept(member)}
            heirs = {member: self._heir(member) for members in own for member in members}
            self.consequences += [
                Consequence(None, name, x, heir) for x, heir in heirs.items() if heir not in intact
            ]
            classes = joined(filter(None, (heirs[x] for x in members)) for members in own)
            yield from ((name, members) for members in classes if len(members) > 1)

    def _is_kept(self, end: End | None) -> bool:
        return end is None or end.event in self._events.get(end.span, ())

    def _heir(self, end: End) -> End | None:
        if end.span not in self._heirs:
            self._heirs[end.span] = self._in_place_of(end.span)
        if (span := self._heirs[end.span]) is None:
            return None
        events = self._events[span]
        if span == end.span and end.event not in events:
            return None  # the mention's other events are other things
        return End(span, end.event if end.event in events else min(events))

    def _in_place_of(self, span: Mention) -> Mention | None:
        """One that someone has beside it is another thing, as "pain" in "muscle pain" may be."""
        beside = set().union(*(side for side in self._sides if span in side))
        characters = span.characters
        shared = {x: len(x.characters & characters) for x in self._events if x not in beside}
        overlapping = sorted(x for x, size in shared.items() if size)
        return max(overlapping, key=lambda x: (x.label == span.label, shared[x]), default=None)
