"""What several people's work on one text agrees on, where it differs, and the work that results.

Two mentions agree when their label, their words, their attributes, their codes and their relations
do. Those that don't are one difference if they share a character.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from annotator.annotations.content import Content
from annotator.formats.records import Detail, DetailKey, FileMention
from ml.mentions import NO_CONCEPT, Mention, components, sharing

_COMPARED = ("attribute", "code", "relation")
_TEXTS = ("note", "question")  # which need not agree, and are joined


class Finding(NamedTuple):
    """A mention with all that is said about it."""

    span: Mention  # in one spelling
    mention: FileMention
    details: list[tuple[Detail, Mention | None]]  # each with the span that it relates to

    @property
    def meaning(self) -> object:
        """What has to be equal for two people to agree on it."""
        said = (
            (x.kind, x.name, other, x.event, x.other_event, x.kind == "attribute" and x.value)
            for x, other in self.details
            if x.kind in _COMPARED
        )
        return self.span, frozenset(said)

    @property
    def remarks(self) -> frozenset[tuple[str, str]]:
        """Its notes and questions, each with its kind."""
        return frozenset((x.kind, x.value or "") for x, _ in self.details if x.kind in _TEXTS)

    def has_remark(self, kind: str, text: str) -> bool:
        """Also as part of a joined one."""
        return any(own == kind and text in whole for own, whole in self.remarks)


Difference = list[list[Finding]]  # every side's mentions at one place


class Comparison(NamedTuple):
    agreed: list[list[Finding]]  # each as every side has it
    differences: list[Difference]  # in the order of the text


def findings_of(text: str, content: Content) -> list[Finding]:
    spans = {
        x.id: Mention(x.label, components(text, x.fragments) or x.fragments)
        for x in content.mentions
    }
    said = defaultdict(list)
    for detail in content.attached_details:
        said[detail.mention].append((detail, spans.get(detail.other)))
    findings = [Finding(spans[x.id], x, said[x.id]) for x in content.mentions]
    return sorted(findings, key=lambda finding: finding.span.fragments)


def compare(text: str, contents: Sequence[Content]) -> Comparison:
    sides = [{x.meaning: x for x in findings_of(text, content)} for content in contents]
    common = set(sides[0]).intersection(*sides)
    rest = [[x for meaning, x in side.items() if meaning not in common] for side in sides]
    groups = sharing({finding.span for side in rest for finding in side})
    groups.sort(key=lambda group: min((span.fragments, span.label) for span in group))
    group_of = {span: number for number, group in enumerate(groups) for span in group}
    differences: list[Difference] = [[[] for _ in sides] for _ in groups]
    for number, side in enumerate(rest):
        for finding in side:
            differences[group_of[finding.span]][number].append(finding)
    agreed = [[side[meaning] for side in sides] for meaning in sides[0] if meaning in common]
    return Comparison(agreed, differences)


def contradictions(findings: Iterable[Finding]) -> list[str]:
    """Name the attributes to which these findings give several values on the same mention."""
    values = defaultdict(set)
    for finding in findings:
        for detail, _ in finding.details:
            if detail.kind == "attribute":
                values[finding.span, detail.event, detail.name].add(detail.value)
    return sorted({name for (_, _, name), some in values.items() if len(some) > 1})


def merged(
    kept: Iterable[Finding], id_for: Callable[[list[Finding]], str], new_event_ids: Iterator[str]
) -> Content:
    """Make one mention of the findings on each span. A relation to what was not kept goes."""
    by_span = defaultdict(list)
    for finding in kept:
        by_span[finding.span].append(finding)
    ids = {span: id_for(same) for span, same in by_span.items()}
    events = _event_ids(by_span, ids, new_event_ids)
    return Content(
        [same[0].mention._replace(id=ids[span]) for span, same in by_span.items()],
        [detail for same in by_span.values() for detail in _details(same, ids, events)],
    )


def _event_ids(
    by_span: dict[Mention, list[Finding]], ids: dict[Mention, str], new_ids: Iterator[str]
) -> dict[tuple[Mention | None, str], str]:
    """An event keeps its id only if its trigger does, since an export knows it by both."""
    found: dict[tuple[Mention | None, str], str] = {}
    for span, same in by_span.items():
        for finding in sorted(same, key=lambda x: x.mention.id != ids[span]):
            for event in (x.event for x, _ in finding.details if x.kind == "event"):
                if (span, event) not in found:
                    found[span, event] = event if finding.mention.id == ids[span] else next(new_ids)
    return found


def _details(
    same: list[Finding], ids: dict[Mention, str], events: dict[tuple[Mention | None, str], str]
) -> Iterator[Detail]:
    found: dict[DetailKey, Detail] = {}
    span = same[0].span
    for detail, other in (pair for finding in same for pair in finding.details):
        if other is None or other in ids:
            new = detail._replace(
                mention=ids[span],
                other=ids[other] if other else "",
                event=events.get((span, detail.event), ""),
                other_event=events.get((other, detail.other_event), ""),
            )
            old = found.setdefault(new.key, new)
            if new.kind in _TEXTS and (new.value or "") not in (old.value or ""):
                found[new.key] = old._replace(value=f"{old.value} / {new.value}")
    codes = [x.name.partition(":") for x in found.values() if x.kind == "code"]
    needless = {f"{system}:{NO_CONCEPT}" for system, _, code in codes if code != NO_CONCEPT}
    return (x for x in found.values() if x.kind != "code" or x.name not in needless)
