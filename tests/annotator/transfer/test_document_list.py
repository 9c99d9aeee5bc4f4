import pytest

from tests.support.project import change, detail


@pytest.fixture
def names(bench):
    bench.load(
        {
            "gap.txt": "hip or leg pain",
            "gap.ann": "T1\tADR 0 3;11 15\thip pain\nT2\tSite 7 10\tleg\n",
            "wrapped.txt": "hip\npain",
            "wrapped.ann": "T1\tADR 0 3;4 8\thip pain\n",
            "bare.txt": "ÜBELKEIT (50%)",
        }
    )
    return lambda **query: {x["name"] for x in bench.get("documents/", **query)["results"]}


def test_one_mention_meets_all_conditions_and_a_line_end_is_no_gap(bench, names):
    labels = dict(bench.project.labels.values_list("name", "id"))
    assert names(label=labels["ADR"]) == {"gap", "wrapped"}
    assert names(discontinuous=True) == {"gap"}
    assert names(discontinuous=True, label=labels["Site"]) == set()
    bench.edit("gap", change("T1", "ADR", (0, 15)))
    assert names(discontinuous=True) == set()


def test_a_question_flags_its_document_until_it_is_cleared(bench, names):
    bench.edit("gap", detail("question", "T2", "", "Which?"))
    assert names(flagged=True) == {"gap"}
    bench.edit("gap", detail("question", "T2", "", None))
    assert names(flagged=True) == set()


@pytest.mark.parametrize("search", ["übelkeit (", "50%", "BARE"])
def test_search_takes_any_case_and_no_pattern(names, search):
    assert names(search=search) == {"bare"}
