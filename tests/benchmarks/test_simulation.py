from annotator.corpus.models import Project
from benchmarks.simulation import Simulation
from ml.selection import words_in
from tests.support.corpus import POSTS


def test_a_run_trains_when_the_product_does_and_charges_the_holdout(bench):
    points = Simulation(POSTS, POSTS[:4], "varied", 1).run(30)
    project = Project.objects.get(name="varied_1")
    accepted = project.documents.filter(status="accepted")
    assert [(x["documents"], x["holdout"]) for x in points] == [(10, 0), (30, 6)]
    assert points[-1]["words"] == sum(words_in(x.text) for x in accepted)
    assert points[-1]["f1"] > 50
    assert [x.settings["seed"] for x in project.model_versions.all()] == [1, 1]
