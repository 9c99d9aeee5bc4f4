"""Turning the outcome of an adjudication into mentions and details, with ids.

Whatever the reviewers' set has already keeps its id or its group number, since an export knows the
lines of a loaded file by them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from annotator.annotations.content import Content
from annotator.annotations.equivalences import classes_of
from annotator.annotations.findings import TEXTS, End, Finding
from annotator.formats.records import Detail, DetailKey
from annotator.review.outcome import Outcome
from ml.mentions import NO_CONCEPT, Mention

_Ends = Mapping[End, tuple[str, str]]  # as a detail names each: its mention, and a further event


def merged(
    outcome: Outcome,
    now: Content,
    everyones: Sequence[Detail],
    id_for: Callable[[list[Finding]], str],
) -> Content:
    """`now` is the set that takes it. New events and groups get numbers that nobody has used."""
    ids = {span: id_for(same) for span, same in outcome.findings.items()}
    event_ids, groups = {x.event for x in everyones}, {x.group for x in everyones}
    fresh = (f"E{n}" for n in count(1) if f"E{n}" not in event_ids)
    known = defaultdict(list)
    for event in (x for x in now.details if x.kind == "event"):
        known[event.mention].append(event)
    events = {x: _events(same, known[ids[x]], fresh) for x, same in outcome.findings.items()}
    ends = {
        End(span, number): (ids[span], id_ if at else "")
        for span, own in events.items()
        for at, (number, id_) in enumerate(own.items())
    }
    details = [Detail("field", "", x.name, "", x.value) for x in outcome.fields]
    for span, own in events.items():
        details += [Detail("event", ids[span], "", "", "", event=x) for x in own.values() if x]
    for span, same in outcome.findings.items():
        details += _details(span, same, ids[span], events[span], ends)
    details += _equivalences(outcome, now, ends, (n for n in count(1) if n not in groups))
    mentions = [same[0].mention._replace(id=ids[span]) for span, same in outcome.findings.items()]
    return Content(mentions, details)


def _events(same: list[Finding], known: list[Detail], fresh: Iterator[str]) -> dict[int, str]:
    """Ids by number, in the order that the set will list them, in which the first is special."""
    numbers = sorted({number for finding in same for number in finding.events})
    if len(numbers) == 1 and not any(id_ for finding in same for id_ in finding.events.values()):
        return {numbers[0]: ""}
    order, ids = {x.event: at for at, x in enumerate(known)}, dict[int, str]()
    for number, id_ in (pair for finding in same for pair in finding.events.items()):
        if id_ in order and id_ not in ids.values():
            ids.setdefault(number, id_)
    spare = (x.event for x in known if x.value is not None and x.event not in ids.values())
    for number in numbers:
        ids[number] = ids.get(number) or next(spare, None) or next(fresh)
    return dict(sorted(ids.items(), key=lambda pair: order.get(pair[1], len(order))))


def _details(
    span: Mention, same: list[Finding], id_: str, events: Mapping[int, str], ends: _Ends
) -> Iterator[Detail]:
    found: dict[DetailKey, Detail] = {}
    for detail, number, target, claim in (x for finding in same for x in finding.statements):
        other, other_event = ends[target] if target else ("", "")
        event = ""
        if number is not None:
            event = events[number] if detail.kind == "argument" else ends[End(span, number)][1]
        new = detail._replace(mention=id_, other=other, event=event, other_event=other_event)
        key = new._replace(name=claim.name).key if claim else new.key
        old = found.setdefault(key, new)
        if new.kind in TEXTS and (new.value or "") not in (old.value or ""):
            found[key] = old._replace(value=f"{old.value} / {new.value}")
    codes = [x.name.partition(":") for x in found.values() if x.kind == "code"]
    needless = {f"{system}:{NO_CONCEPT}" for system, _, code in codes if code != NO_CONCEPT}
    return (x for x in found.values() if x.kind != "code" or x.name not in needless)


def _equivalences(
    outcome: Outcome, now: Content, ends: _Ends, fresh: Iterator[int]
) -> Iterator[Detail]:
    stored = [x for x in now.attached_details if x.kind == "equivalence"]
    unchanged = set(classes_of((x, (x.mention, x.event)) for x in stored))
    for name, members in outcome.groups:
        named = frozenset(ends[member] for member in members)
        if (name, named) in unchanged:
            yield from (x for x in stored if x.name == name and (x.mention, x.event) in named)
        else:
            group = next(fresh)
            for mention, event in (ends[member] for member in sorted(members)):
                yield Detail("equivalence", mention, name, "", "", event=event, group=group)
