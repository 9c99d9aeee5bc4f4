"""After an export, a folder holds exactly that export, or is as it was."""

import os

import pytest

from annotator.errors import UserError
from annotator.formats.export_folder import LIST_FILE
from tests.support import files
from tests.support.project import set_status

ANN = "T1\tADR 0 4\trash\n"


@pytest.fixture
def out(bench, tmp_path):
    names = ("a", "b", "ward/c")
    contents = {f"{x}.txt": "rash" for x in names} | {f"{x}.ann": ANN for x in names}
    bench.load(contents, "--accepted")
    bench.run("export", "P", tmp_path / "out")
    return tmp_path / "out"


def refused(bench, out, said, *flags, project="P"):
    before = files.read(out)
    with pytest.raises(UserError, match=said):
        bench.run("export", project, out, *flags)
    assert files.read(out) == before


def test_what_was_deleted_or_reopened_since_is_gone(bench, out):
    bench.edit("b", set_status("open"))
    bench.api.delete(f"{bench.url}/documents/{bench.document('ward/c')['id']}/")
    files.write(out, {".git/HEAD": "mine"})
    bench.run("export", "P", out)
    found = files.read(out)
    assert (found.pop(".git/HEAD"), bool(found.pop(LIST_FILE))) == ("mine", True)
    assert found == bench.export()
    assert [x.name for x in out.rglob("*.txt")] == ["a.txt"]
    assert not (out / "ward").exists()


@pytest.mark.parametrize("name", ["README.md", "ward/mine.txt"])
def test_a_folder_with_another_file_is_refused(bench, out, name):
    refused(bench, files.write(out, {name: "mine"}), f"holds {name}")


@pytest.mark.parametrize("status", ["open", "accepted"])
def test_a_file_that_someone_has_edited_is_neither_replaced_nor_removed(bench, out, status):
    bench.edit("b", set_status(status))
    refused(bench, files.write(out, {"b.ann": ""}), "b.ann .* has been changed")


def test_another_export_is_not_replaced(bench, out):
    bench.load({"z.txt": "itch"}, project="Q")
    refused(bench, out, "the work in P, as brat", project="Q")
    refused(bench, out, "the work in P, as brat", "--format", "csv")


def test_a_folder_without_a_list_is_taken_over_only_if_nothing_in_it_would_change(bench, out):
    (out / LIST_FILE).unlink()
    bench.edit("b", set_status("open"))
    refused(bench, out, "holds b.ann")
    bench.edit("b", set_status("accepted"))
    bench.run("export", "P", out)
    assert (out / LIST_FILE).exists()


def test_a_list_that_names_a_file_elsewhere_removes_nothing(bench, out):
    listed = (out / LIST_FILE).read_text()
    (out / "b.txt").rename(out.parent / "b.txt")
    (out / LIST_FILE).write_text(listed.replace('"b.txt"', '"../b.txt"'))
    refused(bench, out, "outside the folder")


def test_an_export_that_was_cut_off_is_finished_by_the_next(bench, out, monkeypatch):
    path = f"{bench.url}/labels/{bench.project.labels.get().pk}/"
    bench.api.patch(path, {"name": "New"}, format="json")
    replace = os.replace

    def until_b(source, target):
        if str(target).endswith("b.ann"):
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patched:
        patched.setattr(os, "replace", until_b)
        with pytest.raises(KeyboardInterrupt):
            bench.run("export", "P", out)
    assert not (out / "suture-record.jsonl").exists()
    bench.edit("a", set_status("open"))
    bench.run("export", "P", out)
    assert sorted(x.read_text() for x in out.rglob("*.ann")) == ["T1\tNew 0 4\trash\n"] * 2


def test_only_its_owner_may_read_an_export(bench, out, tmp_path):
    usual = os.umask(0)
    try:
        (tmp_path / "new/folder").mkdir(parents=True)
        for name in ("folder", "a.zip", "a.csv"):
            bench.run("export", "P", tmp_path / "new" / name)
    finally:
        os.umask(usual)
    assert [x for x in (tmp_path / "new").rglob("*") if x.stat().st_mode & 0o077] == []
