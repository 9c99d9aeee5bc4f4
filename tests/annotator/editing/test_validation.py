"""What a person or a script adds is checked. What a file brought is kept."""

import pytest

from annotator.formats import limits
from tests.support import files
from tests.support.project import add, change, detail

ANN = "T1\tADR 0 4\trash\nA1\tPolarity T1 NEG\nN1\tReference T1 T:77\tOld\n"


@pytest.fixture
def loaded(bench):
    bench.load({"a.txt": "rash, itch", "a.ann": ANN, "b.txt": "rash, itch"})
    load_terms(bench, "one", "13,Rash\n14,Itch\n")
    bench.edit("b", add("T1", "ADR", (0, 4)))
    return bench


def load_terms(bench, release, rows):
    folder = files.write(bench.fresh("terms"), {"t.csv": f"code,term\n{rows}"})
    bench.run("terminology", "load", "T", folder, "--release", release)


def code(name, term="term", **more):
    operation = detail("code", "T1", name, term)
    operation["detail"] |= more
    return operation


def releases(bench, name):
    return {x["name"]: x["release"] for x in bench.document(name)["details"] if x["kind"] == "code"}


@pytest.mark.parametrize(
    ("operation", "said"),
    [
        (detail("attribute", "T1", "Severity", "banana"), "mild, moderate, severe"),
        (detail("attribute", "T1", "Severity", ""), "Severity has no value"),
        (detail("attribute", "T1", "Negated", "yes"), "only on or off"),
        (detail("attribute", "T1", "Fruit", ""), "no attribute “Fruit”"),
        (detail("attribute", "T1", "Polarity", "NE"), "Polarity has no value “NE”"),
        (code("T:99"), "T (one) has no code “99”"),
        (code("t:99", release="zero"), "has no code"),
    ],
)
def test_what_the_project_lacks_is_refused(loaded, operation, said):
    assert said in loaded.edit("b", operation, expect=400)["detail"]


def test_what_the_projects_files_use_may_be_used_elsewhere(loaded):
    loaded.edit("b", detail("attribute", "T1", "Polarity", "NEG"), code("T:77", release="one"))
    assert releases(loaded, "b") == {"T:77": ""}


def test_a_code_has_only_a_release_that_has_it(loaded):
    loaded.edit("b", code("T:13"), code("T:14", release="made up"), code("Other:1", release="x"))
    assert releases(loaded, "b") == {"T:13": "one", "T:14": "one", "Other:1": ""}


def test_an_undo_brings_back_what_a_file_or_an_older_release_had(loaded):
    loaded.edit("a", code("T:13"))
    before = loaded.document("a")["details"]
    loaded.edit("a", *({"kind": "set_detail", "detail": x | {"value": None}} for x in before))
    load_terms(loaded, "two", "14,Itch\n")
    loaded.post("attributes/", {"name": "Polarity", "values": ["POS"]})
    loaded.edit("a", *({"kind": "set_detail", "detail": x} for x in before))
    assert releases(loaded, "a") == {"T:77": "", "T:13": "one"}
    assert "Polarity T1 NEG" in loaded.export("--all")["a.ann"]


def test_a_code_is_kept_without_a_release_while_its_terminology_cant_be_read(loaded, settings):
    for file in settings.SUTURE_HOME.glob("terminologies/*"):
        file.unlink()
    loaded.edit("b", code("T:99"))
    assert releases(loaded, "b") == {"T:99": ""}


def test_mentions_cover_no_more_than_loading_allows(bench):
    bench.load({"a.txt": "x" * limits.DOCUMENT_CHARACTERS}, "--labels", "ADR")
    whole = (0, limits.DOCUMENT_CHARACTERS)
    bench.edit("a", *(add(f"T{n}", "ADR", whole) for n in range(1, 8)), add("T8", "ADR", (0, 9)))
    bench.edit("a", add("T9", "ADR", (0, 9)))
    assert "cover at most" in bench.edit("a", change("T8", "ADR", whole), expect=400)["detail"]
    for kind in ("brat", "jsonl"):
        assert bench.load(bench.export("--all", "--format", kind), project=kind).status == 0


def test_an_ann_grows_no_larger_than_loading_allows(bench):
    bench.load({"a.txt": "痛" * limits.DOCUMENT_CHARACTERS}, "--labels", "ADR")
    adding = [add(f"T{n}", "ADR", (0, limits.DOCUMENT_CHARACTERS)) for n in range(1, 7)]
    assert "16 MB" in bench.edit("a", *adding, expect=400)["detail"]
    bench.edit("a", *adding[:5])
    notes = [detail("note", "T1", f"N{n}", "痛" * limits.NOTE_CHARACTERS) for n in range(70)]
    assert "16 MB" in bench.edit("a", *notes, expect=400)["detail"]


def test_an_ann_has_no_more_lines_than_loading_allows(loaded, monkeypatch):
    monkeypatch.setattr(limits, "ANN_LINES", 4)
    loaded.edit("a", detail("note", "T1", "", "one"))
    said = loaded.edit("a", detail("attribute", "T1", "Negated", ""), expect=400)["detail"]
    assert "4 lines" in said
