import pytest

from benchmarks.curves import Curve, mean_curve
from benchmarks.learning_figures import against_random, of_strategy, with_margin


def curve(*scores, step=100):
    return Curve([(step * at, f1) for at, f1 in enumerate(scores, start=1)])


def test_the_margin_is_students():
    assert with_margin("f1", [1, 2, 3, 4, 5]) == pytest.approx(
        {"f1": 3, "f1_margin": 1.963}, abs=0.001
    )


def test_one_seed_has_no_margin():
    assert with_margin("f1", [7]) == {"f1": 7}


def test_learning_twice_as_fast_takes_half_the_words():
    fast, slow = curve(40, 60, 65, 70), curve(30, 40, 50, 60)
    assert against_random([fast] * 2, [slow] * 2)["words_vs_random"] == pytest.approx(0.5)


def test_the_control_takes_away_what_noise_gives():
    noisy = [curve(40, 62, 55, 60), curve(40, 50, 63, 58), curve(40, 50, 55, 62)]
    figures = against_random(noisy, noisy)
    assert figures["random_vs_itself"] < 0.8
    assert (figures["words_vs_random"], figures["mean_f1_gain"]) == pytest.approx((1, 0))


def test_longer_documents_are_no_gain():
    long, short = curve(20, 40, 60, 80, step=200), curve(10, 20, 30, 40)
    figures = against_random([long] * 2, [short] * 2)
    assert (figures["words_compared"], figures["words_vs_random"]) == (400, 1)


def test_a_run_that_falls_short_is_charged_every_word():
    figures = against_random([curve(10, 20)] * 2, [curve(50, 50)] * 2)
    assert (figures["words_vs_random"], figures["runs_short_of_random"]) == (2, 2)


def test_the_mean_curve_ends_with_the_shortest_run():
    assert mean_curve([curve(10, 20), curve(30, 40, 50)]) == curve(20, 30)


def test_a_strategys_figures_count_the_versions_that_were_turned_down():
    points = [
        {"documents": 10, "words": 100, "f1": 40, "promoted": True},
        {"documents": 50, "words": 300, "f1": 60, "promoted": False},
    ]
    figures = of_strategy([points] * 2, (100, 300))
    wanted = {"f1_after_10": 40, "f1_after_50": 60, "mean_f1": 50, "versions_turned_down": 2}
    assert {name: figures[name] for name in wanted} == pytest.approx(wanted)
