import pytest

from tests.support.project import add, decide, detail

CONF = {
    "annotation.conf": "[entities]\nADR\n\tADR_Skin\nSign\n[relations]\n"
    "After\tArg1:ADR, Arg2:Sign|ADR\n[events]\n[attributes]\nKind\tArg:ADR, Value:ADR|other\n",
    "visual.conf": "[labels]\nADR | Reaction\n[drawing]\nADR\tfgColor:black, bgColor:pink\n",
    "kb_shortcuts.conf": "A\tADR\nS\tSign\n",
}
FILES = {
    "d.txt": "rash itch",
    "d.ann": "T1\tADR 0 4\trash\nT2\tSign 0 4\trash\nT3\tADR 5 9\titch\n",
}


@pytest.fixture
def ids(bench):
    bench.load(FILES | CONF, "--accepted")
    return dict(bench.project.labels.values_list("name", "id"))


def patch(bench, id_, **changes):
    return bench.api.patch(f"{bench.url}/labels/{id_}/", changes, format="json")


def test_a_new_name_reaches_the_mentions_and_every_conf_file(bench, ids):
    assert patch(bench, ids["ADR"], name="Side effect").status_code == 200
    files = bench.export()
    assert files["d.ann"] == FILES["d.ann"].replace("ADR", "Side_effect")
    for line in (
        "Side_effect\n\tADR_Skin",
        "Arg2:Sign|Side_effect",
        "Arg:Side_effect, Value:ADR|other",
    ):
        assert line in files["annotation.conf"]
    assert "Side_effect | Side effect" in files["visual.conf"]
    assert files["kb_shortcuts.conf"].startswith("A\tSide_effect\n")


def test_a_former_name_stands_for_its_label_until_a_person_takes_it(bench, ids):
    patch(bench, ids["ADR"], name="Effect")
    bench.edit("d", add("T4", "ADR", (0, 9)))
    bench.load({"e.txt": "rash", "e.ann": "T1\tADR 0 4\trash\n", **CONF})
    assert [bench.document(x)["mentions"][-1]["label"] for x in "de"] == ["Effect", "Effect"]
    assert "ADR" not in bench.project.labels.values_list("name", flat=True)
    bench.post("labels/", {"labels": ["ADR"]})
    bench.edit("d", add("T5", "ADR", (0, 9)))
    assert bench.document("d")["mentions"][-1]["label"] == "ADR"


def test_a_colour_is_exported_and_a_taken_key_is_exchanged(bench, ids):
    labels = patch(bench, ids["ADR"], colour="#112233", key="s").json()
    assert {x["name"]: x["key"] for x in labels}.items() >= {"ADR": "S", "Sign": "A"}.items()
    files = bench.export()
    assert "ADR\tbgColor:#112233, fgColor:black\n" in files["visual.conf"]
    assert {"S\tADR", "A\tSign"} <= set(files["kb_shortcuts.conf"].splitlines())


@pytest.mark.parametrize(
    ("changes", "status"), [({"name": "Sign"}, 409), ({"key": "/"}, 400), ({"colour": "a, b"}, 400)]
)
def test_a_bad_change_is_refused(bench, ids, changes, status):
    before = bench.get("")["labels"]
    assert patch(bench, ids["ADR"], **changes).status_code == status
    assert bench.get("")["labels"] == before


def test_a_merge_moves_all_work_and_leaves_no_double(bench, ids):
    revision = bench.edit("d", decide("rejected", "ADR", (0, 9)))["revision"]
    assert bench.post(f"labels/{ids['ADR']}/merge/", {"into": ids["Sign"]}).status_code == 200
    document, files = bench.document("d"), bench.export()
    assert (document["decisions"][0]["label"], document["revision"]) == ("Sign", revision + 1)
    assert files["d.ann"] == "T2\tSign 0 4\trash\nT3\tSign 5 9\titch\n"
    assert "Kind\tArg:Sign," in files["annotation.conf"]
    bench.load(files, project="Again")
    assert bench.export(project="Again")["annotation.conf"].count("\nADR\n") == 0


def test_a_merge_keeps_a_double_that_has_a_note(bench, ids):
    bench.edit("d", detail("note", "T1", "", "raised"))
    bench.post(f"labels/{ids['ADR']}/merge/", {"into": ids["Sign"]})
    assert "#1\tAnnotatorNotes T1\traised" in bench.export()["d.ann"]


def test_names_are_kept_as_typed_and_spelled_for_brat(bench):
    typed = ["Drug + dose", " Adverse   event ", "症状", "Pain ?", "Schmerzsta\u0308rke"]
    bench.post("labels/", {"labels": typed})
    assert dict(bench.project.labels.values_list("name", "spelling")) == {
        "Drug + dose": "Drug_dose",
        "Adverse event": "Adverse_event",
        "症状": "u75c7u72b6",
        "Pain ?": "Pain",
        "Schmerzstärke": "Schmerzstarke",
    }


def test_a_program_may_write_blanks_as_underscores(bench):
    bench.load({"a.txt": "rash itch"})
    for names in (["Adverse event", "Drug + dose"], ["Adverse_event", "Drug_+_dose"]):
        assert len(bench.post("labels/", {"labels": names}).json()) == 2
    bench.edit("a", add("T1", "Adverse_event", (0, 4)), add("T2", "Drug_+_dose", (5, 9)))
    assert [x["label"] for x in bench.document("a")["mentions"]] == ["Adverse event", "Drug + dose"]


def test_a_new_name_is_no_longer_anothers_spelling(bench):
    bench.post("labels/", {"labels": ["Pain ?", "Pain"]})
    spellings = bench.project.labels.values_list("name", "spelling")
    assert dict(spellings) == {"Pain ?": "Pain_2", "Pain": ""}


def test_types_follow_a_label_that_is_renamed_merged_or_deleted(bench, ids):
    def ends():
        scheme = bench.get("")
        return scheme["attributes"][0]["applies_to"], scheme["relations"][0]["targets"]

    patch(bench, ids["ADR"], name="Side effect")
    assert ends() == (["Side effect"], ["Sign", "Side effect"])
    bench.post(f"labels/{ids['ADR']}/merge/", {"into": ids["Sign"]})
    assert ends() == (["Sign"], ["Sign"])
    bench.api.delete(f"{bench.url}/labels/{ids['Sign']}/")
    assert ends() == ([], [])


def test_a_guideline_written_over_a_stale_one_is_refused_unless_it_is_the_same(bench):
    def save(guideline):
        body = {"guideline": guideline, "previous_guideline": ""}
        return bench.api.patch(f"{bench.url}/", body, format="json").status_code

    assert [save("Mark rashes."), save("Mark itches."), save("Mark rashes.")] == [200, 409, 200]
    assert bench.get("")["guideline"] == "Mark rashes."


def test_what_was_deleted_comes_back_by_no_export_and_no_other_conf_file(bench, ids):
    kind = bench.project.attribute_types.get(name="Kind")
    for path in (f"attributes/{kind.pk}/", f"labels/{ids['ADR_Skin']}/"):
        bench.api.delete(f"{bench.url}/{path}")
    bench.load({"e.txt": "cough", "annotation.conf": "[entities]\nDrug\n"})
    assert [x["name"] for x in bench.get("")["labels"]] == ["ADR", "Sign", "Drug"]
    exported = "".join(bench.export().values())
    assert ("Kind" in exported, "ADR_Skin" in exported) == (False, False)
