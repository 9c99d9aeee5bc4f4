from annotator.jobs.runner import run_job
from ml import Example, Mention
from tests.support.corpus import POSTS, brat_files
from tests.support.project import add


def check(bench):
    job = run_job(bench.post("learning/second-look/").json()["id"])
    assert job.state == "succeeded", job.error
    return bench.get("learning/second-look/")


def test_slips_are_listed_until_they_are_mended_or_upheld(bench):
    drug, whole, apart = POSTS[0].mentions
    dropped = Example(POSTS[0].text, [whole, apart])
    cut = Example(POSTS[1].text, [*POSTS[1].mentions[:2], Mention("ADR", ((53, 62),))])
    bench.load(brat_files(POSTS[2:]), "--accepted", "--split", "train")
    bench.load(brat_files([dropped], "dropped"), "--accepted", "--split", "train")
    bench.load(brat_files([cut], "cut"), "--accepted", "--split", "holdout")
    first_two = {x["name"]: x for x in check(bench)[:2]}
    assert first_two["dropped-00"]["proposed"] == [
        {"label": "Drug", "words": "zorvatin", "details": ""}
    ]
    assert first_two["cut-00"]["proposed"] == [
        {"label": "ADR", "words": "muscle … stiffness", "details": ""}
    ]

    bench.edit("dropped-00", add("T3", "Drug", (2, drug.fragments[0][1])))
    bench.put(f"learning/second-look/{first_two['cut-00']['id']}/", {"dismissed": True})
    assert not {x["name"] for x in bench.get("learning/second-look/")} & set(first_two)
    assert "cut-00" not in {x["name"] for x in check(bench)}
