"""Freeze what a release stores, for later releases to open.

    RELEASE=COMMIT pytest tests/released/freezing.py

Run it with the release installed. A frozen folder is never written again. All texts are invented,
and their labels are model-labelled.
"""

import json
import os
import shutil
import tempfile
import uuid
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.tiny_encoder import write_tiny_encoder
from tests.browser.gestures import drag, keys, saved
from tests.released.observing import PASSWORD, Person, observe
from tests.support import files
from tests.support.corpus import POSTS, brat_files
from tests.support.installation import Installation
from tests.support.programs import require
from tests.support.project import add, change, decide, detail, remove, set_status
from tests.support.waiting import eventually
from tests.support.web import USERNAME, Web

ROLES = {"first": "annotator", "second": "annotator", "reviewer": "reviewer"}
EVERY_LINE = Path(__file__).parents[1] / "annotator/transfer/cases/every-line-kind/input"
TERMS = "code,term,synonyms\n11,Myalgia,muscle pain\n12,Muscle fatigue,\n13,Rash,\n014,Itch,\n"
TEXT = "😀 é muscle pain and fatigue,\r\nrash, itch"
PAIN, APART, RASH, ITCH = [(4, 15)], [(4, 10), (20, 27)], [(30, 34)], [(36, 40)]
WORKED_ON = ("alone", "agreed", "judged", "disputed", "awaited", "corrected", "merged", "skipped")
CONF = """[entities]
ADR
Drug
Sign
[events]
Stop\tTheme:Drug
[relations]
Causes\tArg1:Drug, Arg2:ADR
Equiv\tArg1:ADR, Arg2:ADR, <REL-TYPE>:symmetric-transitive
[attributes]
Negated\tArg:<ENTITY>
Speculation\tArg:<EVENT>
Severity\tArg:<ENTITY>, Value:mild|severe
"""
WARD = (
    "mrn,patient_name,dob,ward,note\n"
    "7700101,Vexley,1950-01-02,east,She has had a rash since the new tablets.\n"
    "7700102,Quorrin,1961-03-04,west,He reports no pain in the hip today.\n"
    "7700103,Yarwick,1972-05-06,east,There is some swelling of both feet.\n"
)


class Team:
    """The people of one project, who edit its documents by name."""

    def __init__(self, address, project):
        self.url, self.manager = f"projects/{project}", Person(address, USERNAME)
        self.people, self.ids = {USERNAME: self.manager}, self.manager.document_ids(project)
        for name, role in ROLES.items():
            link = self.manager.post("invitations/", project=project, role=role)["link"]
            fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
            Person(address, name).submit(link, **fields)
            self.people[name] = Person(address, name)

    def path(self, name):
        return f"{self.url}/documents/{self.ids[name]}/"

    def edit(self, username, name, *operations):
        person, path = self.people[username], self.path(name)
        revision = person.get(path)["revision"]
        person.post(f"{path}edits/", id=str(uuid.uuid4()), revision=revision, operations=operations)

    def accept(self, username, name, *spans):
        mentions = [add(f"T{n}", "ADR", *span) for n, span in enumerate(spans, start=1)]
        code = detail("code", "T1", "Terms:11", "Myalgia")
        self.edit(username, name, *mentions, code, set_status("accepted"))


def work_alone(team):
    team.edit("first", "alone", add("T1", "ADR", *PAIN), decide("accepted", "ADR", *PAIN))
    team.edit("first", "alone", add("T2", "ADR", *APART), add("T3", "Drug", *ITCH))
    team.edit(
        "first",
        "alone",
        detail("attribute", "T1", "Severity", "mild"),
        detail("attribute", "T2", "Negated", ""),
        detail("note", "T1", "", "=since «Monday»"),
        detail("question", "T2", "", "Is this one finding?"),
        detail("relation", "T3", "Causes", "", "T1"),
        detail("code", "T1", "Terms:11", "Myalgia"),
        detail("code", "T2", "Terms:NO_CONCEPT", "No suitable concept"),
        decide("rejected", "ADR", *RASH),
    )
    team.edit("first", "alone", remove("T2"))
    body = {"id": str(uuid.uuid4()), "revision": 4, "to": 3}
    team.people["first"].post(f"{team.path('alone')}history/", **body)
    team.edit("first", "alone", set_status("accepted"))
    team.edit("first", "skipped", set_status("skipped") | {"reason": "Not about a drug"})
    team.edit("second", "nothing", set_status("accepted"))
    team.edit("first", "every-line", change("T3", "ADR", (18, 25)), remove("T5"))
    team.edit("first", "every-line", detail("attribute", "T4", "Severity", "severe"))
    team.edit("first", "every-line", detail("attribute", "T3", "Negated", None))
    team.edit("first", "every-line", add("T6", "Stop", (27, 30)), set_status("accepted"))
    # The release stored these unchecked.
    unchecked = detail("attribute", "T2", "Severity", "odd"), detail("code", "T2", "Terms:99", "?")
    team.edit("second", "merged", add("T1", "Sign", *RASH), add("T2", "ADR", *ITCH), *unchecked)
    labels = {x["name"]: x["id"] for x in team.manager.get(f"{team.url}/")["labels"]}
    team.manager.post(f"{team.url}/labels/{labels['Sign']}/merge/", into=labels["ADR"])
    team.edit("second", "merged", set_status("accepted"))
    team.accept("first", "corrected", PAIN)
    team.edit("reviewer", "corrected", add("T2", "ADR", *RASH))
    return labels


def work_twice(team):
    users = [team.people[name].get("me/")["id"] for name in ("first", "second")]
    twice = [team.ids[name] for name in ("agreed", "judged", "disputed", "awaited")]
    team.manager.post(f"{team.url}/assignments/", users=users, documents=twice)
    for name in ("agreed", "judged", "disputed", "awaited"):
        team.accept("first", name, PAIN, APART)
    team.accept("second", "agreed", PAIN, APART)
    team.accept("second", "judged", PAIN, ITCH)
    team.accept("second", "disputed", PAIN, RASH)
    team.edit("second", "awaited", add("T1", "ADR", *ITCH))
    reviewer, path = team.people["reviewer"], f"{team.path('judged')}adjudication/"
    reviewer.post(path, basis=reviewer.get(path)["basis"], choices=[[0], [1]])


def work_in_bulk(team, label):
    [terminology] = team.manager.get("terminologies/")["results"]
    wanted = {"bindings": [{"terminology": terminology["id"]}]}
    path = f"{team.url}/labels/{label}/bindings/"
    [binding] = team.manager.request("PUT", path, json=wanted).json()
    place = {"document": team.ids["prepared"], "start": 4, "end": 15}
    labelling = {"phrase": "muscle pain", "label": label, "places": [place]}
    team.manager.post(f"{team.url}/labellings/", id=str(uuid.uuid4()), **labelling)
    path = f"{team.url}/bindings/{binding['id']}/recodings/"
    team.manager.post(path, id=str(uuid.uuid4()), phrase="rash", code="13")


def leave_edits_waiting(team, folder, snapshot):
    """Keep a browser's unsent edits, call `snapshot`, and then keep what sending them led to."""
    person, project = team.people["second"], team.url.partition("/")[2]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=require("chromium")).new_page()
        cookies = person.session.cookies.items()
        page.context.add_cookies(
            [{"name": k, "value": v, "url": person.address} for k, v in cookies]
        )
        page.goto(f"{person.address}/{team.path('waiting').rstrip('/')}")
        drag(page, "rash")
        saved(page)
        page.route("**/edits/", lambda route: route.abort())
        keys(page, "Delete")
        drag(page, "muscle", "fatigue")
        keys(page, "/", "-", "Enter")
        expect(page.locator(".saving")).to_contain_text("not saved yet")
        storage = page.evaluate("({...localStorage})")
        snapshot()
        page.unroute("**/edits/")
        eventually(lambda: page.wait_for_timeout(100) or not page.evaluate("localStorage.length"))
    exported = person.exports(project, annotator=person.get("me/")["id"])["brat accepted"]
    write_json(folder / "browser.json", {"storage": storage, "ann": exported["waiting.ann"]})


def write_json(file, content):
    file.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def load(suture, web):
    project = web.post("", name="Posts", labels=["ADR"])["id"]
    web.predictable(project)
    every = files.read(EVERY_LINE)
    lines = {f"every-line.{x}": every[f"note.{x}"] for x in ("txt", "ann")}
    lines |= {"misquoted.txt": "a rash", "misquoted.ann": "T1\tADR 0 4\titch\n"}
    texts = {f"{name}.txt": TEXT for name in (*WORKED_ON, "nothing", "prepared", "waiting")}
    table = "id,forum,text\nrow,statins,I take zorvatin and have leg cramps.\n"
    web.load(project, {"annotation.conf": CONF, "rows.csv": table, **lines, **texts})
    finished = {f"untouched.{x}": every[f"note.{x}"] for x in ("txt", "ann")}
    web.load(project, brat_files(POSTS[::4], "ward/post") | finished, accepted=True)
    terms = files.write(suture.folder / "terms", {"terms.csv": TERMS})
    suture.run("terminology", "load", "Terms", terms, "--release", "one")
    ward = web.post("", name="Ward", labels=["ADR"])["id"]
    web.load(ward, {"ward.csv": WARD})
    last = web.get(f"{ward}/documents/")["results"][-1]["id"]
    web.get(f"{ward}/documents/{last}/")
    web.request("DELETE", f"{ward}/documents/{last}/")
    return project


def freeze(folder, suture):
    server = suture.serve()
    web = Web(server)
    project = load(suture, web)
    web.post(f"{project}/learning/train/")
    web.suggested(project, version=1)
    server.stop()
    server = suture.serve("--no-workers")
    team = Team(server.address, project)
    labels = work_alone(team)
    work_twice(team)
    work_in_bulk(team, labels["ADR"])

    def snapshot():
        write_json(folder / "seen.json", observe(server.address, project, [USERNAME, *ROLES]))
        suture.run("backup", folder / "backup.zip")
        suture.run("export", "Posts", folder / "documents.jsonl", "--all")
        suture.run("model", "Posts", "--export", folder / "model.suture-model")
        suture.run("export", "Posts", "suggested", "--suggestions")
        write_json(folder / "suggested.json", files.read(suture.folder / "suggested"))
        shutil.make_archive(folder / "home", "zip", suture.home)

    leave_edits_waiting(team, folder, snapshot)


def test_freezing():
    (target := Path(__file__).with_name(os.environ["RELEASE"])).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        encoder = write_tiny_encoder(Path(scratch, "encoder"), [x.text for x in POSTS])
        with Installation(Path(scratch), SUTURE_ENCODER=encoder) as installation:
            freeze(target, installation)
    assert len(json.loads((target / "browser.json").read_text())["storage"]) > 3
