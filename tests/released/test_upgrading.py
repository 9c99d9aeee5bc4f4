"""What an upgrade mends in the data of the first release."""

import json
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.released.observing import Person
from tests.released.stored import RELEASES, opened, without_new_keys
from tests.support import files
from tests.support.servers import once
from tests.support.web import USERNAME

pytestmark = once
DELETED_NAME = b"7700103"
KILLED_HALF_WAY = """
import importlib, os, signal
step = importlib.import_module("annotator.annotations.migrations.0013_fill_details")
step._AT_ONCE, store, batches = 4, step._Filler._store, []

def store_and_die(*arguments):
    store(*arguments)
    batches.append(1)
    if len(batches) == 3:
        os.kill(os.getpid(), signal.SIGKILL)

step._Filler._store = store_and_die
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with opened(RELEASES[0], "home", tmp_path_factory.mktemp("upgraded")) as suture:
        (suture.home / "mine.txt").touch()
        for path in (suture.home, *suture.home.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        assert DELETED_NAME in (suture.home / "suture.sqlite3").read_bytes()
        suture.run("doctor", "--only", "database")
        yield suture.home


def test_all_that_suture_wrote_becomes_private_and_nothing_else(home):
    assert [x.name for x in home.rglob("*") if x.stat().st_mode & 0o077] == ["mine.txt"]


def test_a_deleted_documents_name_leaves_the_database(home):
    assert not any(DELETED_NAME in x.read_bytes() for x in home.glob("suture.sqlite3*"))


def test_each_document_gets_its_state(home):
    with closing(sqlite3.connect(home / "suture.sqlite3")) as database:
        states = dict(database.execute("SELECT name, state FROM corpus_document"))
    expected = {"prepared": "unread", "waiting": "in_progress", "awaited": "awaiting_second"}
    expected |= {"disputed": "disputed", "judged": "accepted", "skipped": "skipped"}
    assert {name: states[name] for name in expected} == expected


def test_an_upgrade_that_is_killed_goes_on_and_a_labelling_can_still_be_undone(tmp_path):
    with opened(RELEASES[0], "home", tmp_path) as suture:
        (tmp_path / "sitecustomize.py").write_text(KILLED_HALF_WAY)
        path = suture.environment.get("PYTHONPATH", "")
        suture.environment["PYTHONPATH"] = f"{tmp_path}{os.pathsep}{path}"
        suture.run("export", "Posts", "out.jsonl", "--all", expect=-signal.SIGKILL)
        suture.environment["PYTHONPATH"] = path
        assert "Going on" in suture.run("export", "Posts", "out.jsonl", "--all").stderr
        exported = without_new_keys((tmp_path / "out.jsonl").read_bytes().decode())
        assert exported == (RELEASES[0] / "documents.jsonl").read_bytes().decode()
        assert len(list(suture.home.glob("backups/*"))) == 1
        manager = Person(suture.serve("--no-workers").address, USERNAME)
        for kind in ("labellings", "recodings"):
            [change] = manager.get(f"projects/1/{kind}/")
            undone = manager.post(f"projects/1/{kind}/{change['id']}/undo/")
            assert (undone["changed"], undone["kept"]) == (change["mentions"], 0)


def test_names_that_brat_rejects_get_spellings_and_conf_files_are_read_whole(tmp_path):
    conf = {
        "annotation.conf": "[entities]\nADR\nDrug\n[events]\nStop\tTheme+:Drug, By?:ADR\n"
        "[relations]\nCauses\tArg1:Drug, Arg2:ADR\nCauses\tArg1:ADR, Arg2:Stop\n"
        "ENTITY-NESTING\tArg1:ADR, Arg2:ADR\nEquiv\tArg1:ADR, Arg2:ADR\n[attributes]\n"
        "Negated\tArg:<ENTITY>\nSpeculation\tArg:<EVENT>\n"
        "Severity\tArg:<ENTITY>, Value:mild|severe, <DEFAULT>:mild\n",
        "visual.conf": "[labels]\nStop | Stopping | St\n",
    }
    with opened(RELEASES[0], "home", tmp_path) as suture:
        with closing(sqlite3.connect(suture.home / "suture.sqlite3")) as database, database:
            database.execute("UPDATE corpus_project SET conf_files = ?", [json.dumps(conf)])
            database.execute(
                "INSERT INTO corpus_label (project_id, name, colour, key, is_event, former_names) "
                "VALUES (1, 'Drug_+_dose', 'red', '', 0, '[]')"
            )
        suture.run("export", "Posts", "out")
        exported = files.read(tmp_path / "out")
    expected = conf["annotation.conf"].replace("Drug\n[events]", "Drug\nDrug_dose\n[events]")
    assert exported["annotation.conf"] == expected
    assert "Stop | Stopping | St\nDrug_dose | Drug_+_dose\n" in exported["visual.conf"]
