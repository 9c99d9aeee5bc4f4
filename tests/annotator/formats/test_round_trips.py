"""Random work on the whole record is exported as valid brat, and loads again as it was.

Each seed makes a document, exports and loads it, and goes on editing what was loaded.
"""

import random
from collections import defaultdict
from dataclasses import replace

import pytest

from annotator.formats import export_files
from annotator.formats.records import Detail, FileMention, Outgoing
from annotator.formats.scheme import (
    AttributeSpec,
    FieldSpec,
    LabelSpec,
    RelationSpec,
    RoleSpec,
    Scheme,
    ValueSpec,
)
from annotator.formats.spelling import role_spelling, spelling_for
from tests.annotator.formats.in_memory import documents
from tests.support.brat_rules import check_ann

TEXT = " ".join(f"w{number:02}" for number in range(40))
ANY = ["<ANY>"]
ENTITIES, EVENTS = ["Drug + dose", "Pain", "Pain ?", "症状"], ["Stop", "Change/of dose"]
ROLES, VALUES = ["Theme", "In place of", "原因"], ["very high", "a; b=c", '"≥ 3"']


def spelled(kind, names, **said):
    taken, specs = set(names), []
    for name in names:
        specs.append(kind(name=name, spelling=spelling_for(name, taken), **said))
        taken.add(specs[-1].spelling)
    return specs


SCHEME = Scheme(
    labels=spelled(LabelSpec, ENTITIES)
    + spelled(
        LabelSpec,
        EVENTS,
        is_event=True,
        roles=[
            replace(x, spelling=role_spelling(x.name, x.spelling, is_repeated=True))
            for x in spelled(RoleSpec, ROLES, takes=ANY, is_repeated=True)
        ],
    ),
    attributes=spelled(AttributeSpec, ["Not so"], applies_to=ANY, values=[ValueSpec(name="")])
    + spelled(AttributeSpec, ["Grade = x"], applies_to=ANY, values=spelled(ValueSpec, VALUES)),
    relations=spelled(RelationSpec, ["Caused by"], sources=ANY, targets=ANY)
    + spelled(RelationSpec, ["Same as"], sources=ANY, targets=ANY, is_equivalence=True),
    fields=spelled(FieldSpec, ["Suspect drug", "Serious?"]),
)


class Work:
    """A set's annotations, edited as the editor does."""

    def __init__(self, rng, ann="", mentions=(), details=()):
        self.rng, self.ann, self.removed = rng, ann, []
        self.mentions, self.details = {x.id: x for x in mentions}, {x.key: x for x in details}
        self.number = 1 + max((int(x.id[1:]) for x in mentions), default=0)

    def outgoing(self):
        mentions, details = [*self.mentions.values()], [*self.details.values()]
        return Outgoing("d", TEXT, self.ann, mentions, {}, "accepted", "train", details)

    def events_of(self, id_):
        return [x.event for x in self.details.values() if x[:2] == ("event", id_) and x.value == ""]

    def set(self, *fields, **more):
        detail = Detail(*fields, **more)
        self.details[detail.key] = detail

    def end(self):
        id_ = self.rng.choice([*self.mentions])
        return id_, self.rng.choice(["", *self.events_of(id_)[1:]])

    def edit(self):
        rng = self.rng
        action = rng.randrange(14) if self.mentions else 0
        (id_, event), (other, its) = (self.end(), self.end()) if action else [("", "")] * 2
        if action < 2:
            start, label = 4 * rng.randrange(40), rng.choice(ENTITIES + EVENTS * 2)
            new = f"T{self.number}"
            self.mentions[new] = FileMention(new, label, ((start, start + 3),))
            self.number += 1
        elif action == 2:
            self.removed.append(self.mentions.pop(id_))
        elif action == 3 and self.removed:
            back = self.removed.pop()
            self.mentions[back.id] = back
        elif action == 4:
            labels = EVENTS if self.mentions[id_].label in EVENTS else ENTITIES + EVENTS
            self.mentions[id_] = self.mentions[id_]._replace(label=rng.choice(labels))
        elif action == 5:
            name, value = rng.choice([("Not so", ""), *(("Grade = x", x) for x in VALUES)])
            self.set("attribute", id_, name, "", value, event=event)
        elif action == 6:
            self.set("relation", id_, "Caused by", other, "", event=event, other_event=its)
        elif action in (7, 8, 9) and self.mentions[id_].label in EVENTS:
            if action == 7 or not self.events_of(id_):
                self.set("event", id_, "", "", "", event=f"E{rng.randrange(10**7, 10**8)}")
            own = rng.choice(self.events_of(id_))
            self.set("argument", id_, rng.choice(ROLES), other, "", event=own, other_event=its)
        elif action == 10:
            groups = [x.group for x in self.details.values() if x.group]
            group = rng.choice([rng.randrange(1000, 2**31), *groups[:1]])
            for member, own in ((id_, event), (other, its)):
                self.set("equivalence", member, "Same as", "", "", event=own, group=group)
        elif action == 11:
            self.set("field_link", id_, "Caused by", "", "Suspect drug", event=event)
            self.set("field", "", rng.choice(SCHEME.fields).name, "", rng.choice(VALUES))
        elif self.details:
            self.remove_or_bring_back(rng.choice([*self.details.values()]))

    def remove_or_bring_back(self, detail):
        back = "" if detail.kind in ("event", "argument", "equivalence", "relation") else None
        self.details[detail.key] = detail._replace(value=back if detail.value is None else None)

    def meaning(self):
        """All that holds. An event is known by its trigger and its place among that one's."""
        places = {(id_, ""): (id_, 0) for id_ in self.mentions}
        places |= {(x, y): (x, at) for x in self.mentions for at, y in enumerate(self.events_of(x))}
        places[("", "")] = None
        said, groups = set(self.mentions.values()), defaultdict(set)
        for x in self.details.values():
            ends = (x.mention, x.event), (x.other, x.other_event)
            if x.value is None or not all(end in places for end in ends):
                continue
            own, other = (places[end] for end in ends)
            if x.kind == "equivalence":
                groups[x.group].add(own)
            elif x.kind != "event" or own[1]:  # a first event is implied
                said.add((x.kind, own, x.name, other, x.value))
        return said | {frozenset(x) for x in groups.values() if len(x) > 1}


def exported(work, kind):
    if kind == "jsonl":
        return {"d.jsonl": b"".join(export_files.json_lines_content([work.outgoing()], SCHEME))}
    write = export_files.brat_files if kind == "brat" else export_files.table_files
    files = {
        x.path: b"".join(x.content).decode()
        for x in write(export_files.Corpus([work.outgoing()], SCHEME))
    }
    return {"d.txt": TEXT} | files


def loaded(rng, files):
    [document] = documents(files)
    read = document.annotations
    return Work(rng, read.ann, read.mentions, read.details)


def is_ambiguous(work):
    """When a first event goes, the next stands for its trigger, and may disagree with that."""
    keys = [x[:3] for x in work.meaning() if isinstance(x, tuple) and x[0] == "attribute"]
    return len(set(keys)) < len(keys)


@pytest.mark.parametrize("seed", range(40))
def test_the_whole_record_survives_export_and_loading(seed):
    work = Work(rng := random.Random(seed))
    for _ in range(3):
        for _ in range(30):
            work.edit()
        files = exported(work, "brat")
        check_ann(files["d.ann"], files["annotation.conf"])
        again = loaded(rng, files)
        if not is_ambiguous(work):
            assert again.meaning() == work.meaning()
            assert loaded(rng, exported(work, "jsonl")).meaning() == work.meaning()
        assert exported(again, "brat")["d.ann"] == files["d.ann"]
        work = again


@pytest.mark.parametrize("seed", range(20))
def test_the_table_keeps_all_but_what_is_said_of_a_further_event(seed):
    work = Work(rng := random.Random(seed))
    while len(work.mentions) < 6:
        work.edit()
        further = {x for id_ in work.mentions for x in work.events_of(id_)[1:]}
        work.details = {key: x for key, x in work.details.items() if x.event not in further}
    assert loaded(rng, exported(work, "csv")).meaning() == work.meaning()


def test_a_new_event_keeps_its_short_id_while_others_come_and_go():
    work = Work(
        None, mentions=[FileMention(f"T{n}", "Stop", ((4 * n, 4 * n + 3),)) for n in (1, 2)]
    )
    work.set("event", "T1", "", "", "", event="E48291307")
    work.set("event", "T2", "", "", "", event="E11111111")
    for other in ("T1", "T2"):
        work.set("argument", "T2", "Theme", other, "", event="E11111111")
    assert "E2\tStop:T2 Theme:E1 Theme2:E2\n" in exported(work, "brat")["d.ann"]
    del work.mentions["T1"]
    assert exported(work, "brat")["d.ann"] == "T2\tStop 8 11\tw02\nE2\tStop:T2 Theme:E2\n"


def test_a_member_joins_the_line_of_a_loaded_equivalence():
    ann = (
        "".join(f"T{n}\tPain {4 * n} {4 * n + 3}\tw0{n}\n" for n in (1, 2, 3))
        + "*\tSame_as T1 T2\n"
    )
    work = loaded(None, {"d.txt": TEXT, "d.ann": ann})
    work.set("equivalence", "T3", "Same as", "", "", group=1)
    assert exported(work, "brat")["d.ann"] == ann.replace("T1 T2\n", "T1 T2 T3\n")
