from pathlib import Path

import pytest

from annotator.learning.training.triggers import set_triggers, start_what_is_due
from ml.presets import FEW_WORDS
from tests.support.model_folder import write_model
from tests.support.project import add, set_status


@pytest.fixture
def requests():
    return []


@pytest.fixture
def train(bench, monkeypatch, requests):
    """The real job, around a trainer that takes no time."""

    def run_trainer(request, run):
        write_model(Path(request["folder"]))
        report = dict.fromkeys(("preset", "encoder", "notice", "device", "system"), "")
        report |= dict.fromkeys(("mentions", "out_of_reach", "epochs"), 1)
        report["unread_tokens"] = len(request["unlabelled"]["texts"])
        report["is_shallow"] = len(requests) < 2
        requests.append(request)
        judged = {"scores": None, "verdict": (True, "Better.", None), "labels": ["ADR"]}
        return judged | {"report": report, "continued": bool(request["start"])}

    monkeypatch.setattr("annotator.learning.training.candidates.run_trainer", run_trainer)
    bench.load({"a.txt": "rash", "a.ann": "T1\tADR 0 4\trash\n"}, "--accepted", "--split", "train")
    return lambda times=1: [bench.run("train", "P").text for _ in range(times)][-1]


def current(bench):
    return bench.get("learning/")["current"]["number"]


def test_a_pinned_version_stays_until_it_is_unpinned(bench, train):
    train(2)
    bench.post("learning/versions/1/use/", {"pinned": True})
    assert "Version 1 is pinned" in train()
    assert current(bench) == 1
    bench.post("learning/versions/1/use/", {"pinned": False})
    train()
    assert current(bench) == 4


def test_old_versions_lose_their_files_but_not_the_one_to_roll_back_to(bench, train):
    train()
    bench.post("learning/versions/1/use/", {"pinned": True})
    train(4)
    bench.post("learning/versions/1/use/")
    train()
    versions = bench.project.model_versions.order_by("number")
    assert [x.number for x in versions if x.folder.exists()] == [1, 4, 5, 6]
    assert [x["number"] for x in bench.get("learning/versions/") if x["is_pruned"]] == [3, 2]
    assert "removed" in bench.post("learning/versions/2/use/").json()["detail"]
    assert current(bench) == 6


def test_a_training_by_hand_counts_for_the_triggers(bench, train):
    train()
    set_triggers(project=bench.project, after_documents=1, cron="", time_zone="UTC")
    start_what_is_due()
    assert bench.project.jobs.filter(kind="train").count() == 1


def test_a_training_continues_only_while_that_is_sound(bench, train):
    def start_after(*new, flags=()):
        files = {f"{name}.{kind}": x for name in new for kind, x in (("txt", name), ("ann", ""))}
        if files:
            bench.load(files, "--accepted", "--split", "train")
        bench.run("train", "P", *flags)
        return bench.get("learning/")["latest"]["continued_from"]

    assert [start_after(), start_after("b", "c"), start_after()] == [None, 1, None]
    bench.edit("b", add("T1", "ADR", (0, 1)))
    assert start_after() == 3
    bench.edit("c", set_status("skipped"))
    assert [start_after("d"), start_after("e")] == [None, 5]
    bench.post("learning/versions/5/use/")
    assert [start_after("f"), start_after("g", flags=["--afresh"])] == [None, None]
    assert start_after("h", flags=["--preset", "paper"]) is None


def test_unread_text_is_of_open_documents_outside_the_holdout(bench, train, requests):
    bench.load({"open.txt": "An open one", "skipped.txt": "A skipped one"}, "--split", "train")
    bench.load({"held.txt": "Of the holdout"}, "--split", "holdout")
    bench.edit("skipped", set_status("skipped"))
    train()
    assert requests[0]["unlabelled"] == {"texts": ["An open one"], "terms": {}}


def test_a_model_starts_again_when_a_document_that_it_read_unannotated_is_gone(bench, train):
    def start_after(name):
        bench.load({f"{name}.txt": name, f"{name}.ann": ""}, "--accepted", "--split", "train")
        train()
        return bench.get("learning/")["latest"]["continued_from"]

    bench.load({"secret.txt": "Loaded by mistake"}, "--split", "train")
    assert [start_after("b"), start_after("c")] == [None, 1]
    bench.project.documents.filter(name="secret").delete()
    assert [start_after("d"), start_after("e")] == [None, 3]
    bench.load({"other.txt": "Not for this project"}, "--split", "train")
    assert start_after("f") == 4
    bench.edit("other", set_status("skipped"))
    assert start_after("g") is None


def test_a_shallow_first_model_gives_way_once_there_are_enough_words(bench, train):
    def start_after(name, words):
        files = {f"{name}.txt": f"{name} " * words, f"{name}.ann": ""}
        bench.load(files, "--accepted", "--split", "train")
        train()
        return bench.get("learning/")["latest"]["continued_from"]

    sizes = {"b": 1, "c": FEW_WORDS - 2, "d": 1, "e": 1}
    assert [start_after(*one) for one in sizes.items()] == [None, 1, None, 3]
