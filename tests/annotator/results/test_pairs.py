from hypothesis import given
from hypothesis import strategies as st

from annotator.results.pairs import Pairs
from tests.support.servers import once

pairs = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=12)


def listed(found):
    return sorted(zip(found.left.tolist(), found.right.tolist(), strict=True))


@once
@given(pairs, pairs)
def test_joining_agrees_with_two_loops(first, second):
    expected = [(a, d) for a, b in first for c, d in second if b == c]
    joined = Pairs.of(first).then(Pairs.of(second))
    assert listed(joined) == sorted(expected)
    assert listed(joined.once()) == sorted(set(expected))
