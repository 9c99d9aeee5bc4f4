from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.tokens import TokenMention
from ml.transitions.system import State, TransitionSystem

SIX, EXTENDED = TransitionSystem("six", "AB"), TransitionSystem("extended", "AB")
both = pytest.mark.parametrize("system", [SIX, EXTENDED], ids=lambda system: system.name)


def mentions(*spans, label="A"):
    return {TokenMention(label, tuple(span)) for span in spans}


def reached(system, length, wanted, detours=None):
    state = State(length)
    for action in system.oracle(length, wanted, detours):
        assert system.valid(state)[action]
        system.apply(state, [action])
    assert state.finished
    assert len(state.mentions) == len(set(state.mentions))
    return set(state.mentions)


def spelled(system, length, wanted):
    return " ".join(map(system.spell, system.oracle(length, wanted)))


def test_the_oracle_gives_the_papers_figure_3():
    assert spelled(SIX, 6, mentions((2, 3), (2, 5))) == (  # have much muscle pain and fatigue
        "OUT OUT SHIFT SHIFT LEFT-REDUCE COMPLETE-A OUT SHIFT REDUCE COMPLETE-A"
    )


def test_the_extended_oracle_factors_a_coordination_and_reduces_late():
    wanted = mentions((0, 1, 2, 3), (0, 1, 5))  # pain in lower back and hip
    assert spelled(EXTENDED, 6, wanted) == (
        "SHIFT SHIFT SHIFT SHIFT REDUCE OUT SHIFT CONJOIN REDUCE REDUCE COMPLETE-A"
    )


@both
@pytest.mark.parametrize(
    "wanted",
    [
        pytest.param(mentions((0, 5), (2, 5), (4, 5)), id="hip / leg / foot pain"),
        pytest.param(
            mentions((0, 1, 2), (0, 1, 4, 5), (0, 1, 7)), id="pain in hip, lower back, knee"
        ),
        pytest.param(mentions((0, 3, 4), (2, 3, 4)), id="leg and arm muscle pain"),
        pytest.param(mentions((0, 1, 2)) | mentions((1,), label="B"), id="nested"),
        pytest.param(mentions((0, 1), (1, 2)), id="sharing a word in the middle"),
        pytest.param(mentions((0, 4)) | mentions((2,), label="B"), id="another within a gap"),
        pytest.param(mentions((0, 2, 4, 6)), id="four fragments"),
        pytest.param(mentions(*((0, n) for n in range(1, 120, 2))), id="a list of sixty"),
        pytest.param(set(), id="none"),
    ],
)
def test_constructions_that_both_reach(system, wanted):
    assert reached(system, 120, wanted) == wanted


@pytest.mark.parametrize(
    "wanted",
    [
        pytest.param(mentions(*product((0, 2), (3, 5))), id="joint and muscle pain / stiffness"),
        pytest.param(mentions((0, 1, 4), (0, 3, 4)), id="severe leg and arm pain"),
        pytest.param(mentions((0, 1)) | mentions((0, 1), label="B"), id="two labels on one span"),
        pytest.param(mentions((0, 1, 2), (0,), (1,), (2,)), id="every word of a longer one"),
    ],
)
def test_what_the_six_lose_keeps_its_sentence_and_the_extended_reach(wanted):
    assert mentions((7,)) < reached(SIX, 9, wanted | mentions((7,))) < wanted | mentions((7,))
    assert reached(EXTENDED, 9, wanted) == wanted


spans = st.sets(st.integers(0, 7), min_size=1, max_size=4).map(lambda s: tuple(sorted(s)))


@both
@given(st.sets(st.builds(TokenMention, st.sampled_from("AB"), spans), min_size=1, max_size=5))
def test_the_oracle_never_invents_a_mention(system, wanted):
    assert set() < reached(system, 8, wanted) <= wanted


@given(st.integers(1, 14), st.randoms(use_true_random=False))
def test_every_nesting_with_any_labels_is_in_reach(length, rng):
    def tree(start, end):
        own = {TokenMention(x, tuple(range(start, end))) for x in "AB" if rng.random() < 0.5}
        if end - start == 1:
            return own
        cut = rng.randrange(start + 1, end)
        return own | tree(start, cut) | tree(cut, end)

    wanted = tree(0, length)
    assert reached(EXTENDED, length, wanted) == wanted


@both
@settings(max_examples=300)
@given(st.integers(0, 6), st.randoms(use_true_random=False))
def test_valid_actions_end_in_mentions_that_the_oracle_reaches(system, length, rng):
    state = State(length)
    for _ in range(10 * length):
        if not state.finished:
            system.apply(state, [rng.choice([a for a, ok in enumerate(system.valid(state)) if ok])])
    assert state.finished
    assert all(list(m.tokens) == sorted(set(m.tokens)) for m in state.mentions)
    assert reached(system, length, set(state.mentions)) == set(state.mentions)
    assert reached(system, length, set(state.mentions), rng) == set(state.mentions)


def test_a_detour_keeps_a_mention_open_until_its_neighbour_is_complete():
    wanted = mentions((0, 1), (3,), (9,))  # muscle pain and nausea, and one far off
    ways = {tuple(EXTENDED.oracle(10, wanted, Random(seed))) for seed in range(20)}
    rest = " OUT OUT OUT OUT OUT SHIFT COMPLETE-A"
    assert {" ".join(map(EXTENDED.spell, way)) for way in ways} == {
        "SHIFT SHIFT REDUCE COMPLETE-A OUT SHIFT COMPLETE-A" + rest,
        "SHIFT SHIFT OUT SHIFT COMPLETE-A REDUCE COMPLETE-A" + rest,
    }


@both
def test_no_parse_of_three_tokens_meets_a_dead_end(system):
    waiting, seen = [(0, ())], set()
    while waiting:
        position, stack = place = waiting.pop()
        if place not in seen and (position, stack) != (3, ()):
            seen.add(place)
            valid = [a for a, ok in enumerate(system.valid(State(3, *place))) if ok]
            assert valid
            after = (system.apply(State(3, *place), [action]) for action in valid)
            waiting += [(state.position, state.stack) for state in after]


def test_a_product_cannot_grow_without_bound():
    number = {EXTENDED.spell(action): action for action in range(len(EXTENDED.actions))}
    one_list = [number["SHIFT"], *[number["SHIFT"], number["CONJOIN"]] * 16]
    valid = EXTENDED.valid(EXTENDED.apply(State(34), one_list * 2))
    assert (valid[number["REDUCE"]], valid[number["CONJOIN"]]) == (False, True)
