import pytest

from annotator.learning.suggestions import conventions
from tests.support.project import add, set_status

WORK = {"a.txt": "severe rash, zorvatin itch", "a.ann": "T1\tADR 7 11\trash\nT2\tADR 22 26\titch\n"}
LEARNED = [{"label": "ADR", "word": "severe", "choice": "start", "yes": 0, "no": 1}]


def counted(bench, name="b"):
    return bench.get(f"documents/{bench.project.documents.get(name=name).pk}/conventions/")


@pytest.fixture
def taught(bench):
    bench.load(WORK, "--accepted", "--split", "train")
    bench.load({"b.txt": "Severe cough"}, "--split", "train")
    return bench


def test_an_annotator_gets_counts_on_the_documents_own_words_only(taught):
    assert counted(taught.colleague("ann")) == LEARNED


def test_work_counts_only_while_it_is_accepted(taught):
    taught.edit("a", set_status("open"))
    assert counted(taught) == []
    taught.edit("a", set_status("accepted"))
    assert counted(taught) == LEARNED


def test_they_follow_a_renamed_label(taught):
    counted(taught)
    label = taught.project.labels.get()
    taught.api.patch(f"{taught.url}/labels/{label.pk}/", {"name": "Finding"}, format="json")
    assert [x["label"] for x in counted(taught)] == ["Finding"]


def test_a_document_is_counted_once(taught, monkeypatch):
    counted(taught)
    read, observe = [], conventions.observe
    monkeypatch.setattr(conventions, "observe", lambda *x: read.append(x[0]) or observe(*x))
    taught.edit("b", add("T1", "ADR", (0, 12)), set_status("accepted"))
    assert LEARNED[0] | {"yes": 1} in counted(taught)
    assert read == ["Severe cough"]


def test_nothing_is_learned_from_the_holdout_or_from_another_project(bench):
    bench.load(WORK, "--accepted", "--split", "holdout")
    bench.load(WORK, "--accepted", "--split", "train", project="Other")
    bench.load({"b.txt": "Severe cough"}, "--split", "train")
    assert counted(bench) == []


def test_a_blind_document_gets_none(taught):
    taught.load({"c.txt": "severe fever"}, "--split", "holdout")
    projects = type(taught.project).objects
    projects.update(blind_percent=0)
    assert counted(taught, "c") == LEARNED
    projects.update(blind_percent=100)
    assert counted(taught, "c") == []


def test_a_second_reader_of_an_accepted_document_gets_none(taught):
    assert counted(taught.colleague("ann"), "a") == []


def test_a_first_reading_teaches_nothing_while_the_second_is_due(taught):
    taught.project.documents.filter(name="b").update(is_doubled=True)
    taught.colleague("first").edit("b", add("T1", "ADR", (7, 12)), set_status("accepted"))
    assert counted(taught.colleague("second")) == LEARNED
