import pytest

from ml import Mention
from ml.conventions import observe, words_of


def answers(text, *phrases):
    """By choice and answer, the words. A phrase has its fragments between ellipses."""
    mentions = [
        Mention("ADR", tuple((text.index(x), text.index(x) + len(x)) for x in phrase.split(" … ")))
        for phrase in phrases
    ]
    found = {}
    for _, word, choice, answer in observe(text, mentions).elements():
        found.setdefault((choice, answer), []).append(word)
    return {key: " ".join(sorted(words)) for key, words in found.items()}


def test_a_coordination_answers_each_choice_once():
    text = "I had Severe pain in my hips and knees"
    assert answers(text, "pain in my hips", "pain in … knees") == {
        ("start", True): "pain",
        ("start", False): "severe",
        ("inside", True): "in my",
        ("inside", False): "and",
        ("end", True): "hips knees",
        ("end", False): "and",
        ("leading", True): "in pain",
        ("leading", False): "my",
        ("joining", True): "and",
        ("joining", False): "in my",
    }


def test_a_tail_is_shared_in_any_language():
    found = answers("Hüfte und Knie tun weh", "Hüfte … tun weh", "Knie tun weh")
    assert (found["trailing", True], found["joining", True]) == ("tun weh", "und")


def test_a_plain_list_shows_what_is_not_shared():
    found = answers("severe leg cramps and nausea", "severe leg cramps", "nausea")
    assert found["leading", False] == "severe"


def test_a_repeated_word_was_no_choice():
    found = answers("pain in my hip and my leg", "pain in my hip", "pain in … my leg")
    assert ("leading", False) not in found


@pytest.mark.parametrize("text", ["It was severe. Rash: today", "severe\nRash\ntoday"])
def test_a_word_of_another_sentence_is_not_left_out(text):
    assert set(answers(text, "Rash")) == {("start", True), ("end", True)}


def test_a_long_gap_says_nothing_of_its_words():
    assert ("inside", False) not in answers("legs have by now become sore", "legs … sore")


def test_a_part_of_a_word_counts_as_the_word():
    found = answers("hypo- and hyperkalemia", "hypo … kalemia", "hyperkalemia")
    assert (found["end", True], found["inside", False]) == ("hyperkalemia", "and")


def test_a_mention_with_no_word_counts_nothing():
    assert answers("a 😀 b", "😀") == {}


def test_words_are_spelled_as_the_editor_spells_them():
    assert words_of("Can\u2019t: 5 mg/kg, X-ray") == {"can't", "5", "mg/kg", ",", "x-ray"}
