import csv

import pytest

from annotator.annotations.models import AnnotationSet, Mention
from annotator.corpus.models import Document
from annotator.errors import UserError
from annotator.formats import limits
from annotator.jobs.runner import run_job
from annotator.transfer.loading import loader
from tests.support import files
from tests.support.project import remove

PAIR = {"a.txt": "leg pain, rash", "a.ann": "T4\tADR 0 8\tleg pain\nT2\tSign 10 14\trash\n"}


def statuses(bench):
    return {found["name"]: found["status"] for found in bench.get("documents/")["results"]}


def test_an_ann_is_open_work_unless_accepted_and_a_bare_text_never_is(bench):
    bench.load(PAIR)
    bench.load({"b.txt": "fine", "b.ann": "", "c.txt": "unread"}, "--accepted")
    assert statuses(bench) == {"a": "open", "b": "accepted", "c": "open"}
    assert [m["id"] for m in bench.document("a")["mentions"]] == ["T4", "T2"]


def test_loading_twice_adds_nothing(bench):
    bench.load(PAIR)
    assert bench.load(PAIR) == (0, "Loaded 0 documents with 0 mentions into P; duplicate: 1.\n")
    assert (Document.objects.count(), Mention.objects.count()) == (1, 2)


def test_loading_again_accepts_only_untouched_work(bench):
    both = PAIR | {"b.txt": PAIR["a.txt"], "b.ann": PAIR["a.ann"]}
    bench.load(both)
    bench.edit("b", remove("T2"))
    assert bench.load(both, "--accepted").status == 0
    assert statuses(bench) == {"a": "accepted", "b": "open"}
    assert len(bench.document("b")["mentions"]) == 1


@pytest.mark.parametrize("other", [{"a.txt": "other"}, PAIR | {"a.ann": "T1\tADR 0 3\tleg\n"}])
def test_the_same_name_never_overwrites(bench, other):
    bench.load(PAIR, "--accepted")
    said = bench.load(other)
    assert said.status == 1
    assert "refused: in/a.txt: “a”" in said.text
    assert PAIR.items() <= bench.export().items()


def test_equal_texts_both_load_and_fall_on_one_side(bench):
    bench.load({f"{copy}/{n}.txt": f"text {n}" for copy in "ab" for n in range(60)})
    sides = set(Document.objects.values_list("text", "split"))
    assert (Document.objects.count(), len(sides)) == (120, 60)
    assert 3 <= sum(split == "holdout" for _, split in sides) <= 20


def test_an_ann_pairs_with_a_text_from_another_path_or_an_earlier_load(bench, tmp_path):
    texts = files.write(tmp_path / "text", {"a.txt": PAIR["a.txt"], "b.txt": PAIR["a.txt"]})
    anns = files.write(tmp_path / "original", {"sub/a.ann": PAIR["a.ann"]})
    assert bench.run("load", "P", texts, anns).status == 0
    assert bench.load({"b.ann": PAIR["a.ann"]}).status == 0
    exported = bench.export("--all")
    assert exported["a.ann"] == exported["b.ann"] == PAIR["a.ann"]


def test_two_anns_for_one_text_are_not_guessed_between(bench):
    said = bench.load({"text/a.txt": "x", "first/a.ann": "", "second/a.ann": ""}, "--accepted")
    assert "not clear which .ann" in said.text
    assert not AnnotationSet.objects.exists()


def test_ids_labels_split_and_text_only(bench, tmp_path):
    ids = files.write(tmp_path, {"ids": "\ufeffa\r\nmissing\r\n"}) / "ids"
    corpus = PAIR | {"b.txt": "b", "b.ann": "broken"}
    said = bench.load(corpus, "--ids", ids, "--labels", "ADR", "--split", "holdout", "--accepted")
    assert said.status == 0
    assert "match no document (1): missing" in said.text
    assert bench.load(corpus, "--text-only", "--split", "train").status == 0
    assert dict(Document.objects.values_list("name", "split")) == {"a": "holdout", "b": "train"}
    assert bench.export()["a.ann"] == "T4\tADR 0 8\tleg pain\n"
    assert [label["name"] for label in bench.get("")["labels"]] == ["ADR"]


def test_a_refused_document_leaves_nothing_behind(bench, tmp_path):
    bad = {"bad.txt": "itch", "bad.ann": "T1\tNew 0 4\titch\nT2\tNew\n", "x.png": ""}
    said = bench.load(PAIR | bad, "--report", tmp_path / "report.csv")
    assert said.status == 1
    assert list(statuses(bench)) == ["a"]
    assert not bench.project.labels.filter(name="New").exists()
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as report:
        assert [(row["outcome"], row["source"]) for row in csv.DictReader(report)] == [
            ("refused", "in/bad.ann, line 2"),
            ("skipped", "in/x.png"),
            ("loaded", "in/a.txt"),
        ]


def test_a_fault_in_mid_batch_stores_none_of_it(bench, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(loader, "insert_work", full_disk)
    with pytest.raises(UserError, match="No space"):
        bench.load(PAIR)
    assert not Document.objects.exists()


def test_a_document_that_would_bring_too_many_labels_is_refused(bench, monkeypatch):
    monkeypatch.setattr(limits, "LABELS_PER_PROJECT", 1)
    assert "at most 1 labels" in bench.load(PAIR | {"b.txt": "fine"}).text
    assert list(statuses(bench)) == ["b"]


def test_other_columns_filter_the_list(bench):
    bench.load({"a.csv": "id,ward,text\n1,3,a rash\n2,4,an itch\n3,,a cough\n"})
    assert bench.get("metadata/") == [{"key": "ward", "values": ["3", "4"]}]
    assert [d["name"] for d in bench.get("documents/", key="ward", value="4")["results"]] == ["2"]
    assert bench.get("documents/", key="ward")["count"] == 2
    assert [d["name"] for d in bench.get("documents/", page=2, page_size=2)["results"]] == ["3"]


def test_a_line_added_to_a_loaded_ann_is_not_taken_for_a_duplicate(bench):
    bench.load(PAIR, "--accepted")
    assert bench.load(PAIR | {"a.ann": PAIR["a.ann"] + "A1\tNegated T2\n"}).status == 1


def test_an_ann_goes_to_its_stored_text_before_a_namesake(bench):
    bench.load({"ward-a/1.txt": PAIR["a.txt"]})
    bench.load({"ward-a/1.ann": PAIR["a.ann"], "ward-b/1.txt": "something quite else"})
    assert [len(bench.document(f"ward-{x}/1")["mentions"]) for x in "ab"] == [2, 0]


def test_a_load_that_is_run_again_still_reports_its_repairs(bench):
    bench.load({"a.txt": "ok\r\nrash", "a.ann": "T1\tADR 3 7\trash\n"})
    bench.project.jobs.update(state="queued")
    job = run_job(bench.project.jobs.get().pk)
    assert sorted(job.report.values_list("outcome", flat=True)) == ["duplicate", "repaired"]
    assert job.result["repaired"] == 1


@pytest.mark.parametrize("record", ['{"suture": 1, "name": "a", "status": "open"}', '{"sut'])
def test_an_unread_document_stays_open_wherever_and_however_its_record_is(bench, record):
    exported = {"a.txt": "unread", "a.ann": "", "suture-record.jsonl": record}
    contents = {f"e\u0301te/{name}": content for name, content in exported.items()}
    said = bench.load(contents | {"b.txt": "fine", "b.ann": ""}, "--accepted")
    assert statuses(bench) == {"éte/a": "open", "b": "accepted"}
    assert "as true negatives: 1" in said.text


def test_no_name_blocks_anothers_export(bench):
    bench.load({"rows.csv": "id,text\na,one\na.txt/b,two\n../c,three\n"})
    assert {"a.txt", "a_txt/b.txt", "_/c.txt"} < set(bench.export("--all"))


def test_an_updated_sheet_without_ids_adds_only_its_new_rows(bench):
    bench.load({"notes.csv": "ward,note\n1,a rash\n1,an itch\n2,a rash\n"})
    newer = {"notes.csv": "ward,note\n3,a cough\n1,a rash\n1,an itch\n2,a rash\n"}
    assert [bench.load(newer).status for _ in range(2)] == [0, 0]
    texts = Document.objects.order_by("id").values_list("text", flat=True)
    assert list(texts) == ["a rash", "an itch", "a rash", "a cough"]


def test_tables_whose_ids_clash_load_once_their_rows_are_numbered(bench):
    bench.load({"jan.csv": "id,text\n1,a rash\n"})
    february = {"feb.csv": "id,text\n1,an itch\n"}
    assert "--name-column ''" in bench.load(february).text
    assert bench.project.jobs.last().result["questions"][0]["table"] == "in/feb.csv"
    assert bench.load(february, "--name-column", "").status == 0
    assert bench.document("feb/1")["metadata"] == {"id": "1"}


def test_the_list_is_searched_by_name_and_text(bench):
    bench.load({"rash.txt": "one", "b.txt": "A RASH", "c.txt": "100%"})
    found = (bench.get("documents/", search=words)["results"] for words in ("rash", "%"))
    assert [[document["name"] for document in some] for some in found] == [["b", "rash"], ["c"]]


def test_a_load_that_could_read_nothing_fails_but_a_scheme_alone_loads(bench):
    assert bench.load({"notes.parquet": "PAR1"}).status == 1
    assert bench.load({"annotation.conf": "[entities]\nADR\n"}).status == 0
