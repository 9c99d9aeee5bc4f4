import pytest

from benchmarks.gap_errors import cause_of
from ml import Mention

TEXT = "bad pain in my hip and leg"


def mention(*parts, label="A"):
    return Mention(label, tuple((TEXT.index(x), TEXT.index(x) + len(x)) for x in parts))


@pytest.mark.parametrize(
    ("rivals", "cause"),
    [
        ([mention("pain in", "leg", label="B")], "label"),
        ([mention("pain in my hip and leg")], "one_span"),
        ([mention("bad pain in my", "leg")], "edge_words"),
        ([mention("hip")], "nothing"),
        ([mention("pain"), mention("leg")], "parts_apart"),
        ([mention("bad", "hip and leg")], "other_split"),
    ],
)
def test_an_error_has_the_cause_that_the_other_sides_mentions_show(rivals, cause):
    assert cause_of(TEXT, mention("pain in", "leg"), rivals) == cause
