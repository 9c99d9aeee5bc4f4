"""Comparing and merging random records."""

from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.annotations.background import Background
from annotator.annotations.content import Content
from annotator.annotations.differences import compare
from annotator.annotations.disputes import Dispute
from annotator.formats.records import Detail, FileMention
from annotator.review.merging import merged
from annotator.review.outcome import outcome_of

BACKGROUND = Background("ab cd ef gh", {"F": "filled"}, {})
SPANS = [(0, 2), (0, 5), (3, 5), (6, 8), (9, 11)]


@st.composite
def plans(draw):
    """Events as (span, number), what is said of them, groups of them, and a field's value."""
    spans = draw(st.lists(st.sampled_from(SPANS), min_size=1, unique=True))
    events = [(span, n) for span in spans for n in range(draw(st.integers(1, 3)))]
    one = st.sampled_from(events)
    kinds = st.sampled_from(["argument", "relation", "attribute", "field_link"])
    said = draw(st.lists(st.tuples(kinds, one, st.sampled_from("XY"), one), max_size=8))
    groups = draw(st.lists(st.lists(one, min_size=2, max_size=3), max_size=2))
    return events, said, groups, draw(st.sampled_from([None, "", "own"]))


@st.composite
def spelled(draw, plan):
    """The plan with its events in any order, and with ids and group numbers that follow that."""
    events, said, groups, value = plan
    ids = {x: f"E{n}" for n, x in enumerate(draw(st.permutations(events)), start=1)}
    firsts = {span: id_ for (span, _), id_ in reversed(ids.items())}
    mentions = {span: FileMention(f"T{id_[1:]}", "L", (span,)) for span, id_ in firsts.items()}

    def end(event):
        return mentions[event[0]].id, "" if ids[event] == firsts[event[0]] else ids[event]

    details = [Detail("event", end(x)[0], "", "", "", event=id_) for x, id_ in ids.items()]
    for kind, source, name, target in said:
        other, other_event = end(target) if kind in ("argument", "relation") else ("", "")
        event = ids[source] if kind == "argument" else end(source)[1]
        field = "F" if kind == "field_link" else ""
        details.append(Detail(kind, end(source)[0], name, other, field, "", event, other_event))
    for number, group in enumerate(draw(st.permutations(groups)), start=1):
        details += [
            Detail("equivalence", x, "S", "", "", "", y, "", number) for x, y in map(end, group)
        ]
    details.append(Detail("field", "", "F", "", value))
    return Content(list(mentions.values()), list(dict.fromkeys(details)))


@settings(max_examples=60)
@given(plans().flatmap(lambda plan: st.tuples(spelled(plan), spelled(plan))))
def test_two_spellings_of_one_record_agree(contents):
    assert compare(BACKGROUND, contents).differences == []


@settings(max_examples=60)
@given(st.lists(plans().flatmap(spelled), min_size=2, max_size=3))
def test_siding_with_one_person_throughout_gives_their_record(contents):
    records, agreed, differences = compare(BACKGROUND, contents)
    dispute = Dispute(BACKGROUND, records, agreed, differences, [], [], True)
    for side, content in enumerate(contents):
        outcome = outcome_of(dispute, [[side]] * len(differences))
        ids = (f"T{n}" for n in count(1))
        result = merged(outcome, contents[0], contents[0].details, lambda _, ids=ids: next(ids))
        assert outcome.consequences == []
        assert compare(BACKGROUND, [content, result]).differences == []
