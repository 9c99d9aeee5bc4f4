"""What becomes of a model's suggestions between the worker and the page."""

from types import SimpleNamespace

import pytest

from annotator.learning.models import ModelVersion
from ml import Mention, Opinion, Suggestion
from tests.support.project import decide

TEXT = "bad muscle\r\npain"
WRAPPED, BAD, PAIN = ((4, 10), (12, 16)), ((0, 3),), ((12, 16),)
ALTERNATIVES = ((Mention("Degree", BAD), Mention("ADR", PAIN)), (Mention("ADR", BAD + PAIN),))


@pytest.fixture
def suggested(bench, monkeypatch):
    bench.load({"a.txt": TEXT}, "--labels", "ADR", "Degree")
    empty = {"settings": {}, "report": {}, "snapshot": {}}
    ModelVersion.objects.create(project=bench.project, number=1, is_current=True, **empty)
    made = [Suggestion(Mention("ADR", WRAPPED), 0.4, ALTERNATIVES)]
    model = SimpleNamespace(heads=None, weigh=lambda texts: [Opinion(made, {})])
    monkeypatch.setattr("annotator.learning.suggestions.predictor.model_of", lambda version: model)
    bench.run("preannotate", "P")
    return lambda: bench.document("a")["suggestions"]


def test_confidence_and_alternatives_reach_the_page(suggested):
    [shown] = suggested()
    assert shown["confidence"] == 0.4
    assert shown["alternatives"] == [
        [{"label": "Degree", "fragments": [[0, 3]]}, {"label": "ADR", "fragments": [[12, 16]]}],
        [{"label": "ADR", "fragments": [[0, 3], [12, 16]]}],
    ]


def test_a_rejected_mention_is_in_no_alternative(bench, suggested):
    bench.edit("a", decide("rejected", "Degree", *BAD))
    assert [len(reading) for reading in suggested()[0]["alternatives"]] == [1]


@pytest.mark.parametrize("fragments", [WRAPPED, ((4, 16),)])
def test_a_suggestion_across_a_line_end_stays_rejected(bench, suggested, fragments):
    bench.edit("a", decide("rejected", "ADR", *fragments))
    assert suggested() == []


def test_a_model_that_knows_former_labels_suggests_todays(bench, suggested):
    ids = dict(bench.project.labels.values_list("name", "id"))
    bench.post(f"labels/{ids['ADR']}/merge/", {"into": ids["Degree"]})
    assert [(x["label"], x["alternatives"]) for x in suggested()] == [("Degree", [])]
    bench.load({"b.txt": TEXT})
    bench.run("preannotate", "P")
    [shown] = bench.document("b")["suggestions"]
    assert {x["label"] for x in [shown, *shown["alternatives"][0]]} == {"Degree"}
