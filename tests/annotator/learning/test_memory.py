from tests.support.project import add, decide, set_status


def suggested(bench, name):
    document = bench.document(name)
    return [
        (x["label"], " … ".join(document["text"][start:end] for start, end in x["fragments"]))
        for x in document["suggestions"]
    ]


def test_the_next_document_has_what_was_accepted_and_loses_what_was_rejected(bench):
    texts = {
        "a": "muscle pain and fatigue",
        "b": "Muscle cramps and fatigue",
        "c": "muscle fatigue",
    }
    bench.load({f"{k}.txt": v for k, v in texts.items()}, "--labels", "ADR", "--split", "train")
    bench.edit("a", add("T1", "ADR", (0, 6), (16, 23)))
    assert suggested(bench, "b") == []
    bench.edit("a", set_status("accepted"))
    assert suggested(bench, "b") == [("ADR", "Muscle … fatigue")]
    assert suggested(bench, "c") == [("ADR", "muscle fatigue")]
    bench.edit("b", decide("rejected", "ADR", (0, 6), (18, 25)))
    assert (suggested(bench, "b"), len(suggested(bench, "c"))) == ([], 1)
    bench.edit("b", set_status("accepted"))
    assert suggested(bench, "c") == []


def test_it_follows_a_renamed_label_and_forgets_a_reopened_document(bench):
    bench.load({"a.txt": "rash", "a.ann": "T1\tADR 0 4\trash\n"}, "--accepted", "--split", "train")
    bench.load({"b.txt": "a rash"}, "--split", "train")
    assert suggested(bench, "b") == [("ADR", "rash")]
    label = bench.project.labels.get()
    bench.api.patch(f"{bench.url}/labels/{label.pk}/", {"name": "Finding"}, format="json")
    assert suggested(bench, "b") == [("Finding", "rash")]
    bench.edit("a", set_status("open"))
    assert suggested(bench, "b") == []


def test_it_learns_nothing_from_the_holdout_or_from_another_project(bench):
    work = {"a.txt": "rash", "a.ann": "T1\tADR 0 4\trash\n"}
    bench.load(work, "--accepted", "--split", "holdout")
    bench.load(work, "--accepted", "--split", "train", project="Other")
    bench.load({"b.txt": "a rash"}, "--split", "train")
    assert suggested(bench, "b") == []


def test_it_suggests_nothing_inside_the_annotations_that_a_document_has(bench):
    done = {"a.txt": "liver", "a.ann": "T1\tOrgan 0 5\tliver\n"}
    bench.load(done, "--accepted", "--split", "train")
    begun = {"b.txt": "liver bed, Liver", "b.ann": "T1\tOrgan 0 9\tliver bed\n"}
    bench.load(begun, "--split", "train")
    assert suggested(bench, "b") == [("Organ", "Liver")]
