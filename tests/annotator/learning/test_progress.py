import pytest

from annotator.learning.training.progress import Point, has_levelled
from tests.support.project import decide, set_status


@pytest.mark.parametrize(
    ("gains", "mentions", "levelled"),
    [
        ((9, 0.3, 0.4), 200, True),
        ((9, 0.3, -5), 200, True),
        ((9, -9, -9), 200, False),
        ((9, 0.6, 0.6), 200, False),
        ((9, 0.3, None), 200, False),
        ((9, 0.3, 0.4), 50, False),
        ((0, 0), 200, False),
    ],
)
def test_the_hint_needs_much_work_little_gain_and_a_fair_holdout(gains, mentions, levelled):
    points = [
        Point(at, 4000 + 1000 * at, 60, None, mentions, (gain or 0) >= 0, gain)
        for at, gain in enumerate(gains)
    ]
    assert has_levelled(points) == levelled


def test_effort_is_of_documents_accepted_in_the_editor(bench):
    bench.load({f"{name}.txt": "x y z" for name in "abc"}, "--labels", "ADR")
    bench.load({"d.txt": "loaded", "d.ann": ""}, "--accepted")
    verdicts = [decide("accepted", "ADR", (0, 1)), decide("rejected", "ADR", (2, 3))]
    for name, seconds in (("a", 10), ("b", 30), ("c", 900)):
        bench.edit(name, *verdicts, seconds=seconds)
    bench.edit("a", decide("changed", "ADR", (2, 3)), set_status("accepted"), seconds=4)
    bench.edit("b", set_status("accepted"))
    assert bench.get("learning/progress/")["all"] == {
        "documents": 2,
        "median_seconds": 22,
        "accepted": 2,
        "changed": 1,
        "rejected": 1,
    }
