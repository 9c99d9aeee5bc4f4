from pathlib import Path

import pytest

from annotator.learning.triggers import set_triggers, start_what_is_due


@pytest.fixture
def train(bench, monkeypatch):
    """The real job, around a trainer that takes no time."""

    def run_trainer(request, run):
        Path(request["folder"]).mkdir(parents=True)
        counts = {"gold": 0, "predicted": 0, "right": 0}
        report = dict.fromkeys(("preset", "encoder", "notice", "device"), "")
        report |= dict.fromkeys(("mentions", "out_of_reach", "epochs"), 1)
        return {"scores": {"all": counts}, "report": report}

    monkeypatch.setattr("annotator.learning.training.run_trainer", run_trainer)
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
