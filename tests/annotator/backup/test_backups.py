import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.core.management import call_command
from django.db import connection

from annotator.backup.writer import back_up
from annotator.errors import UserError
from annotator.learning.models import ModelVersion
from tests.released.stored import RELEASES
from tests.support import files
from tests.support.everything import all_rows
from tests.support.installation import Installation
from tests.support.model_folder import write_model
from tests.support.project import add, detail, set_status
from tests.support.readings import load, reading
from tests.support.servers import once

TEXT = "é😀 rash\r\n\u2028and itch"


@pytest.fixture
def backup(bench, tmp_path, settings):
    for app in apps.get_app_configs():  # as in an installation
        create_permissions(app, verbosity=0)
    settings.SUTURE_HOME = tmp_path / "home"
    files.write(settings.SUTURE_HOME, {"secret-key": "k" * 50})
    write_model(settings.SUTURE_HOME / "models/one")
    empty = {"settings": {"b": 0.1, "a": None}, "report": {}, "snapshot": {}}
    ModelVersion.objects.create(project=bench.project, number=1, folder_name="one", **empty)
    bench.load({"a.txt": TEXT, "z.txt": "gone"}, "--labels", "ADR")
    bench.run(
        "terminology", "load", "T", files.write(bench.fresh("t"), {"t.csv": "code,term\n01,rash\n"})
    )
    bench.project.guideline_versions.create(number=1, text="Mark *rashes*.")
    bench.project.field_types.create(name="Suspect drug", spelling="Suspect_drug")
    ends = {"sources": ["ADR"], "targets": [], "target_fields": ["Suspect drug"]}
    bench.project.relation_types.create(name="Due", origin="declared", **ends)
    bench.edit(
        "a",
        add("T1", "ADR", (3, 7)),
        detail("code", "T1", "T:01", "rash"),
        detail("field", "", "Suspect drug", "é"),
        detail("field_link", "T1", "Due", "Suspect drug"),
        set_status("accepted"),
    )
    load(bench.project, reading("Zoë", text=TEXT), reading("ben", text=TEXT))
    bench.api.delete(f"{bench.url}/documents/{bench.document('z')['id']}/")
    assert "1 account, 1 project, 1 document" in bench.run("backup", tmp_path / "backup.zip").text
    return tmp_path / "backup.zip"


def content(file):
    """Without what a restoring adds, and in one spelling."""
    with zipfile.ZipFile(file) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    tables = {
        x: list(map(json.loads, found[x].splitlines())) for x in found if x.endswith(".jsonl")
    }
    manifest = json.loads(found.pop("manifest.json"))
    return found | tables | {
        "tables/audit.entry.jsonl": tables["tables/audit.entry.jsonl"][:4]
    }, manifest


def rewritten(file, name, change):
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(file.with_name("other.zip"), "w") as new:
        for one in old.namelist():
            new.writestr(one, change(old.read(one)) if one == name else old.read(one))
    return new.filename


def test_everything_comes_back_in_the_other_kind_of_database(bench, backup, tmp_path):
    with Installation(tmp_path) as other:
        if other.environment.pop("DATABASE_URL", None) is None:
            other.use_servers()
        assert "1 document" in other.run("restore", backup).stdout
        other.run("backup", "again.zip")
        (before, old), (after, new) = content(backup), content(tmp_path / "again.zip")
        assert after == before
        for table in ("corpus.guidelineversion", "editing.fieldvalue", "editing.fieldlink"):
            assert len(after[f"tables/{table}.jsonl"]) == 1
        assert new["tables"]["corpus.document"] == old["tables"]["corpus.document"]
        assert "01" in other.run("terminology", "search", "T", "rash").stdout
        other.run("load", "P", files.write(tmp_path / "new", {"new.txt": "more"}))
        other.run("export", "P", "out.zip")
    assert files.unzipped((tmp_path / "out.zip").read_bytes()) == bench.export()
    assert backup.stat().st_mode & 0o077 == 0


def test_a_backup_is_of_one_moment_while_people_work_and_models_go(bench, backup, settings):
    before, _ = content(backup)

    def work(done):
        if not done:  # it is still checking the files
            return
        number = bench.document("a")["next_number"]
        bench.edit("a", add(f"T{number}", "ADR", (0, 1)))
        (settings.SUTURE_HOME / "models/one/head.safetensors").unlink(missing_ok=True)
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        back_up(backup, lambda done, *_: pool.submit(work, done).result())
    assert len(bench.document("a")["mentions"]) > 10
    assert content(backup)[0] == before


def test_a_model_that_is_pruned_as_the_backup_begins_is_no_fault(bench, backup, settings):
    def prune():
        ModelVersion.objects.update(is_pruned=True)
        shutil.rmtree(settings.SUTURE_HOME / "models/one", ignore_errors=True)
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        assert back_up(backup, lambda *_: pool.submit(prune).result()).faults == []


def test_data_is_replaced_only_on_request_and_is_kept(bench, backup, settings):
    bench.load({"later.txt": "itch"})
    files.write(settings.SUTURE_HOME, {"models/two/weights.safetensors": "2"})
    with pytest.raises(UserError, match="--replace"):
        bench.run("restore", backup)
    bench.run("restore", backup, "--replace")
    assert [x.name for x in bench.project.documents.all()] == ["a"]
    assert [x.name for x in settings.SUTURE_HOME.glob("models/*")] == ["one"]
    [kept] = settings.SUTURE_HOME.glob("backups/*")
    assert "files/models/two/weights.safetensors" in content(kept)[0]


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("manifest.json", lambda x: x.replace(b'"format": 1', b'"format": 2'), "newer release"),
        ("manifest.json", lambda x: x.replace(b"0007_teams", b"0099_later"), "newer release"),
        ("manifest.json", lambda x: x.replace(b'"models/', b'"models/../../'), "outside"),
        ("tables/editing.mention.jsonl", lambda x: x[:-9], "mention.jsonl: line 1"),
        ("tables/editing.mention.jsonl", lambda x: b"", "0 lines of 1"),
        ("tables/corpus.label.jsonl", lambda x: b"[9" + x[1:], "does not fit"),
    ],
)
def test_a_bad_backup_changes_nothing(bench, backup, name, change, said):
    before = all_rows()
    with pytest.raises(UserError, match=said):
        bench.run("restore", rewritten(backup, name, change), "--replace")
    assert all_rows() == before


def test_a_backup_replaces_no_other_file(bench, tmp_path):
    with pytest.raises(UserError, match="no backup"):
        bench.run("backup", files.write(tmp_path, {"notes.zip": "mine"}) / "notes.zip")


@once
def test_an_upgrade_backs_up_first_and_newer_data_is_refused(suture, tmp_path):
    shutil.rmtree(suture.home)
    shutil.unpack_archive(RELEASES[0] / "home.zip", suture.home)
    assert "before-upgrade" in suture.run("export", "Posts", "out").stderr
    [old] = suture.home.glob("backups/*.zip")
    suture.run("restore", old, "--replace")
    suture.run("export", "Posts", "restored")
    assert files.read(tmp_path / "out") == files.read(tmp_path / "restored") != {}
    record = """if True:
        from django.db import connection
        from django.db.migrations.recorder import MigrationRecorder
        MigrationRecorder(connection).record_applied("corpus", "0099_later")"""
    suture.run("shell", "-c", record)
    assert "newer release" in suture.run("export", "Posts", "out", expect=1).stderr


def test_failed_upgrades_keep_the_backup_from_before_them(backup, bench, settings, monkeypatch):
    first = files.write(settings.SUTURE_HOME, {"backups/before-upgrade-0001.zip": ""})
    monkeypatch.setattr("annotator.backup.migration_state.is_behind", lambda: True)
    monkeypatch.setattr("django.core.management.commands.migrate.Command.handle", None)
    for _ in range(4):
        with pytest.raises(TypeError):
            bench.run("migrate")
    assert len(list(first.glob("backups/*.zip"))) == 2
    assert (first / "backups/before-upgrade-0001.zip").exists()


def test_an_empty_installation_replaces_no_backup(transactional_db, tmp_path):
    call_command("backup", tmp_path / "nightly.zip")
    with pytest.raises(UserError, match="nothing to back up"):
        call_command("backup", tmp_path / "nightly.zip")
