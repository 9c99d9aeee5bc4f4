from hypothesis import given
from hypothesis import strategies as st

from ml import Mention
from ml.tokens import TokenMention, split_sentences, to_tokens


def words(text):
    return [sentence.words for sentence in split_sentences(text)]


def test_sentences_end_at_line_ends_and_stops_but_not_abbreviations():
    assert words("Ask Dr. Who. It hurts\r\n\r\nS. Aureus 2.5mg") == [
        ["Ask", "Dr", ".", "Who", "."],
        ["It", "hurts"],
        ["S", ".", "Aureus", "2", ".", "5", "mg"],
    ]


def test_accents_and_emoji_stay_whole_and_a_byte_order_mark_is_no_token():
    assert words("\ufeffnai\u0308ve 👩‍⚕️头痛") == [["nai\u0308ve", "👩‍⚕️", "头", "痛"]]


@given(st.text())
def test_tokens_are_ordered_and_hold_every_letter(text):
    spans = [span for sentence in split_sentences(text) for span in sentence.spans]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    covered = {at for start, end in spans for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(text) if character.isalnum())


def test_a_mention_goes_to_tokens_and_back():
    [_, sentence] = sentences = split_sentences("😀 ok\nmuscle pain and fatigue")
    mention = Mention("ADR", ((5, 11), (21, 28)))
    assert to_tokens(sentences, [mention]) == [set(), {TokenMention("ADR", (0, 3))}]
    assert sentence.to_characters(TokenMention("ADR", (0, 3))) == mention


def test_part_of_a_word_widens_and_a_mention_across_sentences_is_in_none():
    mentions = [Mention("A", ((1, 3),)), Mention("B", ((0, 5), (6, 10)))]
    assert to_tokens(split_sentences("chest\npain"), mentions) == [{TokenMention("A", (0,))}, set()]
