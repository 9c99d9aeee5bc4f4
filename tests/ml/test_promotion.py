import pytest

from ml import Example, Mention, Suggestion
from ml.promotion import judge


def verdict(gold, candidate, current, **options):
    """The models find the gold mentions with these numbers."""
    mentions = [Mention("ADR", ((2 * at, 2 * at + 1),)) for at in range(gold)]

    def found(numbers):
        return [[Suggestion(mentions[at], 0.9) for at in numbers]]

    return judge(
        [Example("x " * gold, mentions)], found(candidate), current and found(current), **options
    )


@pytest.mark.parametrize(
    ("gold", "candidate", "current", "promoted"),
    [
        (100, range(0), None, True),
        (100, range(80), range(80), True),
        (100, range(12, 90), range(80), True),  # 12 lost and 10 won may be chance
        (30, range(10, 27), range(20), False),  # so may 10 and 7, but they would cost 8 points
        (100, range(74), range(80), False),  # 6 lost and none won is not
        (10_000, range(1300, 9000), range(8000), False),
        (9, range(5), range(9), True),
        (9, range(4), range(9), False),
    ],
)
def test_a_loss_within_the_holdouts_noise_is_allowed(gold, candidate, current, promoted):
    assert verdict(gold, candidate, current).promote == promoted


def test_a_loss_counts_half_where_people_saw_the_current_models_suggestions():
    slight, grave = (range(20, 78), range(20, 81)), (range(20, 60), range(20, 81))
    promoted = [
        verdict(100, *x, aided=aided).promote for x in (slight, grave) for aided in ([], [0])
    ]
    assert promoted == [False, True, False, False]
