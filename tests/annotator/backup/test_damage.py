"""Damaged files are noticed, cost no good backup, and can be restored."""

import json
import os
import shutil
import sqlite3
import uuid
import zipfile
from contextlib import closing

import pytest

from annotator.backup import writer
from annotator.errors import UserError
from annotator.learning.models import ModelVersion
from annotator.learning.training.versions import prune
from tests.released.stored import RELEASES, opened
from tests.support import files
from tests.support.model_folder import write_model
from tests.support.servers import once

WEIGHTS = "models/*/head.safetensors"


def new_version(project, **fields):
    fields |= {"settings": {}, "report": {}, "snapshot": {}, "folder_name": uuid.uuid4().hex}
    version = ModelVersion.objects.create(project=project, **fields)
    write_model(version.folder)
    return version


@pytest.fixture
def home(bench, settings, tmp_path):
    settings.SUTURE_HOME = tmp_path / "home"
    new_version(bench.project, number=1, is_current=True)
    bench.load({"a.txt": "rash"})
    terms = files.write(bench.fresh("t"), {"t.csv": "code,term\n01,rash\n"})
    bench.run("terminology", "load", "T", terms)
    bench.run("backup", tmp_path / "nightly.zip")
    return settings.SUTURE_HOME


def cut_short(file):
    os.truncate(file, file.stat().st_size - 100)


def overwrite_end(file):
    file.write_bytes(file.read_bytes()[:-8] + bytes(8))


def zero_a_page(file, number=2):
    with file.open("r+b") as opened:
        opened.seek(4096 * (number - 1))
        opened.write(bytes(4096))


@once
@pytest.mark.parametrize(
    ("pattern", "damage", "said"),
    [
        ("models/*", shutil.rmtree, "version 1 of P: .* is missing"),
        (WEIGHTS, os.unlink, "safetensors is missing"),
        (WEIGHTS, cut_short, "safetensors is damaged"),
        (WEIGHTS, overwrite_end, "its checksum differs"),
        ("terminologies/*", os.unlink, "terminology T: .* is missing"),
        ("terminologies/*", zero_a_page, "terminology T: "),
        ("terminologies/*", lambda file: file.write_bytes(b""), "terminology T: "),
    ],
)
def test_a_backup_of_damaged_files_replaces_no_whole_one(bench, home, pattern, damage, said):
    whole = (nightly := home.parent / "nightly.zip").read_bytes()
    damage(*home.glob(pattern))
    with pytest.raises(UserError, match=said):
        bench.run("backup", nightly)
    assert nightly.read_bytes() == whole
    assert (home.parent / "nightly.incomplete.zip").exists()
    with pytest.raises(UserError, match="disk"):
        bench.run("doctor", "--only", "disk")
    bench.run("restore", nightly, "--replace")
    assert "Backed up" in bench.run("backup", nightly).text


def test_a_damaged_text_makes_a_backup_incomplete(bench, home):
    bench.project.documents.update(text="r   ")
    with pytest.raises(UserError, match=r"document \d+ is damaged"):
        bench.run("backup", home.parent / "nightly.zip")


def test_a_model_on_another_disk_is_backed_up(bench, home):
    [folder] = home.glob("models/*")
    folder.symlink_to(folder.rename(home.parent / "elsewhere"))
    bench.run("backup", home.parent / "nightly.zip")
    with zipfile.ZipFile(home.parent / "nightly.zip") as backup:
        assert f"files/models/{folder.name}/head.safetensors" in backup.namelist()


def test_an_exported_model_replaces_no_backup(bench, home):
    with pytest.raises(UserError, match="is no model"):
        bench.run("model", "P", "--export", home.parent / "nightly.zip")


def test_a_damaged_model_is_not_exported(bench, home):
    cut_short(*home.glob(WEIGHTS))
    with pytest.raises(UserError, match="damaged"):
        bench.run("model", "P", "--export", home.parent / "a.suture-model")
    assert "damaged" in bench.api.get(f"{bench.url}/learning/versions/1/file/").json()["detail"]
    assert not (home.parent / "a.suture-model").exists()


def test_backups_are_whole_again_once_a_new_model_has_replaced_a_damaged_one(bench, home):
    cut_short(*home.glob(WEIGHTS))
    bench.project.model_versions.update(is_current=False)
    new_version(bench.project, number=2, is_current=True)
    prune(bench.project)
    assert "Backed up" in bench.run("backup", home.parent / "nightly.zip").text


def test_an_incomplete_backup_restores_what_it_has_and_spoils_no_good_file(bench, home):
    [weights] = home.glob(WEIGHTS)
    good = weights.read_bytes()
    cut_short(weights)
    os.unlink(*home.glob("terminologies/*"))
    with pytest.raises(UserError, match="incomplete"):
        bench.run("backup", home.parent / "later.zip")
    weights.write_bytes(good)
    said = bench.run("restore", home.parent / "later.incomplete.zip", "--replace").text
    assert ("1 document" in said, "terminology T" in said) == (True, True)
    assert weights.read_bytes() == good


def test_incomplete_backups_push_out_no_whole_one(home):
    names = ["before-upgrade-1.zip", *(f"before-upgrade-{n}.incomplete.zip" for n in range(2, 6))]
    backups = files.write(home / "backups", dict.fromkeys(names, ""))
    writer.prune_backups("upgrade")
    assert sorted(x.name for x in backups.iterdir()) == [names[0], *names[2:]]


@once
def test_a_releases_home_with_damaged_files_is_upgraded(tmp_path):
    with opened(RELEASES[0], "home", tmp_path) as suture:
        cut_short(*suture.home.glob(WEIGHTS))
        os.unlink(*suture.home.glob("terminologies/*"))
        said = suture.run("export", "Posts", "out").stderr
    assert all(x in said for x in ("incomplete.zip", "version 1 of Posts", "terminology Terms"))
    assert json.loads((tmp_path / "out/suture-record.jsonl").read_text().splitlines()[0])


def zero_the_first_page(file):
    zero_a_page(file, 1)


def zero_a_tables_root(file):
    with closing(sqlite3.connect(file)) as database:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'corpus_document'"
        [page] = database.execute(query).fetchone()
    zero_a_page(file, page)


def zero_the_end_of_a_long_row(file):
    zero_a_page(file, file.read_bytes().index(b"the end of the file") // 4096 + 1)


def garble_a_text(file):
    file.write_bytes(file.read_bytes().replace(b"rash", b"\xff" * 4))


@once
@pytest.mark.parametrize(
    "damage", [zero_the_first_page, zero_a_tables_root, zero_the_end_of_a_long_row, garble_a_text]
)
def test_a_damaged_database_is_moved_aside_by_a_restore(suture, damage):
    ann = f"T1\tADR 0 4\trash\n#1\tAnnotatorNotes T1\t{'long ' * 3000}the end of the file\n"
    suture.run("load", "P", files.write(suture.folder / "in", {"a.txt": "rash", "a.ann": ann}))
    suture.run("backup", "nightly.zip")
    write_model(suture.home / "models/newer")
    damage(file := suture.home / "suture.sqlite3")
    assert "--replace" in suture.run("doctor", "--only", "database", expect=1).stdout
    whole = (suture.folder / "nightly.zip").read_bytes()
    assert "damaged" in suture.run("backup", "nightly.zip", expect=1).stderr
    assert (suture.folder / "nightly.zip").read_bytes() == whole
    damaged = file.read_bytes()
    assert "moved to" in suture.run("restore", "nightly.zip", "--replace").stdout
    [aside] = suture.home.glob("backups/*")
    assert (aside / file.name).read_bytes() == damaged
    assert (aside / "models/newer/model.json").exists()
    suture.run("export", "P", "out", "--all")
    assert (suture.folder / "out/a.txt").read_text() == "rash"
