from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from annotator.coding import proposing
from annotator.learning.models import ModelVersion
from ml import Mention, ModelError, Opinion, Suggestion
from tests.support.project import add, detail


def terms(bench, binding, phrase):
    return [concept["term"] for concept in bench.get(f"{binding}/candidates/", phrase=phrase)]


def suggested(bench, name):
    document = bench.document(name)
    return [
        (document["text"][slice(*x["fragments"][0])], [code["name"] for code in x["codes"]])
        for x in document["suggestions"]
    ]


def test_candidates_are_the_projects_decisions_and_then_like_terms_within_the_branch(
    bench, bind, monkeypatch
):
    binding = bind(branch="1")
    assert terms(bench, binding, "Muscle  fatigue") == ["Muscle fatigue", "Myalgia"]
    assert terms(bench, binding, "really bad musle pain")[0] == "Myalgia"
    assert terms(bench, binding, "spots everywhere") == []
    bench.load({"a.txt": "muscle fatigue, spots"})
    coding = [add("T1", "ADR", (0, 14)), detail("code", "T1", "T:11", "Myalgia")]
    bench.edit("a", *coding, add("T2", "ADR", (16, 21)), detail("code", "T2", "T:13", "Rash"))
    assert terms(bench, binding, "Muscle fatigue")[:2] == ["Myalgia", "Muscle fatigue"]
    assert terms(bench, binding, "spots everywhere")[0] == "Rash"
    assert terms(bench, binding, "zorbly") == []
    monkeypatch.setattr("annotator.coding.ranking.NEWEST_DECISIONS", 1)
    assert terms(bench, binding, "Muscle fatigue")[0] == "Myalgia"
    with pytest.raises(AssertionError, match="no concept 7"):
        bind(branch="7")


def test_a_terminology_suggests_mentions_before_there_is_a_model(bench, bind):
    bench.load({"a.txt": "It was a Sore Head, muscle pain. Muscle. Pain; WAS"}, "--split", "train")
    bind()
    assert suggested(bench, "a") == []
    bind(finds_mentions=True, branch="1")
    assert suggested(bench, "a") == [
        ("Sore Head", ["T:999000011000000103"]),
        ("muscle pain", ["T:11"]),
        ("WAS", ["T:14"]),
    ]


def test_terms_are_not_suggested_inside_annotations(bench, bind):
    files = {"a.txt": "bad muscle pain; sore head", "a.ann": "T1\tADR 0 15\tbad muscle pain\n"}
    bench.load(files, "--split", "train")
    bind(finds_mentions=True, branch="1")
    assert [words for words, _ in suggested(bench, "a")] == ["sore head"]


def test_codes_arrive_with_the_preannotation_if_they_are_likely(
    bench, bind, load_terms, monkeypatch
):
    bind()
    ann = "T1\tADR 0 11\titchy spots\nN1\tReference T1 T:13\tRash\n"
    bench.load({"done.txt": "itchy spots", "done.ann": ann}, "--accepted", "--split", "holdout")
    bench.load({"a.txt": "itchy spot, 9"}, "--split", "train")
    empty = {"settings": {}, "report": {}, "snapshot": {}}
    ModelVersion.objects.create(project=bench.project, number=1, is_current=True, **empty)
    made = [Suggestion(Mention("ADR", (span,)), 0.9) for span in ((0, 10), (12, 13))]
    model = SimpleNamespace(heads=None, weigh=lambda texts: [Opinion(made, {})])
    monkeypatch.setattr("annotator.learning.suggestions.predictor._model_of", lambda version: model)
    bench.run("model", "P", "--encoder", "none")
    bench.run("preannotate", "P")
    assert suggested(bench, "a") == [("itchy spot", ["T:13"]), ("9", [])]
    assert bench.export("--all")["a.ann"] == ""
    load_terms("code,term,active\n1,Finding,yes\n13,Rash,no\n")
    assert suggested(bench, "a")[0] == ("itchy spot", [])


def test_an_embedder_that_could_not_be_had_is_tried_again_for_the_next_version(monkeypatch):
    tries = Mock(side_effect=[ModelError("No hub."), len])
    monkeypatch.setattr(proposing, "_loaded", tries)
    assert [proposing._embedder("a/b", version) for version in (1, 1, 2)] == [None, None, len]
