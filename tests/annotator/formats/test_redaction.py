import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.records import FileMention, Outgoing
from annotator.formats.redaction.dates import shifted
from annotator.formats.redaction.patterns import identifiers_in
from annotator.formats.redaction.replacing import Redacted, Redaction


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("date", "Seen on 2021-03-04T10:00.", "2021-03-04"),
        ("date", "Seen 4.3.21.", "4.3.21"),
        ("date", "on the 4th of March, 2021, she", "4th of March, 2021"),
        ("date", "since Sept. 4, 2021.", "Sept. 4, 2021"),
        ("date", "until 4 May.", "4 May"),
        ("date", "in March 2021", "March 2021"),
        ("record", "MRN: 48-2210 was", "48-2210"),
        ("record", "NHS number 943 476 5919.", "943 476 5919"),
        ("record", "under K1234567.", "K1234567"),
        ("phone", "Ring +44 (20) 7946 0018.", "+44 (20) 7946 0018"),
        ("phone", "on (555) 010-4477 today", "(555) 010-4477"),
        ("phone", "Tel 020 7946 0018", "020 7946 0018"),
        ("email", "<a.b+c@mail.example.org>.", "a.b+c@mail.example.org"),
        ("web", "(see https://example.org/a?b=2021-03-04).", "https://example.org/a?b=2021-03-04"),
    ],
)
def test_a_pattern_finds_the_identifier_and_no_more(name, text, words):
    assert [(x, text[a:b]) for x, (a, b) in identifiers_in(text)] == [(name, words)]


def test_doses_and_results_fit_no_pattern():
    text = (
        "BP 120/80, 2 may help, 1-0-1, 5/325 mg, 2400000 units, platelets 150000/uL, 0.5-1.0, 3/4"
    )
    assert not list(identifiers_in(text))


@pytest.mark.parametrize(
    ("words", "order", "moved"),
    [
        ("2021-03-04", "", "2021-02-02"),
        ("14/03/21", "mdy", "12/02/21"),
        ("3/4/2021", "mdy", "2/2/2021"),
        ("3/4/2021", "", None),
        ("1st of January 2021", "", "2nd of December 2020"),
        ("04-MAR-21", "", "02-FEB-21"),
        ("31 February 2021", "", None),
        ("March 2021", "", None),
    ],
)
def test_a_whole_date_moves_and_keeps_its_spelling(words, order, moved):
    assert shifted(words, -30, order) == moved


TEXT = "".join(chr(0x4E00 + at) for at in range(24))  # each character stands once
fragments = st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=6, unique=True).map(
    lambda ends: tuple(zip(sorted(ends)[::2], sorted(ends)[1::2], strict=False))
)


@given(st.lists(st.tuples(st.sampled_from(["Name", "ADR"]), fragments), max_size=5))
def test_marked_words_go_and_every_mention_keeps_its_other_words(drawn):
    mentions = [FileMention(f"T{at}", *x) for at, x in enumerate(drawn)]
    old = Outgoing("n", TEXT, "", mentions, {}, "accepted", "train")
    new = Redacted(old, ["Name"], Redaction(), -1).document("m", ())

    def words(text, mention):
        return "".join(text[a:b] for a, b in mention.fragments)

    gone = {x for mention in mentions if mention.label == "Name" for x in words(TEXT, mention)}
    assert [x for x in new.text if x in TEXT] == [x for x in TEXT if x not in gone]
    for before, after in zip(mentions, new.mentions, strict=True):
        was, now = words(TEXT, before), words(new.text, after)
        assert [x for x in now if x in TEXT] == [x for x in was if x not in gone]
        assert now.count("[") == now.count("]")
        assert ("[" in now) == bool(gone & set(was))
