"""Whatever a team does, in whatever order, these four things hold.

`TEAMWORK=n` tries n histories, and other ones each time.
"""

import json
import os
import uuid
from contextlib import nullcontext

from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from annotator.annotations.content import content_of
from annotator.annotations.reference_set import update_state
from annotator.formats.export_writing import as_one_file
from annotator.transfer.exporting import Export
from tests.support.project import add, remove, set_status

ANNOTATORS = ["ann", "bob"]
REVIEWERS = ["rev", "man"]
PEOPLE = [*ANNOTATORS, *REVIEWERS]
# Each person marks only a word of their own, so a mention shows whose work it came from.
WORDS = [*PEOPLE, "all", "own"]
TEXT = " ".join(WORDS)
SPANS = {word: [4 * at, 4 * at + 3] for at, word in enumerate(WORDS)}
people, reviewers = st.sampled_from(PEOPLE), st.sampled_from(REVIEWERS)


def words_in(mentions):
    return sorted(TEXT[slice(*x["fragments"][0])] for x in mentions)


class Team(RuleBasedStateMachine):
    def __init__(self, benches):
        super().__init__()
        self.atomic = transaction.atomic()
        self.atomic.__enter__()
        self.benches, self.manager = benches, benches["man"]
        self.path = f"documents/{self.document.pk}/"
        self.active = set(PEOPLE)
        self.may_see = {name: {name, "all", "own"} for name in PEOPLE}
        self.readings, self.actor = {}, None
        self.is_promised, self.changes = False, []

    def teardown(self):
        transaction.set_rollback(True)
        self.atomic.__exit__(None, None, None)

    @property
    def document(self):
        return self.manager.project.documents.get()

    def acting(self, name):
        self.actor = name if name in self.active else None
        return self.actor and self.benches[name]

    def edit(self, name, operations):
        if bench := self.acting(name):
            seen = bench.get(self.path)
            edit = {"id": uuid.uuid4(), "revision": seen["revision"], "work": seen["work"]}
            answer = bench.post(f"{self.path}edits/", edit | {"operations": operations(seen)})
            assert answer.status_code == 200, answer.content

    @initialize(percent=st.sampled_from([0, 100]))
    def choose_the_share(self, percent):
        self.manager.put("doubling/", {"percent": percent})

    @rule(name=people)
    def take_the_next(self, name):
        if bench := self.acting(name):
            bench.get("next/")

    @rule(name=people, word=st.sampled_from(["own", None]), accepts=st.booleans())
    def mark(self, name, word, accepts):
        def operations(seen):
            return [add(f"T{seen['next_number']}", "ADR", SPANS[word or name])]

        self.edit(name, lambda seen: operations(seen) + [set_status("accepted")] * accepts)

    @rule(name=people)
    def unmark(self, name):
        self.edit(name, lambda seen: [remove(x["id"]) for x in seen["mentions"][-1:]])

    @rule(name=people, status=st.sampled_from(["accepted", "skipped", "open"]))
    def finish_or_reopen(self, name, status):
        self.edit(name, lambda _: [set_status(status) | {"reason": name}])

    @rule(names=st.sets(people, max_size=2), cancel=st.booleans())
    def assign(self, names, cancel):
        self.actor, users = None, [self.benches[x].user.pk for x in names & self.active]
        asked = {"users": users, "cancel_second_readings": cancel}
        foretold = self.manager.post("assignments/", asked | {"preview": True}).json()
        assert self.manager.post("assignments/", asked).json() == foretold
        self.is_promised &= not foretold["cancelled"]

    @rule(name=st.sampled_from([*ANNOTATORS, "rev"]))
    def deactivate_or_activate(self, name):
        self.actor, self.active = None, self.active ^ {name}
        bench = self.benches[name]
        body = {"is_active": name in self.active}
        assert (
            self.manager.api.patch(f"/api/v1/people/{bench.user.pk}/", body, "json").status_code
            == 204
        )
        if name in self.active:
            bench.api.force_login(bench.user)

    @rule(name=reviewers, to=people)
    def hand_on(self, name, to):
        if (bench := self.acting(name)) and (left := bench.get(self.path)["unfinished"]):
            body = {"work": left[0]["work"], "to": self.benches[to].user.pk}
            if bench.post(f"{self.path}handover/", body).status_code == 204:
                self.may_see[to] |= self.may_see[left[0]["annotator"]]

    @rule(name=reviewers, side=st.integers(0, 1))
    def adjudicate(self, name, side):
        if bench := self.acting(name):
            self.actor = None  # not even their own reading may change
            shown = bench.api.get(f"{bench.url}/{self.path}adjudication/")
            if shown.status_code == 200:
                shown = shown.json()
                choices = [[side % len(shown["sides"])] for _ in shown["differences"]]
                body = {"basis": shown["basis"], "choices": choices}
                assert bench.post(f"{self.path}adjudication/", body).status_code == 204
                assert self.document.state in ("accepted", "awaiting_second")

    @rule(name=people, undoes_at_once=st.booleans())
    def label_in_bulk(self, name, undoes_at_once):
        if bench := self.acting(name):
            before, id_ = self.exported(), uuid.uuid4()
            self.actor = None if self.document.is_doubled else name
            place = {"document": self.document.pk, "start": SPANS["all"][0], "end": SPANS["all"][1]}
            body = {"id": id_, "label": bench.project.labels.get().pk, "phrase": "all"}
            made = bench.post("labellings/", body | {"places": [place]}).json()
            assert made["skipped"] or "all" in self.exported()[1]
            if undoes_at_once:
                bench.post(f"labellings/{id_}/undo/")
                assert self.exported() == before
            else:
                self.changes.append((name, id_))

    @rule()
    def undo_in_bulk(self):
        if self.changes and (bench := self.acting(self.changes[-1][0])):
            self.actor = None if self.document.is_doubled else self.actor
            before = self.exported()[1]
            undone = bench.post(f"labellings/{self.changes.pop()[1]}/undo/").json()
            after = self.exported()[1]
            assert [x for x in before if x != "all"] == [x for x in after if x != "all"]
            assert not undone["changed"] or "all" not in after

    def exported(self, person=None):
        export = Export(
            project=self.manager.project, format="jsonl", selection="all", person=person
        )
        record = json.loads(b"".join(as_one_file(export.files, zipped=False)))
        return record["status"], words_in(record["mentions"])

    @invariant()
    def nobodys_work_is_changed_by_another_or_out_of_reach(self):
        for work in self.document.annotation_sets.filter(kind="own"):
            name, now = work.annotator.username, (work.status, content_of(work))
            if self.readings.get(name) != now:
                assert name == self.actor or name not in self.readings
                assert self.exported(work.annotator)[0] == work.status
            self.readings[name] = now
            if name not in self.active and work.status == "open":
                is_reading = self.document.leases.filter(user=self.manager.user).exists()
                seen = self.manager.get(self.path, work=work.pk)
                assert is_reading or (seen["whose"], seen["annotator"]) == ("abandoned", name)

    @invariant()
    def nobody_sees_work_before_they_may_and_the_reference_is_what_is_exported(self):
        exported, holders = self.exported(), {x.user.username for x in self.document.leases.all()}
        for name in sorted(self.active):
            seen = self.benches[name].get(self.path)
            if name in ANNOTATORS or name in holders:
                assert set(words_in(seen["mentions"])) <= self.may_see[name]
                assert seen["skip_reason"] in ("", name)
            elif seen["work"] != "own":
                assert seen["status"] != "open" or seen["whose"] == "reviewed"
            if seen["is_reference"]:
                assert (seen["status"], words_in(seen["mentions"])) == exported

    @invariant()
    def a_promised_second_reading_stays_promised(self):
        document = self.document
        assert document.is_doubled or not self.is_promised
        self.is_promised = document.is_doubled
        readings = document.annotation_sets.filter(kind="own")
        done = [x for x in readings if x.status != "open" or x.reviewed_revision is not None]
        if self.is_promised and len(done) < 2:
            assert document.state not in ("accepted", "skipped")
        if document.state == "awaiting_second" and not document.leases.exists():
            with transaction.atomic():
                assert self.benches["new"].get("next/")["document"] == document.pk
                transaction.set_rollback(True)

    @invariant()
    def the_stored_state_is_what_the_rule_gives(self):
        document, reference = self.document, self.document.annotation_sets.filter(is_reference=True)
        stored = document.state, document.status, list(reference.all())
        update_state(document)
        assert (document.state, document.status, list(reference.all())) == stored


def test_teamwork(bench, user, monkeypatch):
    monkeypatch.setattr("annotator.transfer.exporting.snapshot", nullcontext)  # in a transaction
    bench.load({"a.txt": TEXT}, "--labels", "ADR", "--split", "train")
    user.username, bench.user = "man", user
    user.save()
    benches = {name: bench.colleague(name) for name in (*ANNOTATORS, "new")}
    benches |= {"rev": bench.colleague("rev", "reviewer"), "man": bench}
    histories = int(os.environ.get("TEAMWORK", 0))

    def team():
        for one in benches.values():
            one.api.force_login(one.user)
        return Team(benches)

    how = {"max_examples": histories or 12, "stateful_step_count": 20, "derandomize": not histories}
    quietly = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
    run_state_machine_as_test(team, settings=settings(**how, **quietly))
