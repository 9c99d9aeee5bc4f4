import pytest

from annotator.coding.word_parts import joined_by_text

TERMS = "code,term,synonyms\n1,Hypokalemia,\n2,Hyperkalemia,\n3,Hypoglycemia,hypo\n4,Kalemia,\n"
TEXT = "hypo- and hyperkalemia"


@pytest.fixture
def binding(bench, load_terms, bind, settings):
    settings.SUTURE_EMBEDDER = "none"
    load_terms(TERMS, "two")
    bench.load({"a.txt": TEXT, "a.ann": "T1\tADR 0 4;15 22\thypo kalemia\n"})
    return bind(finds_mentions=False)


@pytest.mark.parametrize("phrase", ["hypo kalemia", "severe hypo kalemia"])
def test_the_picker_offers_the_whole_word_first(bench, binding, phrase):
    assert bench.get(f"{binding}/candidates/", phrase=phrase)[0]["term"] == "Hypokalemia"


def test_the_whole_words_code_is_suggested_for_a_drawn_mention(bench, binding):
    drawn = [{"label": "ADR", "fragments": [[0, 4], [15, 22]]}]
    path = f"documents/{bench.document('a')['id']}/suggested-details/"
    details = bench.post(path, {"mentions": drawn}).json()["suggested_details"]
    assert [x["name"] for x in details if x["kind"] == "code"] == ["T:1"]


def test_the_whole_words_code_is_proposed_for_an_uncoded_phrase(bench, binding):
    [proposal] = bench.get(f"{binding}/proposals/")
    assert proposal["codes"][0]["term"] == "Hypokalemia"


@pytest.mark.parametrize(
    ("phrase", "text", "searched"),
    [
        ("hypo kalemia", TEXT, "hypokalemia"),
        ("hip pain", "hip and knee pain", "hip pain"),
        ("hip pain", "", "hip pain"),
    ],
)
def test_a_server_is_asked_for_the_word_that_the_text_has_in_parts(phrase, text, searched):
    assert joined_by_text(phrase, text) == searched
