import random

from ml import Example, Mention
from ml.parser.augmentation.conjuncts import Swapper
from ml.parser.augmentation.coordinations import Grafter
from ml.parser.augmentation.families import Composer
from ml.parser.augmentation.mentions import Replacer
from ml.parser.augmentation.reshaping import cropped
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


def composed(*instances):
    return set(Composer(instances).sample(40, random.Random(0)))


SITE = instance("Then site rash.", "site rash"), instance("No site burn", "site burn")


def test_plain_mentions_that_begin_alike_are_listed_in_a_real_lists_wording():
    made = composed(instance("sore knees oder toes", "sore knees", "sore toes"), *SITE)
    assert instance("Then site burn oder rash.", "site burn", "site rash") in made
    assert instance("No site rash oder burn", "site rash", "site burn") in made
    assert all(len(one.mentions) == 2 for one in made)


def test_those_that_end_alike_are_listed_in_front_and_later_mentions_move():
    plain = instance("Bad arm ache, rash", "arm ache", "rash"), instance("Jaw ache", "Jaw ache")
    made = composed(instance("My hip/leg pain", "hip pain", "leg pain"), *plain)
    assert instance("Bad arm/Jaw ache, rash", "arm ache", "Jaw ache", "rash") in made


def test_a_label_that_never_splits_a_list_is_taught_none():
    whole = instance("sore knees or toes", "sore knees or toes")
    other = instance("sore knees or toes", "sore knees", "sore toes", label="B")
    assert composed(whole, other, *SITE) == set()


def test_a_word_that_is_a_mention_by_itself_shares_nothing_without_a_precedent():
    alone = instance("A rash", "rash"), instance("A burn", "burn")
    assert not composed(instance("sore knees or toes", "sore knees", "sore toes"), *SITE, *alone)
    assert composed(instance("site itch or ache", "site itch", "site ache"), *SITE, *alone)


def test_an_abbreviation_is_made_of_the_initials():
    real = instance("low bone mass (BM).", "low bone mass", "low BM")
    plain = instance("Saw raised heart rate.", "raised heart rate")
    made = composed(real, plain, instance("raised urea", "raised urea"))
    assert instance("Saw raised heart rate (HR).", "raised heart rate", "raised HR") in made


def test_a_plain_mention_gives_way_to_a_term_of_its_own_label_and_a_list_stays():
    own = instance("A rash, hip/leg pain", "rash", "hip pain", "leg pain")
    replacer = Replacer([instance("Rash", "Rash", label="B")], {"A": ["night sweats"] * 50})
    assert {replacer.vary(own, random.Random(seed)) for seed in range(40)} == {
        own,
        instance("A night sweats, hip/leg pain", "night sweats", "hip pain", "leg pain"),
    }


def test_cropping_keeps_the_list_and_cuts_no_mention():
    words = [f"w{chr(97 + at)}x" for at in range(26)]
    far, near = " ".join(words[:2]), " ".join(words[8:20])
    own = instance(f"{' '.join(words[:22])} hip/leg pain", far, near, "hip pain", "leg pain")
    rest = instance(f"{' '.join(words[8:22])} hip/leg pain", near, "hip pain", "leg pain")
    for seed in range(10):
        short = cropped(own, random.Random(seed))
        assert short.mentions == rest.mentions
        assert [x.word for x in short.tokens] == [x.word for x in rest.tokens]
