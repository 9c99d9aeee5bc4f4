import uuid

import pytest

from annotator.search.wording import pattern_for
from tests.support.project import change, decide, detail, remove


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("rash", "Rash, crash, rashes, rash-like", ["Rash", "rash"]),
        ("leg  pain", "leg\r\n  pain", ["leg\r\n  pain"]),
        ("can", "can't, can", ["can"]),
        ("can't", "CAN’T", ["CAN’T"]),
        ("naïve", "NAI\u0308VE naive", ["NAI\u0308VE"]),
        ("(+)", "ana (+) x", ["(+)"]),
        ("头痛", "有头痛和恶心", ["头痛"]),
    ],
)
def test_whole_words_match_in_any_spelling(phrase, text, found):
    assert pattern_for(phrase).findall(text) == found


@pytest.fixture
def label(bench):
    ann = "T1\tADR 2 6\trash\nT2\tADR 8 17\tskin rash\n"
    bench.load(
        {"a.txt": "😀 rash, skin rash, rash, Rash", "a.ann": ann, "b.txt": "a crash, a rash"}
    )
    bench.edit("a", decide("rejected", "ADR", (19, 23)))
    return bench.project.labels.get().pk


def labelled(bench, label, id_):
    matches = bench.get("matches/", phrase="rash", label=label)["results"]
    places = [match for match in matches if match["state"] in ("free", "labelled")]
    return bench.post(
        "labellings/", {"id": id_, "phrase": "rash", "label": label, "places": places}
    )


def test_matches_say_what_is_there_already(bench, label):
    matches = bench.get("matches/", phrase="rash", label=label)["results"]
    assert [x["state"] for x in matches] == ["labelled", "overlaps", "rejected", "free", "free"]
    assert [matches[-1][part] for part in ("before", "words", "after")] == [
        "a crash, a ",
        "rash",
        "",
    ]


def test_pages_of_matches_neither_skip_nor_repeat(bench, label, monkeypatch):
    monkeypatch.setattr("annotator.search.phrases.PAGE", 2)
    starts, since = [], "0-0"
    while since:
        page = bench.get("matches/", phrase="rash", label=label, since=since)
        starts.append([match["start"] for match in page["results"]])
        since = page["next"]
    assert starts == [[2, 13], [19, 25], [11]]


def test_labelling_applies_once_and_undoing_restores_the_files(bench, label):
    before, id_ = bench.export("--all"), uuid.uuid4()
    assert [labelled(bench, label, id_).json()["mentions"] for _ in range(2)] == [2, 2]
    files = bench.export("--all")
    assert files["a.ann"] == before["a.ann"] + "T3\tADR 25 29\tRash\n"
    assert files["b.ann"] == "T1\tADR 11 15\trash\n"
    assert bench.post(f"labellings/{id_}/undo/").json() == {
        "changed": 2,
        "kept": 0,
        "left": 0,
        "is_done": True,
    }
    assert (bench.export("--all"), bench.get("labellings/")) == (before, [])


@pytest.mark.parametrize("edit", [change("T1", "ADR", (9, 15)), detail("note", "T1", "", "new")])
def test_undoing_keeps_what_has_been_worked_on(bench, label, edit):
    labelled(bench, label, id_ := uuid.uuid4())
    bench.edit("b", edit)
    assert bench.post(f"labellings/{id_}/undo/").json() == {
        "changed": 1,
        "kept": 1,
        "left": 0,
        "is_done": True,
    }
    assert [len(bench.document(name)["mentions"]) for name in "ab"] == [2, 1]


def test_flags_are_listed_while_their_mentions_are_there(bench, label):
    bench.load({"c.txt": "an itch", "c.ann": "T1\tADR 3 7\tsomething else\n"})
    bench.edit("a", detail("question", "T2", "", "Is skin needed?"))
    asked, doubtful = bench.get("flags/")["results"]
    assert [asked[x] for x in ("mention", "words", "question")] == [
        "T2",
        "skin rash",
        "Is skin needed?",
    ]
    assert "something else" in doubtful["question"]
    bench.edit("a", remove("T2"))
    assert bench.get("flags/")["count"] == 1
