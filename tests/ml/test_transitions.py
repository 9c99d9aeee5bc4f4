import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.tokens import TokenMention
from ml.transitions.six_actions import SixActions
from ml.transitions.system import walk

SYSTEM = SixActions(["A", "B"])


def mentions(*spans, label="A"):
    return {TokenMention(label, tuple(span)) for span in spans}


def replay(length, actions):
    state = SYSTEM.start(length)
    for action in walk(SYSTEM, state, actions):
        assert SYSTEM.valid(state)[action]
    assert state.finished
    assert len(state.mentions) == len(set(state.mentions))
    return set(state.mentions)


def reached(length, wanted):
    return replay(length, SYSTEM.oracle(length, wanted))


def test_the_oracle_gives_the_papers_figure_3():
    actions = SYSTEM.oracle(6, mentions((2, 3), (2, 5)))  # have much muscle pain and fatigue
    assert " ".join(SYSTEM.actions[action] for action in actions) == (
        "OUT OUT SHIFT SHIFT LEFT-REDUCE COMPLETE-A OUT SHIFT REDUCE COMPLETE-A"
    )


@pytest.mark.parametrize(
    "wanted",
    [
        pytest.param(mentions((0, 5), (2, 5), (4, 5)), id="hip / leg / foot pain"),
        pytest.param(
            mentions((0, 1, 2), (0, 1, 4, 5), (0, 1, 7)), id="pain in hip, lower back, knee"
        ),
        pytest.param(mentions((0, 3, 4), (2, 3, 4)), id="leg and arm muscle pain"),
        pytest.param(mentions((0, 1, 2)) | mentions((1,), label="B"), id="nested"),
        pytest.param(mentions((0, 4)) | mentions((2,), label="B"), id="another within a gap"),
        pytest.param(mentions((0, 2, 4, 6)), id="four fragments"),
        pytest.param(mentions(*((0, n) for n in range(1, 120, 2))), id="a list of sixty"),
        pytest.param(set(), id="none"),
    ],
)
def test_constructions_in_reach(wanted):
    assert reached(120, wanted) == wanted


def test_a_crossing_coordination_keeps_what_fits_and_its_sentence():
    crossing = mentions((0, 3), (0, 5), (2, 3), (2, 5))  # joint and muscle pain / stiffness
    found = reached(9, crossing | mentions((7,)))
    assert mentions((2, 3), (7,)) < found
    assert len(found & crossing) == 3


def test_of_two_labels_on_one_span_one_is_kept():
    assert reached(2, mentions((0, 1)) | mentions((0, 1), label="B")) == mentions((0, 1))


spans = st.sets(st.integers(0, 7), min_size=1, max_size=4).map(lambda s: tuple(sorted(s)))


@given(st.sets(st.builds(TokenMention, st.sampled_from("AB"), spans), min_size=1, max_size=5))
def test_the_oracle_never_invents_a_mention(wanted):
    assert set() < reached(8, wanted) <= wanted


@settings(max_examples=300)
@given(st.integers(0, 7), st.randoms(use_true_random=False))
def test_valid_actions_end_in_mentions_that_the_oracle_reaches(length, rng):
    state = SYSTEM.start(length)
    for _ in range(4 * length):
        if not state.finished:
            SYSTEM.apply(state, rng.choice([a for a, ok in enumerate(SYSTEM.valid(state)) if ok]))
    assert state.finished
    assert all(list(m.tokens) == sorted(set(m.tokens)) for m in state.mentions)
    assert reached(length, set(state.mentions)) == set(state.mentions)
