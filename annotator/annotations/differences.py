"""What several people's work on one text agrees on, where it differs, and the work that results.

Two mentions agree when their label, their words, their attributes, their codes and their relations
do. Those that don't are one difference if they share a character.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from annotator.annotations.content import Content
from annotator.formats.records import Detail, FileMention
from ml.mentions import NO_CONCEPT, Mention, components, sharing

_TEXTS = ("note", "question")  # which need not agree, and are joined


class Finding(NamedTuple):
    """A mention with all that is said about it."""

    span: Mention  # in one spelling
    mention: FileMention
    details: list[tuple[Detail, Mention | None]]  # each with the span that it relates to

    @property
    def meaning(self) -> object:
        said = (
            (x.kind, x.name, other, x.value if x.kind == "attribute" else "")
            for x, other in self.details
            if x.kind not in _TEXTS
        )
        return self.span, frozenset(said)

    @property
    def remarks(self) -> frozenset[str | None]:
        return frozenset(x.value for x, _ in self.details if x.kind in _TEXTS)


class Comparison(NamedTuple):
    agreed: list[list[Finding]]  # each as every side has it
    differences: list[list[list[Finding]]]  # each with every side's mentions there, in text order


def findings_of(text: str, content: Content) -> list[Finding]:
    spans = {
        x.id: Mention(x.label, components(text, x.fragments) or x.fragments)
        for x in content.mentions
    }
    said = defaultdict(list)
    for detail in content.details:
        if not detail.other or detail.other in spans:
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
    differences: list[list[list[Finding]]] = [[[] for _ in sides] for _ in groups]
    for number, side in enumerate(rest):
        for finding in side:
            differences[group_of[finding.span]][number].append(finding)
    agreed = [[side[meaning] for side in sides] for meaning in sides[0] if meaning in common]
    return Comparison(agreed, differences)


def merged(kept: Iterable[Finding], id_for: Callable[[list[Finding]], str]) -> Content:
    """Findings of one span become one mention. A relation to what was not kept goes."""
    by_span = defaultdict(list)
    for finding in kept:
        by_span[finding.span].append(finding)
    ids = {span: id_for(same) for span, same in by_span.items()}
    return Content(
        [same[0].mention._replace(id=ids[span]) for span, same in by_span.items()],
        [detail for same in by_span.values() for detail in _details(same, ids)],
    )


def _details(same: list[Finding], ids: dict[Mention, str]) -> Iterator[Detail]:
    found: dict[tuple[str, ...], Detail] = {}
    for detail, other in (pair for finding in same for pair in finding.details):
        if other is None or other in ids:
            new = detail._replace(mention=ids[same[0].span], other=ids[other] if other else "")
            old = found.setdefault(new[:4], new)
            if new.kind in _TEXTS and (new.value or "") not in (old.value or ""):
                found[new[:4]] = old._replace(value=f"{old.value} / {new.value}")
    codes = [x.name.partition(":") for x in found.values() if x.kind == "code"]
    needless = {f"{system}:{NO_CONCEPT}" for system, _, code in codes if code != NO_CONCEPT}
    return (x for x in found.values() if x.kind != "code" or x.name not in needless)
