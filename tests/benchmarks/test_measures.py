import pytest

from benchmarks import measures
from ml import Example, Mention, Suggestion


def at(text, *phrases):
    spans = ([(text.index(x), text.index(x) + len(x)) for x in p.split()] for p in phrases)
    return [Mention("A", tuple(fragments)) for fragments in spans]


def test_calibration_error_weighs_each_bins_gap():
    right, wrong = at("ache rash", "ache", "rash")
    found = [[Suggestion(right, 0.95), Suggestion(wrong, 0.95)], [Suggestion(right, 0.6)]]
    examples = [Example("ache rash", [right])] * 2
    assert measures.calibration_error(examples, found) == pytest.approx((0.9 + 0.4) / 3)


def test_only_a_miss_beside_a_wrong_suggestion_can_be_rescued():
    text = "bad ache, red rash, flu"
    ache, rash, flu, bad_ache, red_rash = at(text, "ache", "rash", "flu", "bad ache", "red rash")
    found = [Suggestion(bad_ache, 1, ((flu,), (ache,))), Suggestion(red_rash, 1, ((flu,),))]
    assert measures.rescue([Example(text, [ache, rash, flu])], [found]) == (1, 2)


def test_a_crossing_counts_only_whole_and_a_plain_list_is_none():
    text = "hip and leg pain / cramp; sore eye, ear, lip, toe"
    crossing = at(text, "hip pain", "leg pain", "hip cramp", "leg cramp")
    plain = at(text, "sore eye", "sore ear", "sore lip", "sore toe")
    tries = [crossing + plain, crossing[:3], crossing + at(text, "hip")]
    found = [[Suggestion(mention, 1) for mention in some] for some in tries]
    assert measures.crossings([Example(text, crossing + plain)] * 3, found) == (1, 3)
