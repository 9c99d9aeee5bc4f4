import csv

import pytest

from annotator.errors import UserError
from annotator.jobs.runner import run_job
from tests.support.corpus import POSTS, brat_files
from tests.support.project import remove


@pytest.fixture
def bench(bench):
    bench.load(brat_files(POSTS[:20]), "--accepted", "--split", "train")
    bench.load(brat_files(POSTS[20:24], "held"), "--accepted", "--split", "holdout")
    return bench


def table(bench, title):
    tables = bench.get("comparison/")["finished"]["tables"]
    return next((at, x) for at, x in enumerate(tables) if x["title"] == title)


def test_the_command_cross_validates_and_writes_both_files(bench, tmp_path):
    out = [tmp_path / "a.csv", tmp_path / "a.html"]
    bench.project.labels.filter(name="Drug").update(name="<b>")
    said = bench.run(
        "compare", "P", "--systems", "crf", "fofe", "--folds", 2, "--epochs", 15, "--out", *out
    )
    assert "2-fold cross-validation" in said.text
    rows = csv.reader(out[0].read_text("utf-8-sig").splitlines())
    values = {tuple(row[:4]): row[4] for row in rows}
    assert values["Scores", "strict", "Discontinuous only: F1", "crf"] == "100.0"
    assert values["Scores", "strict", "Discontinuous only: F1", "fofe"] == "0.0"
    assert float(values["Is the difference real?", "", "crf and fofe", "At least"]) > 0
    assert values["Is the difference real?", "", "crf and fofe", "Ahead"] == "crf"
    page = out[1].read_text()
    for shown in (" ".join(said.text.split()), page, values["How it was run", "", "", ""]):
        assert "fofe has no encoder. Each was held to 15 epochs" in shown
    assert page.count("data:image/svg+xml") == 10
    assert not any(x in page for x in ("<b>", "zorvatin", "http"))
    assert not bench.project.model_versions.exists()
    assert "Scores" not in bench.run("compare", "P", "--systems").text
    assert bench.run("compare", "P", "--last").text == said.text


def test_the_job_goes_on_from_its_last_training_with_the_work_as_it_was(bench):
    job = bench.post("comparison/", {"systems": ["crf"], "labels": ["ADR"]}).json()
    assert bench.post("comparison/", {"systems": []}).status_code == 409
    assert run_job(job["id"]).state == "queued"
    bench.edit("held-00", remove("T3"))
    assert run_job(job["id"]).state == "succeeded"
    at, scores = table(bench, "Scores")
    assert [cell["text"] for cell in scores["rows"][2]["cells"]] == ["8", "100.0"]
    found = bench.get("comparison/examples/", table=at, row=8, column=1)["results"]
    assert [x["name"] for x in found] == [f"held-0{n}" for n in range(4)]
    assert (found[0]["mention"], found[0]["verdicts"]) == ("leg … weakness", {"crf": "right"})
    bench.api.delete(f"{bench.url}/documents/{found[0]['document']}/")
    assert bench.get("comparison/examples/", table=at, row=8, column=1)["count"] == 3
    assert bench.get("comparison/examples/", table=at, row=8, column=1)["gold"] == 3


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--folds", 1], "2 to 20"),
        (["--labels", "X"], "no label"),
        (["--last"], "no finished"),
        (["--last", "--systems", "crf"], "takes no --systems"),
    ],
)
def test_what_cant_be_compared_is_explained(bench, flags, said):
    with pytest.raises(UserError, match=said):
        bench.run("compare", "P", *flags)


def test_another_system_can_be_the_preannotator_and_travels(bench, tmp_path):
    bench.load({"new.txt": POSTS[30].text}, "--split", "train")
    said = bench.run("train", "P", "--system", "crf", "--preset", "fast").text
    assert "crf has no use for --preset." in said
    assert "Later trainings use transition" in said
    bench.run("model", "P", "--system", "crf", "--export", tmp_path / "m.suture-model")
    bench.load(brat_files(POSTS[24:26], "more"), "--accepted", "--split", "train")
    assert "(crf, " in bench.run("train", "P").text
    bench.run("model", "Q", "--import", tmp_path / "m.suture-model")
    bench.load({"new.txt": POSTS[30].text}, project="Q")
    bench.run("preannotate", "Q")
    assert bench.export("--suggestions", project="Q")["new.ann"].count("\n") == 3
    bench.load(brat_files(POSTS[:6]), "--accepted", "--split", "train", project="Q")
    assert "continued" not in bench.run("train", "Q", "--epochs", 1).text
