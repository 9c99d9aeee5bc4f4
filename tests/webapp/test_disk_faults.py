"""On a full or a read-only disk, people learn the cause, and get their data out."""

import sqlite3
import time
import uuid
import zipfile
from contextlib import closing

import pytest

from tests.released.stored import RELEASES, opened
from tests.support import files
from tests.support.disk import small_disk
from tests.support.project import add
from tests.support.servers import once
from tests.support.web import PASSWORD, USERNAME, Web

pytestmark = once
ANN = "T1\tADR 0 4\trash\n"


@pytest.fixture
def disk(suture):
    folder = files.write(suture.folder / "in", {"a.txt": "rash, itch", "a.ann": ANN})
    suture.run("load", "P", folder, "--accepted")
    with small_disk(suture) as disk:
        yield disk


@pytest.mark.parametrize(("fault", "cause"), [("fill", "is full"), ("make_read_only", "read-only")])
def test_commands_get_the_data_out_and_name_the_cause(suture, disk, fault, cause):
    for lock in disk.outside.glob("home/*.lock"):
        lock.unlink()
    getattr(disk, fault)()
    assert "audit log" in suture.run("export", "P", "out").stderr
    assert files.read(suture.folder / "out")["a.ann"] == ANN
    assert "1 document" in suture.run("backup", "backup.zip").stdout
    assert cause in suture.run("load", "Q", "in", expect=1).stderr


@pytest.mark.parametrize("has_index", [True, False])
def test_work_that_is_still_in_the_log_is_read_from_a_read_only_copy(suture, disk, has_index):
    with closing(sqlite3.connect(suture.home / "suture.sqlite3")) as database:
        with database:
            database.execute("UPDATE corpus_label SET name = 'Newer'")
        for name in ["suture.sqlite3-wal"] + ["suture.sqlite3-shm"] * has_index:
            (disk.outside / "home" / name).write_bytes((suture.home / name).read_bytes())
    disk.make_read_only()
    suture.run("export", "P", "out.zip")
    with zipfile.ZipFile(suture.folder / "out.zip") as exported:
        assert exported.read("a.ann") == b"T1\tNewer 0 4\trash\n"


def test_a_server_reads_on_refuses_edits_by_name_and_recovers(suture, disk):
    server = suture.serve("--no-workers")
    web, edit = Web(server), {"id": str(uuid.uuid4()), "revision": 1}
    edit["operations"] = [add("T2", "ADR", (6, 10))]
    headers = {"X-CSRFToken": web.session.cookies["suture_csrf"]}
    disk.fill()
    assert web.get("1/documents/1/")["text"] == "rash, itch"
    assert files.unzipped(web.request("GET", "1/export/").content)["a.ann"] == ANN
    login = {"username": USERNAME, "password": PASSWORD}
    path = f"{web.address}/api/v1/projects/1/documents/1/edits/"
    for refused in (
        web.session.get(f"{web.address}/ready"),
        web.session.post(path, json=edit, headers=headers),
        web.session.post(f"{web.address}/login/", login, headers=headers),
    ):
        assert (refused.status_code, "is full" in refused.text) == (503, True)
    disk.free()
    assert web.session.get(f"{web.address}/ready").status_code == 200
    assert web.post("1/documents/1/edits/", **edit) == {"revision": 2}
    web.get("1/documents/")
    logged = [(x["action"], x["document"]) for x in web.get("1/audit/")["results"]]
    assert {("viewed", "a"), ("exported", "")} <= set(logged)


def test_a_slow_download_takes_no_room(suture):
    texts = {f"{number}.txt": f"rash {number:04} " * 100_000 for number in range(16)}
    suture.run("load", "P", files.write(suture.folder / "in", texts))
    with small_disk(suture, "64m") as disk:
        web = Web(suture.serve("--no-workers"))
        disk.fill()
        download = web.request("GET", "1/export/?format=jsonl&selection=all", stream=True)
        time.sleep(1)  # so that the server has to hold what it can't send
        assert download.content.count(b"rash") == 16 * 100_000


def test_a_server_starts_on_a_read_only_disk_for_those_who_are_logged_in(suture, disk):
    web = Web(server := suture.serve("--no-workers"))
    server.stop()
    disk.make_read_only()
    web.address = (server := suture.serve()).address
    assert "read-only" in server.log
    assert files.unzipped(web.request("GET", "1/export/").content)["a.ann"] == ANN
    assert server.stop() == 0


def test_an_old_database_on_a_read_only_disk_can_still_be_backed_up(tmp_path):
    with opened(RELEASES[0], "home", tmp_path) as suture, small_disk(suture, "32m") as disk:
        disk.make_read_only()
        assert "`suture backup`" in suture.run("export", "Posts", "out", expect=1).stderr
        assert "2 projects" in suture.run("backup", "backup.zip").stdout
