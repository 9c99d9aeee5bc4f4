import random

import pytest

from ml.calibration import Calibration, Outcome, calibrate


def test_it_recovers_the_true_chances_of_an_overconfident_model():
    rng, truth = random.Random(0), Calibration(0.3, 0.4, -1.0)
    raw = [(1 - 10 ** rng.uniform(-3, -0.3), rng.random() < 0.3) for _ in range(20_000)]
    fitted = calibrate([Outcome(*x, rng.random() < truth.confidence(*x)) for x in raw])
    assert all(
        fitted.confidence(*x) == pytest.approx(truth.confidence(*x), abs=0.03) for x in raw[:99]
    )


@pytest.mark.parametrize("count", [0, 2, 300])
def test_confidence_never_falls_as_the_beams_chance_rises(count):
    backwards = [Outcome(1.0, False, False), Outcome(0.5, False, True)] * count
    fitted = calibrate(backwards)
    assert 0 < fitted.confidence(0.5, False) <= fitted.confidence(1.0, False) < 1
