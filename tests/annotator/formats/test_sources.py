import os
import sys
import unicodedata
import zipfile
from contextlib import ExitStack
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.export_files import File
from annotator.formats.export_folder import write_folder
from annotator.formats.kinds import ReadOptions
from annotator.formats.names import safe_name
from annotator.formats.reader import Reader
from annotator.formats.records import Incoming
from annotator.formats.sources import find_entries
from annotator.formats.text_encodings import EncodingChoice
from tests.support.files import write, zipped


def found(*paths, **answers):
    """A document's name, and anything else as its message."""
    with ExitStack() as opened:
        findings = Reader(
            find_entries(paths, opened, encodings=EncodingChoice(None, answers)), ReadOptions()
        )
        return [f.name if isinstance(f, Incoming) else str(f) for f in findings]


def in_zip(tmp_path, content):
    return found(write(tmp_path, {"a.zip": content}) / "a.zip")


def test_a_zip_of_a_folder_gives_the_folders_names(tmp_path):
    files = {
        "notes/a/1.txt": "x",
        "notes/b/1.txt": "y",
        "notes/.DS_Store": "",
        "notes/~$a.docx": "",
    }
    packed = zipped({"notes/": "", **files, "__MACOSX/notes/a/._1.txt": "\0"})
    assert in_zip(tmp_path, packed) == found(write(tmp_path, files) / "notes") == ["a/1", "b/1"]


def with_raw_names(*names):
    """A zip whose names are these bytes, and are not marked as UTF-8."""
    stand_ins = {str(n) * len(raw): raw for n, raw in enumerate(names)}
    packed = zipped({f"{stand_in}.txt": "x" for stand_in in stand_ins})
    for stand_in, raw in stand_ins.items():
        packed = packed.replace(f"{stand_in}.txt".encode(), raw + b".txt")
    return packed


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("cafe\u0301", "utf-8"),
        ("退院時の記録と表", "cp932"),
    ],
)
def test_names_that_macos_and_windows_write_without_saying_how(tmp_path, name, encoding):
    packed = with_raw_names(f"ward\\{name}".encode(encoding), b"z")
    assert in_zip(tmp_path, packed) == [f"ward/{unicodedata.normalize('NFC', name)}", "z"]


def test_a_doubtful_name_is_asked_about_and_spares_the_others(tmp_path):
    refusal, name = in_zip(tmp_path, with_raw_names("Łódź".encode("cp852"), b"z"))
    assert ("--name-encoding" in refusal, name) == (True, "z")
    assert found(tmp_path / "a.zip", names="cp852") == ["z", "Łódź"]


def test_the_doubtful_name_of_a_zips_only_folder_is_no_question(tmp_path):
    assert in_zip(tmp_path, with_raw_names("Büro/1".encode("cp850"))) == ["1"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow only Unicode names")
def test_an_old_file_name_is_asked_about(tmp_path):
    write(tmp_path, {os.fsdecode("Żak.txt".encode("cp1250")): "x"})
    assert "--name-encoding" in found(tmp_path)[0]
    assert found(tmp_path, names="cp1250") == ["Żak"]


def test_a_path_that_climbs_out_of_a_zip_is_refused(tmp_path):
    assert in_zip(tmp_path, zipped({"../up.txt": "x", "/root.txt": "y"})) == [
        "a.zip/../up.txt: Its path leads out of the zip.",
        "root",
    ]


@pytest.mark.parametrize(
    ("limit", "message"),
    [("ZIP_ENTRIES", "more than 2 entries"), ("ZIP_UNPACKED_BYTES", "unpacks")],
)
def test_a_zip_past_a_limit_is_refused_whole(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    [refusal] = in_zip(tmp_path, zipped({f"{n}.txt": "x" for n in range(3)}))
    assert message in refusal


def test_damage_to_one_entry_spares_the_others(tmp_path):
    packed = zipped({"a.txt": "first", "b.txt": "second"}, zipfile.ZIP_STORED)
    refusal, name = in_zip(tmp_path, packed.replace(b"first", b"f1rst"))
    assert (refusal.startswith("a.zip/a.txt: The zip is damaged"), name) == (True, "b")
    assert in_zip(tmp_path, packed[:60])[0].startswith("a.zip: It is damaged")


def test_links_are_followed_but_not_in_circles(tmp_path):
    write(tmp_path, {"a.txt": "x"})
    (tmp_path / "again").symlink_to(tmp_path)
    (tmp_path / "b.txt").symlink_to(tmp_path / "gone")
    assert found(tmp_path) == [f"{tmp_path.name}/b.txt: It is a broken link, or not a file.", "a"]


@given(
    st.lists(st.sampled_from(["..", ".", "/", "\\", "C:", "\0"]) | st.text(max_size=3)).map("".join)
)
def test_no_name_leads_out_of_a_folder(name):
    safe = safe_name(name, "")
    assert safe_name(safe, "") == safe
    for path in (PurePosixPath(safe), PureWindowsPath(safe)):
        assert not path.root
        assert path.parts
        assert not any(part.startswith(".") or "\0" in part for part in path.parts)


def test_an_export_does_not_write_through_links(tmp_path):
    outside = write(tmp_path / "outside", {"kept.txt": "kept"})
    out = write(tmp_path / "out", {})
    (out / "ward").symlink_to(outside)
    (out / "a.txt").symlink_to(outside / "kept.txt")
    for path in ("ward/kept.txt", "a.txt"):
        with pytest.raises(UserError, match="is a link"):
            write_folder(out, [File(path, [b"new"])], "some work")
    assert (outside / "kept.txt").read_text() == "kept"


def test_folders_given_together_keep_their_names_only_where_their_files_clash(tmp_path):
    files = {"a/1.txt": "x", "a/2.txt": "x", "b.zip": zipped({"1.txt": "y"}), "c/3.txt": "z"}
    assert found(*sorted(write(tmp_path, files).iterdir())) == ["a/1", "a/2", "b/1", "3"]
