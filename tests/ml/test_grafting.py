import random

from ml import Example, Mention
from ml.parser.grafting import Grafter
from ml.parser.lessons import lessons_of
from ml.parser.swapping import Swapper


def lesson(text, *phrases, label="A"):
    def mention(phrase):
        return Mention(
            label, tuple((text.index(x), text.index(x) + len(x)) for x in phrase.split())
        )

    return lessons_of(Example(text, [mention(phrase) for phrase in phrases]), 0)[0]


def grafts(*lessons):
    return set(Grafter(lessons).sample(10, random.Random(0)))


LEFT = lesson("My muscle pain and weakness.", "muscle pain", "muscle weakness")


def test_a_list_goes_on_from_another_sentence_and_makes_a_crossing():
    right = lesson("Had hip/leg pain, then rash.", "hip pain", "leg pain", "rash")
    crossing = ["hip pain", "leg pain", "hip weakness", "leg weakness", "rash"]
    assert grafts(LEFT, right) == {lesson("Had hip/leg pain and weakness, then rash.", *crossing)}


def test_a_list_is_also_put_in_front():
    right = lesson("Had joint/muscle aches", "joint aches", "muscle aches")
    crossing = ["muscle pain", "muscle weakness", "joint pain", "joint weakness"]
    assert lesson("My joint/muscle pain and weakness.", *crossing) in grafts(LEFT, right)


def test_nothing_is_grafted_across_labels_or_onto_a_word_that_is_the_whole_mention():
    assert (
        grafts(LEFT, lesson("Back pain", "Back pain", label="B"), lesson("Pain", "Pain")) == set()
    )


def test_crossing_ones_can_be_asked_for():
    single, listed = lesson("Bad pain", "Bad pain"), lesson("hip/leg pain", "hip pain", "leg pain")
    [crossing] = Grafter([LEFT, single, listed]).sample_crossing(1, random.Random(0))
    assert len(crossing.mentions) == 4


def test_a_conjunct_gives_way_to_one_from_its_own_list_and_later_mentions_move():
    source = lesson("sore knees, left hip", "sore knees", "sore left hip")
    own = lesson("Stiff knees/toes; rash", "Stiff knees", "Stiff toes", "rash")
    swapper = Swapper([source])
    assert {swapper.vary(own, random.Random(seed)) for seed in range(10)} == {
        own,
        lesson("Stiff left hip/toes; rash", "Stiff left hip", "Stiff toes", "rash"),
    }
