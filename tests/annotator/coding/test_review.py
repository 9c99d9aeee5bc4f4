import uuid

import pytest

from annotator.coding import recoding
from annotator.errors import UserError
from tests.support.project import add, detail, set_status


@pytest.fixture
def binding(bench, bind, monkeypatch):
    monkeypatch.setattr(recoding, "AT_ONCE", 1)
    files = {}
    for name, word in zip("abcde", ("Ache", "ache", "ACHE", "ache", "itch"), strict=True):
        files |= {f"{name}.txt": word, f"{name}.ann": f"T1\tADR 0 4\t{word}\n"}
    bench.load(files, "--accepted")
    bench.edit("d", set_status("skipped"))
    return bind()


def until_done(bench, path, body=None):
    steps = [bench.post(path, body).json()]
    while not steps[-1]["is_done"]:
        steps.append(bench.post(path, body).json())
    return sum(step["changed"] for step in steps), sum(step["kept"] for step in steps)


def recode(bench, binding, **wanted):
    body = {"id": uuid.uuid4(), **wanted}
    changed, _ = until_done(bench, f"{binding}/recodings/", body)
    return changed, lambda: until_done(bench, f"recodings/{body['id']}/undo/")


def codes(bench, names="abcd"):
    return [
        " ".join(sorted(f"{x['name']}@{x['release']}" for x in bench.document(name)["details"]))
        for name in names
    ]


def listed(bench, binding, showing):
    groups = bench.get(f"{binding}/phrases/", showing=showing)["results"]
    return [(x["phrase"], x["uncoded"], [way["mentions"] for way in x["codings"]]) for x in groups]


def test_equal_phrases_are_coded_at_once_and_that_is_undone(bench, binding):
    assert listed(bench, binding, "uncoded") == [("ache", 3, []), ("itch", 1, [])]
    bench.edit("a", detail("code", "T1", "T:12", "Muscle fatigue"))
    changed, undo = recode(bench, binding, phrase="ache", code="11")
    assert (changed, codes(bench)) == (2, ["T:12@one", "T:11@one", "T:11@one", ""])
    assert listed(bench, binding, "uncoded") == [("itch", 1, [])]
    assert listed(bench, binding, "inconsistent") == [("ache", 0, [2, 1])]

    changed, undo_overwriting = recode(bench, binding, phrase="ache", code="11", overwrite=True)
    assert (changed, listed(bench, binding, "inconsistent")) == (1, [])
    assert [x["mentions"] for x in bench.get("recodings/")] == [1, 2]
    assert undo_overwriting() == (1, 0)
    bench.edit("c", detail("code", "T1", "T:13", "Rash"))
    assert (undo(), codes(bench)) == ((2, 0), ["T:12@one", "", "T:13@one", ""])


def test_no_suitable_concept_is_a_decision_and_an_unknown_code_is_refused(bench, binding):
    recode(bench, binding, phrase="itch", code="NO_CONCEPT")
    assert listed(bench, binding, "uncoded") == [("ache", 3, [])]
    assert bench.get(f"{binding}/retired/") == []
    wrong = {"id": uuid.uuid4(), "phrase": "ache", "code": "77"}
    assert "no active concept 77" in bench.post(f"{binding}/recodings/", wrong).json()["detail"]


def test_a_retired_code_is_listed_and_stays_until_its_replacement_is_applied(
    bench, binding, load_terms
):
    recode(bench, binding, phrase="ache", code="11")
    bench.edit("a", detail("code", "T1", "T:13", "Rash"))
    load_terms(
        "code,term,active,replaced by\n11,Myalgia,no,16\n16,Ache,no,15;11\n"
        "13,Rash,,\n15,Sore muscle,,\n",
        "two",
    )
    [retired] = bench.get(f"{binding}/retired/")
    assert (retired["code"], retired["mentions"]) == (
        {"code": "11", "term": "Myalgia", "release": "one"},
        3,
    )
    assert [concept["code"] for concept in retired["replacements"]] == ["15"]
    before = codes(bench, "ab")
    assert before == ["T:11@one T:13@one", "T:11@one"]
    _, undo = recode(bench, binding, replacing="11", code="15")
    assert codes(bench, "ab") == ["T:13@one T:15@two", "T:15@two"]
    assert bench.get(f"{binding}/retired/") == []
    assert (undo(), codes(bench, "ab")) == ((3, 0), before)


def test_a_terminology_that_is_in_use_is_removed_only_by_force(bench, binding):
    with pytest.raises(UserError, match="in use, by 1 label"):
        bench.run("terminology", "remove", "T")
    assert "Removed T" in bench.run("terminology", "remove", "T", "--force").text


@pytest.fixture
def read_twice(bench, bind):
    """The manager and Ann agree on two uncoded mentions."""
    bench.load({"a.txt": "ache ache"}, "--labels", "ADR")
    bench.put("doubling/", {"percent": 100})
    for person in (bench.colleague("ann"), bench):
        person.edit("a", add("T1", "ADR", (0, 4)), add("T2", "ADR", (5, 9)), set_status("accepted"))
    return bind()


def test_a_reviewer_who_was_a_reader_recodes_the_reference_and_no_reading(bench, read_twice, user):
    assert recode(bench, read_twice, phrase="ache", code="11")[0] == 2
    assert (bench.export()["a.ann"].count("T:11"), bench.document("a")["state"]) == (2, "accepted")
    assert "T:11" not in bench.export("--annotator", user.username)["a.ann"]


def test_an_undo_is_not_held_up_by_an_edit_of_another_mention(bench, read_twice):
    _, undo = recode(bench, read_twice, phrase="ache", code="11")
    bench.edit("a", detail("code", "T2", "T:11", None), detail("code", "T2", "T:13", "Rash"))
    assert (undo(), codes(bench, "a")) == ((1, 1), ["T:13@one"])


def test_a_second_readers_picker_knows_nothing_of_the_first_readers_code(bench, bind):
    bench.load({"a.txt": "ache"}, "--labels", "ADR")
    binding, ann = bind(), bench.colleague("ann")
    bench.edit(
        "a", add("T1", "ADR", (0, 4)), detail("code", "T1", "T:13", "Rash"), set_status("accepted")
    )

    def offered(**query):
        return "13" in [
            x["code"] for x in ann.get(f"{binding}/candidates/", phrase="ache", **query)
        ]

    assert (offered(), offered(document=ann.document("a")["id"])) == (True, False)
    bench.post("assignments/", {"users": [ann.user.pk]})
    assert not offered()
