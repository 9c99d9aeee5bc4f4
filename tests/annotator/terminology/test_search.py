import pytest

from annotator.errors import UserError
from annotator.terminology.models import Terminology
from tests.support import terminologies as made

HEART, MUSCLE = "Ischemic heart injury", "Muscle pain"


def test_what_typing_finds(shelf):
    shelf.load(made.rf2())
    expected = {
        "att heart": [HEART],
        "HAERT atack": [HEART],
        "muscle": ["Muscle", MUSCLE],
        "musc": ["Muscle", MUSCLE],
        "sóre": [MUSCLE],
        made.HEART_ATTACK: [HEART],
        "9990000": [HEART],
        "apoplexy": [],
        "rheumatism": [],
        made.OLD: [],
        'heart" OR "muscle': [],
        "* ( -": [],
        "": [],
    }
    assert {query: shelf.terms(query) for query in expected} == expected
    assert shelf.search("attack")[0]["matched"] == "Heart attack"
    assert shelf.terms("rheum", "--inactive") == ["Muscular rheumatism"]
    assert shelf.terms("muscle", "--branch", made.FINDING) == [MUSCLE]
    with pytest.raises(UserError, match="no concept 5"):
        shelf.terms("muscle", "--branch", "5")


def test_accents_and_scripts_do_not_matter(shelf):
    shelf.load({"t.csv": "code,term\n1,Ménière’s disease\n2,Œdème\n3,Головная боль\n4,偏头痛\n"})
    queries = ("menieres", "Meniere's dis", "oedeme", "БОЛЬ голов", "头痛")
    assert [[x["code"] for x in shelf.search(query)] for query in queries] == [[x] for x in "11234"]


def test_the_exact_term_is_found_among_thousands_that_hold_its_words(shelf):
    rows = "".join(f"{n},pain in place {n}\n" for n in range(3000))
    shelf.load({"t.csv": f"code,term\n{rows}p,painter\nq,Pain\n"})
    assert shelf.terms("pain", "--limit", 2) == ["Pain", "painter"]
    assert shelf.terms("2999 place") == ["pain in place 2999"]


def test_everyday_wording_and_codes_with_or_without_their_prefix(shelf):
    terms = ["Hip pain", "Leg cramp", "Headache", "Swelling of the foot", "Ear anomaly"]
    shelf.load({"t.csv": "code,term\n" + "".join(f"HP:000{n},{x}\n" for n, x in enumerate(terms))})
    queries = ("pain in hip", "my leg cramps", "hedach", "swollen feet", "anomalies of the ears")
    assert [shelf.terms(query) for query in queries] == [[x] for x in terms]
    for query in ("0002", "hp:0002", "HPO:HP:0002", "HP_0002"):
        assert shelf.terms(query) == ["Headache"]
    shelf.load({"t.csv": "code,term\n25064002,Headache\n"})
    assert shelf.terms("SCTID: 25064002") == ["Headache"]


def test_pages_neither_repeat_nor_miss_a_concept(shelf):
    rows = "".join(f"{n},{'x ' * (n % 3)}{'pains' if n % 2 else 'pain'} {n}\n" for n in range(700))
    shelf.load({"t.csv": f"code,term\n{rows}"})
    source = Terminology.objects.get().source
    pages = [source.search("pains", limit=90, offset=at) for at in range(0, 720, 90)]
    assert sorted(int(x.code) for page in pages for x in page) == list(range(700))


@pytest.mark.parametrize(
    ("release", "wanted"),
    [
        (made.rf2(), ["Clinical finding", HEART, MUSCLE]),
        (made.meddra(), ["General", "Nerves"]),
        ({"t.csv": "code,term\n1,Headache\n"}, []),
    ],
)
def test_the_top_branches_are_offered_before_anything_is_typed(shelf, release, wanted):
    shelf.load(release)
    url = f"/api/v1/terminologies/{Terminology.objects.get().pk}/branches/"
    assert [x["term"] for x in shelf.bench.api.get(url).json()] == wanted
