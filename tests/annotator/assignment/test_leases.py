import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from annotator.annotations.leases import forget_old_leases
from annotator.annotations.models import Lease
from annotator.learning.queue.next_document import next_document
from tests.support.project import add, set_status


@pytest.fixture
def team(bench):
    texts = {f"{n}.txt": f"rash {word}" for n, word in enumerate(["a", "bb", "ccc", "dddd"])}
    bench.load(texts, "--labels", "ADR")
    return [bench.colleague(name) for name in ("ann", "bob", "cat", "dan")]


def finish_next(person):
    if pk := person.get("next/")["document"]:
        name = person.project.documents.get(pk=pk).name
        assert person.document(name)["mentions"] == []
        person.edit(name, add("T1", "ADR", (0, 4)), set_status("accepted"))
        return name
    return None


@pytest.mark.parametrize("strategy", ["varied", "random", "load_order"])
def test_people_who_ask_at_once_get_different_documents(bench, team, strategy):
    bench.put("learning/queue/", {"strategy": strategy, "blind_percent": 0})

    def ask(person):
        try:
            return next_document(project=bench.project, user=person.user).document
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, team))) == 4
    assert bench.get("next/")["document"] is None
    Lease.objects.update(until=timezone.now())
    assert bench.get("next/")["document"]


def test_one_opened_from_the_list_says_who_has_it(bench, team):
    ann, bob, *_ = team
    ann.edit("0", add("T1", "ADR", (0, 4)))
    seen = bob.document("0")
    assert (seen["held_by"], seen["whose"], seen["mentions"]) == (["ann"], "copy", [])
    assert sorted(iter(lambda: finish_next(bob), None)) == ["1", "2", "3"]


def test_assigned_documents_come_first_and_to_nobody_else(bench, team):
    ann, bob, *_ = team
    assert (
        bench.post("assignments/", {"users": [ann.user.pk], "search": "ccc"}).json()["assigned"]
        == 1
    )
    assert [x["assignees"] for x in bench.get("documents/")["results"]] == [[], [], ["ann"], []]
    assert [finish_next(bob) != "2" for _ in range(2)] == [True, True]
    assert finish_next(ann) == "2"
    assert ann.get("")["assigned"] == 0


def test_a_doubled_document_goes_to_two_people_and_no_third(bench, team):
    bench.put("doubling/", {"percent": 100})
    first = finish_next(team[0])
    assert bench.export().get(f"{first}.ann") is None
    assert team[1].document(first)["suggestions"] == []
    assert finish_next(team[1]) == first
    assert bench.export()[f"{first}.ann"] == "T1\tADR 0 4\trash\n"
    assert sorted(iter(lambda: finish_next(team[2]), None)) == sorted(set("0123") - {first})
    bench.put("doubling/", {"percent": 0})
    assert bench.get("")["documents"]["accepted"] == 4


def test_an_annotator_finds_nothing_of_a_colleagues_work(bench, team):
    ann, bob, *_ = team
    ann.edit("0", add("T1", "ADR", (0, 4)) | {"flag": "Look"}, set_status("accepted"))
    assert [bench.get("flags/")["count"], bob.get("flags/")["count"]] == [1, 0]
    assert bob.get("documents/")["results"][0]["mentions"] == 0
    assert bob.get(f"documents/{bob.document('0')['id']}/history/")["results"] == []
    assert bob.api.get(f"{bob.url}/export/", {"annotator": ann.user.pk}).status_code == 403


def test_what_an_annotator_labels_in_bulk_is_there_for_whoever_comes(bench, team):
    place = {"document": bench.document("0")["id"], "start": 0, "end": 4}
    labelling = {"id": uuid.uuid4(), "label": bench.project.labels.get().pk, "phrase": "rash"}
    team[0].post("labellings/", labelling | {"places": [place]})
    assert len(team[1].document("0")["mentions"]) == 1


def test_no_lease_outlasts_its_term_when_the_clock_is_set_back(bench, team):
    ann, bob, *_ = team
    ann.edit("0", add("T1", "ADR", (0, 4)))
    bob.get("next/")
    Lease.objects.update(until=F("until") + timedelta(days=365))
    forget_old_leases()
    left = {x.user.username: (x.until - timezone.now()).days for x in Lease.objects.all()}
    assert left == {"ann": 6, "bob": 0}
