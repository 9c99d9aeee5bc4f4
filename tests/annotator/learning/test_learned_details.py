"""Attributes and links that a model has learned, from training to the page and the export."""

import json
from dataclasses import replace

import pytest

from annotator.jobs.runner import run_job
from annotator.learning.models import Vectors
from annotator.learning.suggestions import vectors
from tests.support import files
from tests.support.linked_corpus import REPORTS, linked_files
from tests.support.servers import once

CONF = """\
[entities]
Drug
ADR
[relations]
Caused_by\tArg1:ADR, Arg2:Drug
[events]
[attributes]
Negated\tArg:ADR
Severity\tArg:ADR, Value:mild|severe
"""
NEW = REPORTS[0]
CAUSE, OTHER, HAD, LACKED = NEW.mentions


@pytest.fixture
def learned(bench):
    work = linked_files(REPORTS[12:]) | {"annotation.conf": CONF}
    bench.load(work, "--accepted", "--split", "train")
    bench.load(linked_files(REPORTS[2:12], "held"), "--accepted", "--split", "holdout")
    bench.load({"a.txt": NEW.text}, "--split", "train")
    assert "Promoted" in bench.run("train", "P").text
    return bench


def links_in(answer):
    def words(span):
        return NEW.text[slice(*span["fragments"][0])]

    return [
        (words(x["mention"]), words(x["target"]))
        for x in answer["suggested_details"]
        if x["target"]
    ]


def ask(bench, *mentions):
    body = {"mentions": [vars(x) for x in mentions]}
    return bench.post(f"documents/{bench.document('a')['id']}/suggested-details/", body).json()


def test_the_model_takes_over_what_it_does_better_and_its_suggestions_score(learned):
    [version] = learned.get("learning/versions/")
    servers = {x["name"]: x["suggested_by"] for x in version["scores"]["types"]}
    assert servers == {"Caused_by": "model", "Severity": "model", "Negated": "rule"}
    assert version["scores"]["links"]["f1"] == 100

    learned.run("preannotate", "P")
    assert links_in(learned.document("a")) == [(HAD.quote(NEW.text), CAUSE.quote(NEW.text))]
    predicted = files.write(learned.fresh("predicted"), learned.export("--suggestions"))
    gold = dict(zip(["a.txt", "a.ann"], linked_files([NEW]).values(), strict=True))
    said = learned.run("score", files.write(learned.fresh("gold"), gold), predicted, "--json")
    scores = json.loads(said.text)
    assert [scores[x]["f1"] for x in ("all", "attributes", "links")] == [100] * 3


def test_a_reshaped_mention_waits_for_vectors_that_there_was_no_room_for(learned, monkeypatch):
    monkeypatch.setattr(vectors, "ROOM", 0)
    learned.run("preannotate", "P")
    assert not Vectors.objects.exists()
    assert len(links_in(learned.document("a"))) == 1

    [(start, end)] = CAUSE.fragments
    longer = replace(CAUSE, fragments=((start, end + len(" daily")),))
    waiting = ask(learned, longer, OTHER, HAD, LACKED)
    assert (waiting["details_state"], links_in(waiting)) == ("waiting_for_worker", [])
    lone = ask(learned, replace(LACKED, fragments=((LACKED.fragments[0][0], len(NEW.text) - 1),)))
    assert [x["name"] for x in lone["suggested_details"]] == ["Negated"]
    learned.run("preannotate", "P")
    ready = ask(learned, longer, OTHER, HAD, LACKED)
    assert ready["details_state"] == "ready"
    assert links_in(ready) == [(HAD.quote(NEW.text), longer.quote(NEW.text))]


@once
def test_the_second_look_finds_a_wrong_value(bench):
    link, negation, severity = NEW.details
    other = {"mild": "severe", "severe": "mild"}[severity.value]
    slip = replace(NEW, details=[link, negation, replace(severity, value=other)])
    bench.load(linked_files(REPORTS[1:]), "--accepted", "--split", "train")
    bench.load(linked_files([slip], "slip"), "--accepted", "--split", "holdout")
    assert run_job(bench.post("learning/second-look/").json()["id"]).state == "succeeded"
    [found] = (x for x in bench.get("learning/second-look/") if x["name"] == "slip-00")
    sides = [found[side][0]["details"] for side in ("annotated", "proposed")]
    assert sides == [f"Severity: {other}", f"Severity: {severity.value}"]
