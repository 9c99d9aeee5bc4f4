from annotator.learning.models import ModelVersion, Preannotation, Suggestion
from annotator.learning.suggestions.storage import _insert_suggestions
from annotator.learning.training.versions import bring_labels
from tests.support.project import decide, detail


def test_its_mentions_go_with_what_is_said_of_them(bench, scheme):
    bench.edit("d", decide("rejected", "ADR", (0, 7)))
    scheme.send("delete", scheme.path("labels", "ADR"))
    document = bench.document("d")
    assert ([x["id"] for x in document["mentions"]], document["decisions"]) == (["T1", "T4"], [])
    assert scheme.said("argument", "relation") == [("T4", "Theme", "T1")]
    assert document["status"] == "accepted"


def test_the_count_has_the_details_that_go_too(bench, scheme):
    def count(label):
        return bench.get(scheme.path("labels", label) + "usage/")["details"]

    # Three links and an argument point at the drug. The reactions also have four attributes.
    assert (count("Drug"), count("ADR")) == (4, 9)


def test_accepted_work_that_is_left_empty_is_reopened(bench, scheme):
    only = "T1\tADR 0 4\trash\n"
    files = {"loaded.txt": "rash", "loaded.ann": only, "own.txt": "rash!", "own.ann": only}
    bench.load(files | {"negative.txt": "well", "negative.ann": ""}, "--accepted")
    bench.edit("own", detail("note", "T1", "", "seen"))
    assert scheme.usage(scheme.path("labels", "ADR")) == (4, 3, 0, 2)
    scheme.send("delete", scheme.path("labels", "ADR"))
    assert dict(bench.project.documents.values_list("name", "state")) == {
        "d": "accepted",
        "negative": "accepted",
        "loaded": "unread",
        "own": "in_progress",
    }
    assert scheme.audited() == "Deleted the label “ADR”, which reopened 2 documents"


def test_a_restore_leaves_it_out_even_if_another_has_its_name(bench, scheme):
    bench.edit("d", detail("note", "T1", "", "seen"))
    scheme.send("delete", scheme.path("labels", "ADR"))
    bench.post("labels/", {"labels": ["ADR"]})
    scheme.restore(1)
    assert [x["id"] for x in bench.document("d")["mentions"]] == ["T1", "T4"]
    assert scheme.said("note") == []
    assert "Added “rash” (ADR, since deleted)" in scheme.history()


def test_an_older_model_does_not_bring_it_back(bench, scheme):
    report = {"labels": ["ADR", "Drug", "Sign"]}
    empty = {"settings": {}, "snapshot": {}}
    version = ModelVersion.objects.create(project=bench.project, number=1, report=report, **empty)
    scheme.send("delete", scheme.path("labels", "ADR"))
    bring_labels(version)
    assert {x["name"] for x in bench.get("")["labels"]} == {"Drug", "Stop", "Sign"}
    document = bench.project.documents.get()
    Preannotation.objects.create(document=document, model_version=version)
    rash, drug = ("ADR", [[13, 17]]), ("Drug", [[0, 7]])
    _insert_suggestions(version, [(document.pk, (x, 0.9, [[rash]])) for x in (rash, drug)])
    assert list(Suggestion.objects.values_list("label__name", "alternatives")) == [("Drug", [])]
