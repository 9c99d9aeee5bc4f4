import json

import pytest

from tests.support.ann import pair
from tests.support.project import add, decide, detail, set_status

TEXT = "😀 No rash, but a rash on calmex."
XMI = f"""<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
 xmlns:textsem="http:///org/apache/ctakes/typesystem/type/textsem.ecore"
 xmlns:refsem="http:///org/apache/ctakes/typesystem/type/refsem.ecore">
<textsem:SignSymptomMention xmi:id="2" sofa="1" begin="6" end="10" polarity="-1"
 ontologyConceptArr="3" subject="patient"/>
<refsem:UmlsConcept xmi:id="3" codingScheme="SCT" code="7" cui="C1" preferredText="Rash"/>
<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="{TEXT}"/></xmi:XMI>"""


def suggested(bench, name):
    document = bench.document(name)
    assert (document["mentions"], document["status"]) == ([], "open")
    return [(x["label"], x["fragments"], x["confidence"]) for x in document["suggestions"]]


def test_a_language_models_spans_are_placed_by_their_words(bench):
    spans = [
        {"text": "RASH", "type": "ADR", "score": 0.9},
        {"text": "calmex", "label": "Drug", "start": 2, "end": 8},
        {"text": "hives", "label": "ADR"},
    ]
    said = bench.load(
        {"o.jsonl": json.dumps({"id": "a", "text": TEXT, "entities": spans})}, "--as-suggestions"
    )
    assert "1 document with 3 suggestions" in said.text
    assert "not in its text: 1" in said.text
    assert suggested(bench, "a") == [
        ("ADR", [[5, 9]], 0.9),
        ("ADR", [[17, 21]], 0.9),
        ("Drug", [[25, 31]], 0.5),
    ]
    assert not [x for x in bench.export() if x.endswith(".ann")]


def test_label_studios_prediction_is_taken_in_place_of_its_annotation(bench):
    def result(label):
        return [{"type": "labels", "value": {"start": 0, "end": 4, "labels": [label]}}]

    task = {"id": 1, "data": {"text": "rash"}, "annotations": [{"result": result("Drug")}]}
    task["predictions"] = [{"score": 0.7, "result": result("ADR")}]
    bench.load({"p.json": json.dumps([task])}, "--as-suggestions")
    assert suggested(bench, "1") == [("ADR", [[0, 4]], 0.7)]


def test_ctakes_brings_its_assertion_in_the_projects_own_words_and_its_code(bench):
    conf = (
        "[entities]\nSignSymptom\n[attributes]\nAssertion Arg:SignSymptom, Value:present|absent\n"
    )
    bench.load({"annotation.conf": conf, "a.txt": TEXT})
    assert "--as-suggestions" in bench.load({"a.txt.xmi": XMI}).text
    bench.load({"a.txt.xmi": XMI}, "--as-suggestions")
    assert suggested(bench, "a") == [("SignSymptom", [[5, 9]], 0.5)]
    document = bench.document("a")
    assert [(x["name"], x["value"]) for x in document["suggested_details"]] == [
        ("Assertion", "absent")
    ]
    assert [x["name"] for x in document["suggestions"][0]["codes"]] == ["SCT:7"]
    bench.edit("a", add("T1", "SignSymptom", (5, 9)), detail("code", "T1", "SCT:7", "Rash"))


def test_loaded_suggestions_follow_the_scheme_and_never_touch_work(bench):
    files = pair("a", TEXT, ("ADR", "rash"), ("Drug", "calmex"), more="R1\tBy Arg1:T1 Arg2:T2\n")
    bench.load(files, "--as-suggestions")
    by_rule = "A1\tNegated T1\n"
    label = bench.project.labels.get(name="ADR")
    bench.api.patch(f"{bench.url}/labels/{label.pk}/", {"name": "Reaction"}, format="json")
    assert (
        bench.export("--suggestions")["a.ann"]
        == files["a.ann"].replace("ADR", "Reaction") + by_rule
    )
    bench.edit("a", decide("rejected", "Drug", (25, 31)))
    assert [x[0] for x in suggested(bench, "a")] == ["Reaction"]
    bench.edit("a", set_status("accepted"))
    assert "It is finished" in bench.load(files, "--as-suggestions").text
    assert bench.export()["a.ann"] == ""


@pytest.fixture
def record(bench):
    more = (
        "A1\tNegated T1\nR1\tBy Arg1:T1 Arg2:E1\n#1\tAnnotatorNotes E1\tsure\nE1\tDrug:T2 Of:T1\n"
    )
    bench.load(pair("a", TEXT, ("ADR", "rash"), ("Drug", "calmex"), more=more), "--accepted")
    return json.loads(bench.export("--format", "jsonl")["documents.jsonl"])


def reloaded(bench, record, project):
    said = bench.load({"r.jsonl": json.dumps(record)}, project=project)
    lines = bench.export(project=project).get("a.ann", said.text).splitlines()
    return sorted(line.partition("\t")[2] or line for line in lines)


def test_a_script_may_change_a_records_details_or_its_ann(bench, record):
    whole = reloaded(bench, record, "Same")
    assert reloaded(bench, {x: y for x, y in record.items() if x != "ann"}, "Bare") == whole
    fewer = {"details": [x for x in record["details"] if x["kind"] != "attribute"]}
    assert reloaded(bench, record | fewer, "Fewer") == [x for x in whole if x != "Negated T1"]
    more = {"ann": record["ann"] + "A2\tSeverity T1 mild\n"}
    assert reloaded(bench, record | more, "More") == sorted([*whole, "Severity T1 mild"])
    assert "say different things" in str(reloaded(bench, record | fewer | more, "Both"))
