import random

from ml import Example, Mention
from ml.parser.augmentation.conjuncts import Swapper
from ml.parser.augmentation.coordinations import Grafter
from ml.parser.instances import lessons_of


def instance(text, *phrases, label="A"):
    def mention(phrase):
        return Mention(
            label, tuple((text.index(x), text.index(x) + len(x)) for x in phrase.split())
        )

    return lessons_of(Example(text, [mention(phrase) for phrase in phrases]), 0)[0]


def grafts(*instances):
    return set(Grafter(instances).sample(10, random.Random(0)))


LEFT = instance("My muscle pain and weakness.", "muscle pain", "muscle weakness")


def test_a_list_goes_on_from_another_sentence_and_makes_a_crossing():
    right = instance("Had hip/leg pain, then rash.", "hip pain", "leg pain", "rash")
    crossing = ["hip pain", "leg pain", "hip weakness", "leg weakness", "rash"]
    assert grafts(LEFT, right) == {instance("Had hip/leg pain and weakness, then rash.", *crossing)}


def test_a_list_is_also_put_in_front():
    right = instance("Had joint/muscle aches", "joint aches", "muscle aches")
    crossing = ["muscle pain", "muscle weakness", "joint pain", "joint weakness"]
    assert instance("My joint/muscle pain and weakness.", *crossing) in grafts(LEFT, right)


def test_nothing_is_grafted_across_labels_or_onto_a_word_that_is_the_whole_mention():
    assert (
        grafts(LEFT, instance("Back pain", "Back pain", label="B"), instance("Pain", "Pain"))
        == set()
    )


def test_crossing_ones_can_be_asked_for():
    single, listed = (
        instance("Bad pain", "Bad pain"),
        instance("hip/leg pain", "hip pain", "leg pain"),
    )
    [crossing] = Grafter([LEFT, single, listed]).sample_crossing(1, random.Random(0))
    assert len(crossing.mentions) == 4


def test_a_conjunct_gives_way_to_one_from_its_own_list_and_later_mentions_move():
    source = instance("sore knees, left hip", "sore knees", "sore left hip")
    own = instance("Stiff knees/toes; rash", "Stiff knees", "Stiff toes", "rash")
    swapper = Swapper([source])
    assert {swapper.vary(own, random.Random(seed)) for seed in range(10)} == {
        own,
        instance("Stiff left hip/toes; rash", "Stiff left hip", "Stiff toes", "rash"),
    }
