import pytest

from ml.terms.abbreviations import abbreviations_in
from ml.terms.finding import Match, find_terms
from ml.terms.lexicon import Lexicon, Term
from ml.terms.ranking import Ranker
from ml.terms.reliability import LEAST, Reliability
from ml.terms.stems import stem_of

NAMES = """Abnormality of the ear; Abnormality of the hand; Abnormality of the foot
Hip pain; Knee pain; Pain; Fatigue; Muscle pain; Muscle fatigue; Fall; WAS; Branchial fistula; Into
Atrial septal defect; Graves disease
Wonky elbow = Crooked elbow; Wonky toe = Crooked toe; Crooked spine; Preauricular pit; Gastric ulcer
Sleepy; Limb pain
Oedema; Hepatitis; Hepatitis A; Vitamin A deficiency; Left-to-right shunt; 头痛"""
TERMS = [
    (names.split("=")[0].strip(), name.strip())
    for names in NAMES.replace("\n", ";").split(";")
    for name in names.split("=")
]


@pytest.fixture(scope="module")
def ranker(tmp_path_factory):
    terms = [Term(at, *x) for at, x in enumerate(TERMS)]
    Lexicon.of(lambda: terms).save(file := tmp_path_factory.mktemp("lexicon") / "l.npz")
    return Ranker(Lexicon.load(file), lambda ids: {x: terms[x] for x in ids})


def found(text, ranker, *, inside=False):
    matches = (x for x in find_terms(text, ranker) if inside or not x.is_inside)
    return [" … ".join(text[a:b] for a, b in x.fragments) for x in matches]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Two branchial fistulae and edema.", ["branchial fistulae", "edema"]),
        ("He has pain in his hips.", ["pain in his hips"]),
        ("Minor anomalies of the ear", ["anomalies of the ear"]),
        ("a wonky spine", ["wonky spine"]),
        ("pre-auricular pits", ["pre-auricular pits"]),
        ("hand and foot anomalies", ["hand … anomalies", "foot anomalies"]),
        ("ear, hand or foot anomalies", ["ear … anomalies", "hand … anomalies", "foot anomalies"]),
        ("pain in the hip or the knee", ["pain in the hip", "pain in the … knee"]),
        ("muscle pain and fatigue", ["muscle pain", "muscle … fatigue"]),
        ("muscle pain, leg cramps and fatigue", ["muscle pain", "fatigue"]),
        ("muscle pain, fatigue", ["muscle pain", "fatigue"]),
        ("I can't sleep. Extreme pain", ["pain"]),
        ("On the hand, foot anomalies", ["foot anomalies"]),
        ("Graves’ disease, or Graves' disease", ["Graves’ disease", "Graves' disease"]),
        ("hip pain and knee swelling", ["hip pain"]),
        ("Hip. Pain\nKnee", ["Pain"]),
        ("It was falling into place; falls; WAS", ["falls", "WAS"]),
        ("an ulcer in the gastric wall", []),
        ("hepatitis A, hepatitis a week ago", ["hepatitis A", "hepatitis"]),
        ("vitamin A deficiency", ["vitamin A deficiency"]),
        ("a right-to-left shunt, a left to right shunt", ["left to right shunt"]),
        ("An atrial septal defect (ASD). ASDs close.", ["atrial septal defect", "ASD", "ASDs"]),
        ("A wide area survey (WAS). The WAS ended.", []),
        ("他有头痛。", ["头痛"]),
    ],
)
def test_terms_are_found_however_they_are_worded(ranker, text, wanted):
    assert found(text, ranker) == wanted


def test_terms_nest(ranker):
    assert found("knee pain", ranker, inside=True) == ["knee pain", "pain"]


def test_a_letter_is_no_article(ranker):
    ranked = ranker.rank(["hepatitis a", "a hepatitis"])
    assert [x[0].term.text for x in ranked] == ["Hepatitis A", "Hepatitis"]


def test_a_drawn_coordination_gets_the_concepts_of_its_readings(ranker):
    [ranked] = ranker.rank_drawn(["hand and foot anomalies"])
    assert [x.term.text for x in ranked[:2]] == [
        "Abnormality of the hand",
        "Abnormality of the foot",
    ]


@pytest.mark.parametrize(
    "words",
    ["naevi nevus", "tumours tumor", "dysplastic dysplasia", "feet foot", "stenoses stenosis"],
)
def test_forms_of_a_word_have_one_stem(words):
    assert len(set(map(stem_of, words.split()))) == 1


def test_only_what_spells_an_abbreviation_out_defines_it():
    text = (
        "Her BMI (body mass index) rose (Fig), with acute kidney injury (AKI; n = 2) in May (UK)."
    )
    assert abbreviations_in(text) == {
        **dict.fromkeys(["AKI", "AKIs"], "acute kidney injury"),
        **dict.fromkeys(["BMI", "BMIs"], "body mass index"),
    }


def test_a_kind_of_match_is_trusted_as_far_as_it_is_marked():
    free, inside, reworded = (
        Match((), "exact"),
        Match((), "exact", True),
        Match((), "reworded", True),
    )
    at_first, later = Reliability(), Reliability([(free, True), (inside, False)] * 10)
    assert LEAST < at_first.of(inside) < at_first.of(free) < later.of(free)
    assert later.of(inside) < LEAST
    assert later.of(reworded) < LEAST
