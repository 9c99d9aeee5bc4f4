import pytest

from tests.support.project import add, set_status


def save(bench, text):
    response = bench.api.patch(f"{bench.url}/", {"guideline": text}, format="json")
    return response.json()["guideline_version"]


def names(bench, **filters):
    return [x["name"] for x in bench.get("documents/", **filters)["results"]]


@pytest.fixture(autouse=True)
def documents(bench):
    bench.load({f"{x}.txt": f"rash {x}" for x in "abcd"}, "--labels", "ADR")


def test_a_version_is_rewritten_until_a_document_is_accepted_under_it(bench):
    assert [save(bench, x) for x in ("Mark", "Mark rashes.")] == [1, 1]
    bench.edit("a", set_status("accepted"))
    bench.edit("a", set_status("open"))
    assert [save(bench, x) for x in ("Mark rashes.", "Mark itch", "Mark itches.")] == [1, 2, 2]
    texts = [bench.get(f"guideline/versions/{n}/")["text"] for n in (1, 2)]
    assert texts == ["Mark rashes.", "Mark itches."]


def test_the_list_shows_and_filters_by_version(bench):
    for name in "abc":
        bench.edit(name, set_status("accepted"))
        if name != "c":
            save(bench, f"After {name}")
    assert [x["guideline_version"] for x in bench.get("documents/")["results"]] == [0, 1, 2, None]
    assert [names(bench, guideline_version=n) for n in range(3)] == [["a"], ["b"], ["c"]]
    assert names(bench, earlier_guideline=True) == ["a", "b"]
    listed = [(x["number"], x["author"], x["documents"]) for x in bench.get("guideline/versions/")]
    assert listed == [(2, "terminologist", 1), (1, "terminologist", 1)]


def test_an_adjudicated_document_has_the_version_of_its_adjudication(bench):
    save(bench, "First")
    bench.put("doubling/", {"percent": 100})
    bench.colleague("ann").edit("a", add("T1", "ADR", (0, 4)), set_status("accepted"))
    bench.colleague("bob").edit("a", set_status("accepted"))
    save(bench, "Second")
    path = f"documents/{bench.document('a')['id']}/adjudication/"
    bench.post(path, {"basis": bench.get(path)["basis"], "choices": [[0]]})
    assert (bench.document("a")["guideline_version"], save(bench, "Third")) == (2, 3)


def test_a_version_says_which_words_changed_and_under_which_heading(bench):
    save(bench, "# Drugs\nMark brands.\n# Reactions\nMark every rash.")
    bench.edit("a", set_status("accepted"))
    save(bench, "# Drugs\nMark brands.\n# Reactions\nMark no rash.")
    [passage] = bench.get("guideline/versions/2/")["changes"]
    assert passage["heading"] == "Reactions"
    assert [tuple(x.values()) for x in passage["pieces"]] == [
        ("kept", "Mark "),
        ("removed", "every"),
        ("added", "no"),
        ("kept", " rash."),
    ]
    assert bench.get("guideline/versions/2/", since=2)["changes"] == []
