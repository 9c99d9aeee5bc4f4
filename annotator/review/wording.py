"""Findings, differences and their consequences, in the words that a reviewer reads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotator.annotations.background import Background
from annotator.annotations.context import in_context
from annotator.annotations.differences import Difference, contradictions
from annotator.annotations.findings import TEXTS, Claim, End, Finding, Record, Statement
from annotator.review.outcome import Consequence
from ml.mentions import Mention


class Wording:
    def __init__(self, background: Background, sides: Sequence[Record]) -> None:
        self._background = background
        findings = [finding for side in sides for finding in side.findings]
        self._crowded = {x.span for x in findings if list(x.events) != [0]}
        self._alike: dict[str, set[Mention]] = defaultdict(set)
        for finding in findings:
            self._alike[self.words(finding.span).casefold()].add(finding.span)

    def words(self, span: Mention) -> str:
        return " … ".join(self._background.text[start:end] for start, end in span.fragments)

    def finding(self, finding: Finding, rivals: Sequence[Finding] = ()) -> dict[str, Any]:
        """`rivals` are every side's findings on its span."""
        details = dict(self._details(finding, rivals))
        return {
            "label": finding.span.label,
            "fragments": finding.span.fragments,
            "words": self.words(finding.span),
            "details": list(details),
            "differing": [words for words, differs in details.items() if differs],
            "drawn": [
                {"kind": x.kind, "name": x.name, "value": x.value, "target": to and to.span}
                for _, _, to, x in finding.statements
                if x and x.kind != "code" and (to or x.event == next(iter(finding.events)))
            ],
        }

    def difference(self, difference: Difference) -> dict[str, Any]:
        findings = [finding for side in difference.sides for finding in side.findings]
        pieces = sorted({piece for span in difference.spans for piece in span.fragments})
        start, end = pieces[0] if pieces else (0, 0)
        if findings:
            end = max(end for _, end in pieces)
        context = in_context(self._background.text, start, end)
        return {
            "about": difference.about,
            "subject": difference.name,
            "sides": [
                [self.finding(x, [y for y in findings if y.span == x.span]) for x in side.findings]
                for side in difference.sides
            ],
            "values": [list(self._values(side)) for side in difference.sides],
            "fragments": pieces,
            "conflicts": contradictions(self._background, difference.sides),
            "start": start,
            **(context if pieces else dict.fromkeys(context, "")),
        }

    def consequence(self, consequence: Consequence) -> str:
        source, name, target, heir = consequence
        old = self._end(target)
        if source and heir:
            return f"{self._end(source)} {name} → {old} will point at {self._end(heir)}."
        if source:
            return f"{self._end(source)} {name} → {old} will be lost, since its target is not kept."
        if heir:
            return f"{self._end(heir)} will take the place of {old} in {name}."
        return f"{old} will be lost from {name}, since it is not kept."

    def surplus(self, source: End, claim: Claim) -> str:
        said = f"{self._end(source)} {claim.name} {claim.value}".strip()
        return f"{said} will be lost, since these words are marked twice and become one mention."

    def _values(self, side: Record) -> Iterator[str]:
        for group in side.groups:
            yield " = ".join(map(self._end, group.members))
        for field in (x for x in side.fields if x.value):
            yield field.value if field.is_own else f"{field.value} (from the metadata)"

    def _details(self, finding: Finding, rivals: Sequence[Finding]) -> Iterator[tuple[str, bool]]:
        """Yield each in words, and whether a rival lacks it."""
        claims = [rival.claims for rival in rivals]
        is_crowded = finding.span in self._crowded
        if is_crowded:
            size = len(finding.events)
            differs = any(rival.events.keys() != finding.events.keys() for rival in rivals)
            yield "1 event" if size == 1 else f"{size} events", differs
        for x in sorted(finding.statements, key=lambda x: -1 if x.event is None else x.event):
            event = f"event {x.event + 1}: " if is_crowded and x.event is not None else ""
            differs = x.claim is not None and any(x.claim not in own for own in claims)
            yield event + self._statement(x), differs

    def _statement(self, statement: Statement) -> str:
        detail, _, target, claim = statement
        if detail.kind in TEXTS:
            return f"“{detail.value}”"
        if target and claim:
            return f"{claim.name} → {self._end(target)}"
        if detail.kind == "field_link":
            return f"{detail.name} → the field {detail.value}"
        return f"{detail.name} {detail.value}".strip()

    def _end(self, end: End) -> str:
        """Its words, and what tells it from other mentions of the same words."""
        span, words = end.span, self.words(end.span)
        alike = self._alike[words.casefold()]
        places = sorted({x.fragments for x in alike})
        hints = []
        if len(places) > 1:
            hints.append(f"no. {places.index(span.fragments) + 1} of {len(places)}")
        if sum(x.fragments == span.fragments for x in alike) > 1:
            hints.append(span.label)
        if span in self._crowded:
            hints.append(f"event {end.event + 1}")
        return f"“{words}” ({', '.join(hints)})" if hints else f"“{words}”"
