import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml import Mention
from ml.splitting import LONGEST_SENTENCE, split
from ml.tokens import Gap, TokenMention, to_tokens

NOTE = (
    "Pt. is a 61 y.o. man with a h/o Type 2 diabetes who presents with crushing chest pain, "
    "shortness of breath and swelling of both ankles. He was seen by Dr. Okafor and takes 2.5 mg "
    "of Warfarin b.i.d. for atrial fibrillation. No fever."
)


def sentences(text):
    return [text[s.spans[0][0] : s.spans[-1][1]] for s in split(text)]


def tokens(text, joined=0):
    return [passage.tokens for passage in split(text, joined)]


def test_a_stop_ends_a_sentence_unless_it_abbreviates():
    assert [sentence[-14:] for sentence in sentences(NOTE)] == [
        "f both ankles.",
        " fibrillation.",
        "No fever.",
    ]
    assert sentences("头痛。发热") == ["头痛。", "发热"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n  "])
def test_hard_wrapped_prose_reads_as_if_it_were_not(line_end):
    for width in range(40, 101):
        assert tokens(line_end.join(textwrap.wrap(NOTE, width))) == tokens(NOTE), width


@pytest.mark.parametrize(
    "lines",
    [
        ["nausea", "vomiting", "rash"],
        ["Severe pain in the left lower leg and ankle", "Nausea after every meal today", "Rash"],
        ["- sharp pain in the left knee when climbing stairs", "- swelling of both ankles"],
        ["1. Sharp pain in the left knee when climbing stairs", "2. Swelling", "(a) rash"],
        ["Complaint: sharp pain in the left knee when climbing", "Past history: gout"],
        ["The most common adverse reactions in this trial were:", "nausea"],
        ["Swelling of the ankles and feet      12 (4%)     3 (1%)", "rash     2 (1%)     0"],
        ["Swelling of the ankles and feet\t12 (4%)\t3 (1%) of all", "rash\t2\t0"],
    ],
)
def test_items_headings_and_rows_stay_apart(lines):
    assert sentences("\n".join(lines)) == lines


def test_cells_and_sentences_are_told_from_words():
    [passage] = tokens("hip/leg pain\t3\n\nrash", joined=64)
    gaps = [Gap.BREAK, Gap.NONE, Gap.NONE, Gap.BLANK, Gap.WIDE, Gap.NONE, Gap.BREAK]
    assert [token.gap for token in passage] == gaps


def test_lines_and_cells_get_the_stops_that_prose_would_have():
    [passage] = split("Seen:\nrash\tleg cramps\t12\nflu.\nfever", 64)
    assert (
        " ".join(word for word, _ in passage.tokens) == "Seen : rash ; leg cramps 12 . flu . fever"
    )
    assert passage.unwritten == {3, 7}


def test_neighbours_join_as_far_as_they_fit_and_endless_text_is_cut_at_a_comma():
    assert [len(p) for p in split("Ab cd. " * 5, 7)] == [6, 6, 3]
    cut = split("leg pain, " * 300)
    assert max(map(len, cut)) <= LONGEST_SENTENCE
    assert {passage.tokens[-1].word for passage in cut} == {","}


def test_accents_and_emoji_stay_whole_and_a_byte_order_mark_is_no_token():
    [passage] = tokens("\ufeffnai\u0308ve 👩‍⚕️头痛")
    assert [token.word for token in passage] == ["nai\u0308ve", "👩‍⚕️", "头", "痛"]


@given(st.text() | st.text("aB1. ,\n\r\t\ufeff\x1f"), st.integers(0, 9))
def test_tokens_are_ordered_and_hold_every_letter(text, joined):
    spans = [span for passage in split(text, joined) for span in passage.spans]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    covered = {at for start, end in spans for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(text) if character.isalnum())


def test_a_mention_goes_to_tokens_and_back():
    [_, passage] = passages = split("😀 ok\nmuscle pain and fatigue")
    mention = Mention("ADR", ((5, 11), (21, 28)))
    assert to_tokens(passages, [mention]) == [set(), {TokenMention("ADR", (0, 3))}]
    assert passage.to_characters(TokenMention("ADR", (0, 3))) == mention


def test_no_fragment_holds_a_line_end():
    [passage] = split("chest \r\n pain", 64)
    [[mention]] = to_tokens([passage], [Mention("A", ((0, 13),))])
    assert mention.tokens == (0, 2)
    assert passage.to_characters(mention).fragments == ((0, 5), (9, 13))


def test_part_of_a_word_widens_and_a_mention_across_passages_is_in_none():
    mentions = [Mention("A", ((1, 3),)), Mention("B", ((0, 5), (6, 10)))]
    assert to_tokens(split("chest\npain"), mentions) == [{TokenMention("A", (0,))}, set()]
