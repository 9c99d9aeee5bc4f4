"""Suggested attributes, links and codes before any training, and what becomes of them."""

import csv
import io
import json

import pytest

from annotator.learning.training.snapshots import take_snapshot
from annotator.projects.templates import apply_template
from tests.support.project import add, detail, set_status

TEXT = "On Lipitor I had cramps but no fever."
DRUG, CRAMPS, FEVER = (3, 10), (17, 23), (31, 36)
ANN = "T1\tDrug 3 10\tLipitor\nT2\tADR 17 23\tcramps\nT3\tADR 31 36\tfever\n"
NEGATION = {"kind": "attribute", "name": "Assertion", "value": "negated"}
NEGATION |= {"fragments": [list(FEVER)], "target": []}


@pytest.fixture
def post(bench):
    bench.project.attribute_types.all().delete()
    apply_template(bench.project, "adverse_drug_events")
    bench.load({"a.txt": TEXT, "a.ann": ANN}, "--split", "train")
    return bench


def worded(sent):
    def words(span):
        return span and TEXT[slice(*span["fragments"][0])]

    return {(words(x["mention"]), x["value"] or words(x["target"])) for x in sent}


def shown(bench):
    return worded(bench.document("a")["suggested_details"])


def rejecting(about, is_rejected=True):
    return {"kind": "reject_detail", "about": about, "is_rejected": is_rejected}


def test_loaded_mentions_get_suggestions_until_they_are_settled(post):
    links = {("cramps", "Lipitor"), ("fever", "Lipitor")}
    assert shown(post) == {("cramps", "present"), ("fever", "negated"), *links}
    post.edit("a", detail("attribute", "T3", "Assertion", "uncertain"))
    post.edit("a", detail("relation", "T2", "Caused by", "", "T1"))
    assert shown(post) == {("cramps", "present"), ("fever", "Lipitor")}
    post.edit("a", set_status("accepted"))
    assert shown(post) == set()
    assert "negated" not in post.export()["a.ann"]


def test_a_corpus_with_a_negation_of_its_own_gets_only_that_one(bench):
    bench.load({"a.txt": TEXT, "a.ann": ANN}, "--split", "train")
    assert [x["name"] for x in bench.document("a")["suggested_details"]] == ["Negated"]
    bench.load({"b.txt": TEXT + "!", "b.ann": ANN + "A1\tPOLARITY T3 NEG\n"})
    assert [x["name"] for x in bench.document("a")["suggested_details"]] == ["POLARITY"]


def test_details_follow_mentions_that_are_not_saved_and_no_blind_document_has_any(post):
    post.load({"b.txt": TEXT + " "}, "--split", "holdout")

    def ask(*spans, expect=200):
        mentions = [{"label": label, "fragments": [span]} for label, span in spans]
        path = f"documents/{post.document('b')['id']}/suggested-details/"
        answer = post.post(path, {"mentions": mentions})
        assert answer.status_code == expect
        return worded(answer.json().get("suggested_details", ()))

    post.put("learning/queue/", {"strategy": "random", "blind_percent": 100})
    assert ask(("ADR", FEVER)) == set()
    post.put("learning/queue/", {"strategy": "random", "blind_percent": 0})
    assert ask(("ADR", FEVER)) == {("fever", "negated"), ("fever", "Suspect drug")}
    assert ask(("ADR", FEVER), ("Drug", DRUG)) == {("fever", "negated"), ("fever", "Lipitor")}
    ask(("ADR", (31, 99)), expect=400)


def test_a_rejection_outlives_a_rename_and_can_be_taken_back(post):
    post.edit("a", rejecting(NEGATION))
    history = post.get(f"documents/{post.document('a')['id']}/history/")["results"]
    assert history[0]["changes"] == ["Rejected Assertion negated for “fever”"]
    type_ = post.project.attribute_types.get(name="Assertion")
    renaming = post.api.patch(f"{post.url}/attributes/{type_.pk}/", {"name": "Status"}, "json")
    assert renaming.status_code == 200
    assert ("fever", "negated") not in shown(post)
    assert post.document("a")["rejected_details"] == [NEGATION | {"name": "Status"}]
    post.edit("a", rejecting(NEGATION | {"name": "Status"}, False))
    assert ("fever", "negated") in shown(post)


def test_suggested_details_are_exported_in_every_format(post):
    post.edit("a", rejecting(NEGATION | {"value": "present", "fragments": [CRAMPS]}))
    lines = post.export("--suggestions")["a.ann"].splitlines()
    ids = {x.split("\t")[2]: x.split("\t")[0] for x in lines if x.startswith("T")}
    assert {x.split("\t")[1] for x in lines if not x.startswith("T")} == {
        f"Assertion {ids['fever']} negated",
        *(f"Caused_by Arg1:{ids[x]} Arg2:{ids['Lipitor']}" for x in ("cramps", "fever")),
    }
    written = post.export("--suggestions", "--format", "jsonl")["documents.jsonl"]
    record = json.loads(written.splitlines()[-1])
    assert [x["confidence"] for x in record["mentions"]] == [None] * 3
    assert sorted(x["confidence"] for x in record["details"]) == [0.4, 0.8, 0.8]
    table = post.export("--suggestions", "--format", "csv")["mentions.csv"]
    [row] = (x for x in csv.DictReader(io.StringIO(table)) if x["text"] == "fever")
    assert (row["attribute_confidences"], row["link_confidences"]) == ("0.8", "0.4")


def test_work_teaches_only_the_types_that_there_were_when_it_was_accepted(post):
    def untaught():
        return [{name for _, name in x.unannotated} for x in take_snapshot(post.project).train]

    post.edit("a", set_status("accepted"))
    assert post.post("attributes/", {"name": "Recurrent"}).status_code == 200
    post.load({"b.txt": "a rash"}, "--split", "train")
    post.edit("b", add("T1", "ADR", (2, 6)), set_status("accepted"))
    assert untaught() == [{"Recurrent"}, set()]

    with_one = {"c.txt": TEXT + "!", "c.ann": ANN + "A1\tRecurrent T2\n"}
    without = {"d.txt": TEXT + "?", "d.ann": ANN}
    post.load(with_one | without, "--accepted", "--split", "train")
    assert untaught()[2:] == [{"Assertion", "Severity", "Caused by", "Treated with"}] * 2
