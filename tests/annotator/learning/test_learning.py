import pytest

import ml
from annotator.editing.models import AnnotationSet
from annotator.errors import UserError
from annotator.jobs.models import Job
from annotator.jobs.runner import run_job
from annotator.learning import preannotation
from annotator.learning.promotion import judge
from annotator.learning.services import catch_up
from ml import Counts
from tests.support.corpus import POSTS, ann_of, brat_files
from tests.support.project import decide, set_status


def trained(bench):
    bench.load(brat_files(POSTS[12:]), "--accepted", "--split", "train")
    bench.load(brat_files(POSTS[2:12], "held"), "--accepted", "--split", "holdout")
    bench.load({"a.txt": POSTS[0].text, "b.txt": POSTS[1].text})
    return bench.run("train", "P")


def test_suggestions_are_no_annotations_and_a_rejection_outlives_retraining(bench, monkeypatch):
    assert "Promoted" in trained(bench).text
    assert bench.document("a")["suggestions_state"] == "waiting_for_worker"
    loads, load = [], ml.load
    monkeypatch.setattr(ml, "load", lambda folder: loads.append(folder) or load(folder))
    monkeypatch.setattr(preannotation, "_TURN_SECONDS", 0)
    sets = list(AnnotationSet.objects.values())
    bench.run("preannotate", "P")
    bench.load({"c.txt": POSTS[0].text})
    bench.run("preannotate", "P")
    assert (len(loads), list(AnnotationSet.objects.values())) == (1, sets)
    assert bench.export("--suggestions")["b.ann"].count("\n") == 3
    assert bench.export("--all")["b.ann"] == ""

    drug = POSTS[0].mentions[0]
    bench.edit("a", decide("rejected", drug.label, *drug.fragments))
    bench.edit("held-00", set_status("open"))
    bench.run("train", "P", "--seed", 1)
    bench.run("preannotate", "P")
    current = bench.get("learning/")["current"]
    assert (current["number"], current["training_documents"], current["holdout_documents"]) == (
        2,
        36,
        9,
    )
    labels = {name: [s["label"] for s in bench.document(name)["suggestions"]] for name in "ac"}
    assert labels == {"a": ["ADR", "ADR"], "c": ["Drug", "ADR", "ADR"]}
    assert "held-00.ann" in bench.export("--suggestions")

    bench.edit("held-01", set_status("open"))
    catch_up()
    run_job(Job.objects.get(state="queued").pk)
    assert bench.document("held-01")["suggestions_state"] == "ready"


def test_a_worse_model_is_kept_from_the_annotators(bench):
    trained(bench)
    spoiled = {f"bad-{n}.txt": post.text for n, post in enumerate(POSTS * 3)}
    spoiled |= {f"bad-{n}.ann": ann_of(p).replace("ADR", "X") for n, p in enumerate(POSTS * 3)}
    bench.load(spoiled, "--accepted", "--split", "train")
    assert "Not promoted" in bench.run("train", "P").text
    learning = bench.get("learning/")
    assert (learning["current"]["number"], learning["latest"]["number"]) == (1, 2)


def test_what_cannot_start_is_explained(bench):
    assert "No document is accepted" in bench.post("learning/train/").json()["detail"]
    bench.load(brat_files(POSTS[:1]), "--accepted", "--split", "holdout")
    for command, cause in (("train", "in the holdout"), ("preannotate", "no model yet")):
        with pytest.raises(UserError, match=cause):
            bench.run(command, "P")


def test_the_button_only_queues_one_job(bench):
    bench.load(brat_files(POSTS[:2]), "--accepted", "--split", "train")
    assert [bench.post("learning/train/").status_code for _ in range(2)] == [202, 409]
    training = bench.get("learning/")["training"]
    assert (training["state"], training["waiting_for_worker"]) == ("queued", True)


@pytest.mark.parametrize(
    ("candidate", "current", "promoted"),
    [
        (Counts(100, 100, 0), None, True),
        (Counts(19, 19, 0), Counts(19, 19, 19), True),
        (Counts(100, 100, 77), Counts(100, 100, 80), True),
        (Counts(100, 100, 75), Counts(100, 100, 80), False),
        (Counts(10_000, 10_000, 7_900), Counts(10_000, 10_000, 8_000), False),
    ],
)
def test_promotion_allows_for_the_holdouts_noise(candidate, current, promoted):
    assert judge(candidate, current).promote == promoted
