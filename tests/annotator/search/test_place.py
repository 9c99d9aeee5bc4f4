import pytest

from annotator.annotations.models import Lease
from annotator.audit.models import Entry
from tests.support.project import add, set_status


@pytest.fixture
def ids(bench):
    texts = {"a": "rash", "b": "itch", "c": "rash again", "d": "bad rash"}
    bench.load({f"{name}.txt": text for name, text in texts.items()}, "--labels", "ADR")
    return dict(bench.project.documents.values_list("name", "id"))


def test_the_place_follows_the_filters_and_leaves_no_trace(bench, ids):
    entries = Entry.objects.count()
    found = bench.get(f"documents/{ids['c']}/place/", search="rash")
    assert found == {"position": 2, "total": 3, "before": [ids["a"]], "after": [ids["d"]]}
    assert (Entry.objects.count(), Lease.objects.count()) == (entries, 0)


def test_a_document_that_no_longer_matches_keeps_its_place(bench, ids):
    bench.edit("b", set_status("accepted"))
    found = bench.get(f"documents/{ids['b']}/place/", state="unread")
    assert (found["position"], found["total"]) == (2, 4)


def test_the_place_tells_an_annotator_nothing_of_a_colleagues_mentions(bench, ids):
    bench.edit("a", add("T1", "ADR", (0, 4)), set_status("accepted"))
    label, path = bench.project.labels.get().pk, f"documents/{ids['b']}/place/"
    seen = [x.get(path, label=label)["before"] for x in (bench, bench.colleague("ann"))]
    assert seen == [[ids["a"]], []]


def test_a_first_reading_is_done_only_for_its_reader(bench, ids):
    bench.edit("a", set_status("skipped"))
    bench.put("doubling/", {"percent": 100})
    ann = bench.colleague("ann")
    ann.edit("b", set_status("accepted"))
    assert ann.get("completion/") == {"done": 2, "total": 4}
    assert bench.get("completion/")["done"] == 1
