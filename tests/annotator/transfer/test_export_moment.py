"""An export, and a training's snapshot, are of one moment."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection

from annotator.annotations import documents
from annotator.learning.training import snapshots
from annotator.transfer import deleting, exporting
from tests.support import files

ANN = "T1\tADR 0 4\trash\n"


@pytest.fixture
def loaded(bench, monkeypatch):
    """Three documents, which are read in three batches."""
    texts = {f"{name}.txt": "rash" for name in "abc"} | {f"{name}.ann": ANN for name in "abc"}
    bench.load(texts, "--accepted", "--split", "train")
    batches = documents.in_batches
    for module in (documents, snapshots):
        monkeypatch.setattr(module, "in_batches", lambda x, **_: batches(x, most=1, characters=9))
    return bench


def rename(bench):
    path = f"{bench.url}/labels/{bench.project.labels.get().pk}/"
    assert bench.api.patch(path, {"name": "New"}, format="json").status_code == 200


def delete_second(bench):
    path = f"{bench.url}/documents/{bench.document('b')['id']}/"
    assert bench.api.delete(path).status_code == 204


def delete_project(bench):
    assert bench.post("deletion/", {"name": "P"}).status_code == 204


def before_second_batch(monkeypatch, module, action):
    """Do it elsewhere, between the reading of that batch's documents and of their mentions."""
    read, calls = module.mentions_by_set, []

    def act():
        try:
            action()
        finally:
            connection.close()

    def interrupted(ids):
        calls.append(ids)
        if len(calls) == 2:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(act).result()
        return read(ids)

    monkeypatch.setattr(module, "mentions_by_set", interrupted)


@pytest.mark.parametrize("change", [rename, delete_second, delete_project])
def test_a_download_shows_nothing_that_happens_during_it(loaded, monkeypatch, change):
    whole = loaded.export()
    before_second_batch(monkeypatch, exporting, lambda: change(loaded))
    assert files.unzipped(loaded.api.get(f"{loaded.url}/export/").getvalue()) == whole


@pytest.mark.parametrize("change", [rename, delete_second])
def test_a_training_sees_nothing_that_happens_while_it_reads(loaded, monkeypatch, change):
    before_second_batch(monkeypatch, snapshots, lambda: change(loaded))
    taken = snapshots.take_snapshot(loaded.project)
    assert [work.mentions for work in taken.train] == [[("ADR", ((0, 4),))]] * 3


def test_a_half_deleted_project_is_not_exported(loaded, monkeypatch):
    monkeypatch.setattr(deleting, "_AT_ONCE", 1)
    lock = type(loaded.project).lock

    def fail_after_one(project):
        if project.documents.count() < 3:
            raise OperationalError
        lock(project)

    monkeypatch.setattr(type(loaded.project), "lock", fail_after_one)
    assert loaded.post("deletion/", {"name": "P"}).status_code == 503
    assert loaded.project.documents.count() == 2
    assert loaded.api.get(f"{loaded.url}/export/").status_code == 409


def fail():
    raise OperationalError


def test_a_download_that_breaks_off_does_not_load_as_a_whole_one(loaded, monkeypatch):
    before_second_batch(monkeypatch, exporting, fail)
    received = []
    with pytest.raises(OperationalError):
        received.extend(loaded.api.get(f"{loaded.url}/export/?format=jsonl").streaming_content)
    first, last = b"".join(received).splitlines()
    assert (json.loads(first)["name"], b"INCOMPLETE" in last) == ("a", True)
    assert loaded.load({"a.jsonl": b"".join(received)}, project="Q").status == 1


def test_a_download_that_fails_before_its_first_byte_is_an_error(loaded, monkeypatch):
    before_second_batch(monkeypatch, exporting, fail)
    assert loaded.api.get(f"{loaded.url}/export/").status_code == 503


def test_an_export_that_fails_leaves_the_earlier_one(loaded, monkeypatch, tmp_path):
    loaded.run("export", "P", tmp_path / "out")
    earlier = files.read(tmp_path / "out")
    rename(loaded)
    before_second_batch(monkeypatch, exporting, fail)
    with pytest.raises(OperationalError):
        loaded.run("export", "P", tmp_path / "out")
    assert files.read(tmp_path / "out") == earlier
