"""Changing work that has been accepted."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.project import add, decide, remove, set_status

CHANGED = "Changed accepted work"


@pytest.fixture
def accepted(bench):
    bench.load({"a.txt": "rash, itch"}, "--labels", "ADR")
    bench.edit("a", add("T1", "ADR", (0, 4)), add("T2", "ADR", (6, 10)), set_status("accepted"))
    return bench


def last_step(bench):
    return bench.get(f"documents/{bench.document('a')['id']}/history/")["results"][0]["changes"]


def logged(bench):
    return bench.get("audit/", action="changed")["results"][0]["detail"]


def test_the_history_and_the_audit_log_say_that_it_changed(accepted):
    accepted.edit("a", remove("T2"))
    assert (last_step(accepted), logged(accepted)) == ([CHANGED, "Removed “itch” (ADR)"], CHANGED)
    assert accepted.export()["a.ann"] == "T1\tADR 0 4\trash\n"


def test_a_change_after_reopening_or_of_no_content_is_no_such_change(accepted):
    accepted.edit("a", decide("changed", "ADR", (0, 4)))
    assert last_step(accepted) == []
    accepted.edit("a", set_status("open"), remove("T2"))
    assert (last_step(accepted)[0], logged(accepted)) == ("Reopened", "reopened")


@pytest.mark.parametrize("first", [[], [set_status("accepted")]])
@pytest.mark.parametrize("is_reviewer", [False, True])
def test_stripping_it_makes_no_true_negative(accepted, first, is_reviewer):
    person = accepted.colleague("rev", "reviewer") if is_reviewer else accepted
    person.edit("a", *first, remove("T1"), remove("T2"))
    assert (person.document("a")["status"], last_step(person)[-1]) == ("open", "Reopened")
    assert logged(accepted) == f"{CHANGED}; reopened"
    assert "a.ann" not in accepted.export()
    person.edit("a", set_status("accepted"))
    assert accepted.export()["a.ann"] == ""


def test_accepting_it_anew_in_the_same_edit_does(accepted):
    accepted.edit("a", remove("T1"), remove("T2"), set_status("accepted"))
    assert (accepted.export()["a.ann"], logged(accepted)) == ("", CHANGED)


def test_a_change_after_a_review_is_disputed_though_the_clock_was_set_back(bench, monkeypatch):
    bench.load({"a.txt": "rash, itch"}, "--labels", "ADR")
    ann = bench.colleague("ann")
    ann.edit("a", add("T1", "ADR", (0, 4)), set_status("accepted"))
    bench.edit("a", add("T2", "ADR", (6, 10)))
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() - timedelta(hours=1))
    ann.edit("a", add("T2", "ADR", (0, 10)))
    assert bench.get("disputed/")["count"] == 1
