import pytest

import ml
from annotator.annotations.models import AnnotationSet
from annotator.errors import UserError
from annotator.jobs.models import Job
from annotator.jobs.runner import run_job
from annotator.learning.services import catch_up
from annotator.learning.suggestions import preannotation
from tests.support.corpus import POSTS, ann_of, brat_files
from tests.support.project import add, decide, set_status
from tests.support.servers import once


def trained(bench):
    bench.load(brat_files(POSTS[12:]), "--accepted", "--split", "train")
    bench.load(brat_files(POSTS[2:12], "held"), "--accepted", "--split", "holdout")
    bench.load({"a.txt": POSTS[0].text, "b.txt": POSTS[1].text})
    return bench.run("train", "P")


def test_suggestions_are_no_annotations_and_a_rejection_outlives_retraining(bench, monkeypatch):
    assert "Promoted" in trained(bench).text
    assert bench.document("a")["suggestions_state"] == "waiting_for_worker"
    bench.put("learning/queue/", {"strategy": "random", "blind_percent": 0})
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


@once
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


@once
def test_a_full_disk_fails_the_job_plainly_and_leaves_the_model_serving(bench, request):
    trained(bench)
    request.getfixturevalue("full_disk")
    with pytest.raises(UserError, match="The disk has no room"):
        bench.run("train", "P", "--epochs", 1)
    learning = bench.get("learning/")
    assert (learning["training"]["state"], learning["latest"]["number"]) == ("failed", 1)
    current = bench.project.model_versions.get().folder
    assert [x for x in current.parent.glob(f".*-{bench.project.pk}*/**/*") if x.is_file()] == []
    bench.run("preannotate", "P")
    assert len(bench.document("a")["suggestions"]) == 3


def test_scores_are_told_apart_by_label_and_by_what_the_annotator_saw(bench):
    bench.put("learning/queue/", {"strategy": "random", "blind_percent": 0})
    bench.load({"seen.txt": POSTS[0].text}, "--split", "holdout", "--labels", "Drug")
    bench.edit("seen", add("T1", "Drug", (0, 1)), set_status("accepted"))
    trained(bench)
    scores = bench.get("learning/")["current"]["scores"]
    assert [(x["label"], x["gold"]) for x in scores["labels"]] == [("ADR", 20), ("Drug", 11)]
    assert [(scores[x]["gold"], scores[x]["right"]) for x in ("aided", "blind")] == [
        (1, 0),
        (30, 30),
    ]
    [point] = bench.get("learning/progress/")["curve"]
    assert (point["words"], point["f1"]) == (36 * 13, scores["all"]["f1"])
