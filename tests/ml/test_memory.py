import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml import Mention, Suggestion
from ml.memory import Finished, Memory
from ml.mentions import tidy
from tests.support.corpus import POSTS


def mention(text, words, label="ADR"):
    return Mention(label, tuple(re.search(rf"\b{x}\b", text).span() for x in words.split(" … ")))


def finished(text, *accepted, rejected=()):
    return Finished(
        text, [mention(text, x) for x in accepted], [mention(text, x) for x in rejected]
    )


def words(text, suggestions):
    return [" … ".join(text[s:e] for s, e in one.mention.fragments) for one in suggestions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MUSCLE  Pain", ["MUSCLE  Pain"]),
        ("muscle\npain", ["muscle … pain"]),
        ("muscle pain, fatigue", ["muscle pain", "muscle … fatigue"]),
        ("muscle cramps or fatigue", ["muscle … fatigue"]),
        ("muscle fatigue", ["muscle fatigue"]),
        ("muscle is fine but fatigue stays", []),
        ("muscle cramps. And fatigue", []),
        ("muscle painkiller", []),
    ],
)
def test_a_pattern_is_found_again_where_its_gap_is_alike(text, expected):
    memory = Memory([finished("muscle pain and fatigue", "muscle pain", "muscle … fatigue")])
    assert words(text, memory.suggest(text)) == expected


def test_the_longest_phrase_wins_unless_the_shorter_has_been_accepted_inside_one():
    documents = [finished("pain", "pain"), finished("back pain", "back pain")]
    assert words("back pain", Memory(documents).suggest("back pain")) == ["back pain"]
    documents.append(finished("leg pain", "leg pain", "pain"))
    assert words("back pain", Memory(documents).suggest("back pain")) == ["back pain", "pain"]


def beside(memory, text, annotation):
    return words(text, memory.suggest(text, annotations=[mention(text, annotation)]))


@pytest.mark.parametrize("annotation", ["left liver bed", "liver", "left liver"])
def test_nothing_is_suggested_in_around_or_across_an_annotation(annotation):
    memory = Memory([finished("liver bed", "liver bed")])
    assert beside(memory, "left liver bed", annotation) == []


def test_a_phrase_is_suggested_inside_annotations_if_it_is_marked_there_as_often_as_not():
    nested = finished("liver cyst", "liver cyst", "liver")
    plain = finished("liver lobe", "liver lobe")
    found = [beside(Memory([nested, *[plain] * n]), "liver bed", "liver bed") for n in (1, 2)]
    assert found == [["liver"], []]


def test_a_label_that_is_usually_nested_nests_with_any_of_its_phrases():
    def drug(text, name, treatment=None):
        around = [mention(text, treatment, "Treatment")] if treatment else []
        return Finished(text, [mention(text, name, "Drug"), *around])

    memory = Memory([drug("calmex", "calmex"), *[drug("oral zorva", "zorva", "oral zorva")] * 2])
    text = "calmex drops"
    found = [
        words(text, memory.suggest(text, annotations=[mention(text, text, label)]))
        for label in ("Treatment", "ADR")
    ]
    assert found == [["calmex"], []]


def test_a_sign_is_suggested_only_where_it_stands_as_it_was_accepted():
    memory = Memory([Finished("CD3 (-)", [Mention("Result", ((5, 6),))])])
    found = memory.suggest("follow-up - CD20 (-)")
    assert [one.mention.fragments for one in found] == [((18, 19),)]


def test_part_of_a_hyphenated_word_is_suggested_only_if_the_project_marks_such_parts():
    text, documents = "calmex-induced, calmex-free, anti-calmex", [finished("calmex", "calmex")]
    assert Memory(documents).suggest(text) == []
    documents.append(finished("zorva-induced rash", "zorva"))
    assert [one.mention.fragments for one in Memory(documents).suggest(text)] == [((0, 6),)]


def test_a_phrase_is_trusted_as_far_as_it_has_been_marked():
    marked, passed = finished("a cold", "cold"), finished("a cold day")
    confidences = [
        [round(one.confidence, 2) for one in Memory(documents).suggest("cold")]
        for documents in ([marked], [marked] * 5, [marked, passed], [marked, marked, passed])
    ]
    assert confidences == [[0.62], [0.89], [], [0.56]]


def test_two_rejections_silence_a_model_and_two_more_for_each_acceptance():
    refusal = finished("no worries", rejected=["worries"])
    of_a_model = [Suggestion(Mention("ADR", ((0, 7),)), 0.9)]
    accepted = [finished("worries", "worries")]
    memories = [[refusal], [refusal] * 2, [refusal] * 3 + accepted, [refusal] * 4 + accepted]
    assert [len(Memory(x).suggest("worries", of_a_model)) for x in memories] == [1, 0, 1, 0]


def test_beside_a_model_it_fills_gaps_and_offers_its_own_boundaries():
    text = "brain fog and hives"
    memory = Memory([finished(text, "brain fog", "hives")])
    together = memory.suggest(text, [Suggestion(mention(text, "fog"), 0.9)])
    assert words(text, together) == ["fog", "hives"]
    assert together[0].alternatives == ((mention(text, "brain fog"),),)


@given(st.text("ab ,\n\r.ß😀\u200b́", max_size=30), st.data())
def test_suggestions_are_well_formed_whatever_the_text(text, data):
    cuts = st.lists(st.integers(0, len(text)), min_size=4, max_size=4).map(sorted)
    marked = [Mention("X", ((a, b), (c, d))) for a, b, c, d in data.draw(st.lists(cuts))]
    found = [one.mention for one in Memory([Finished(text, marked)]).suggest(text)]
    assert len(set(found)) == len(found)
    assert all(x.fragments and x.fragments == tidy(text, x.fragments) for x in found)


def test_a_memory_that_builds_on_an_earlier_one_equals_a_fresh_one():
    finished = [
        Finished(post.text, post.mentions[: number % 4]) for number, post in enumerate(POSTS)
    ]
    memory = Memory([])
    for start in range(len(finished) - 20, -1, -1):
        memory, fresh = (
            Memory(finished[start : start + 20], memory),
            Memory(finished[start : start + 20]),
        )
        assert [memory.suggest(x.text) for x in POSTS] == [fresh.suggest(x.text) for x in POSTS]
