import pytest

from annotator.formats.records import Detail
from annotator.projects.scheme import todays_detail
from tests.support.project import add, detail, remove


def options(scheme, name, what):
    return {x["value"]: x[what] for x in scheme.type("attributes", name)["options"]}


def today(bench, name, value):
    found = todays_detail(bench.project, Detail("attribute", "T1", name, "", value))
    return found.name, found.value


def test_an_added_attribute_joins_the_usual_ones(bench):
    added = bench.post("attributes/", {"name": "How sure", "values": ["not at all", "very"]}).json()
    assert [x["name"] for x in added] == ["Negated", "Severity", "How sure"]
    assert added[-1]["values"] == ["not at all", "very"]
    assert today(bench, "How_sure", "not_at_all") == ("How sure", "not at all")
    assert bench.post("attributes/", {"name": "Negated", "values": []}).status_code == 409


def test_each_value_gets_a_key_of_its_own_and_an_obvious_meaning(bench, scheme):
    bench.post("attributes/", {"name": "POLARITY", "values": ["POS", "NEG"]})
    bench.post("attributes/", {"name": "Result", "values": ["negative"]})
    keys = [x["key"] for type_ in bench.get("")["attributes"] for x in type_["options"]]
    assert all(keys)
    assert len(set(keys)) == len(keys)
    assert options(scheme, "Grade", "key") == {"low": "L", "high": "H"}
    assert options(scheme, "POLARITY", "meaning") == {"POS": "", "NEG": "negated"}
    assert options(scheme, "Neg", "meaning") == {"": "negated"}
    assert options(scheme, "Result", "meaning") == {"negative": ""}


def test_a_taken_key_is_exchanged(scheme):
    taken = options(scheme, "Neg", "key")[""]
    path = scheme.path("attributes", "Grade") + "values/"
    scheme.send("patch", path, {"value": "low", "key": taken.lower()})
    assert (options(scheme, "Grade", "key")["low"], options(scheme, "Neg", "key")) == (
        taken,
        {"": "L"},
    )


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"name": "Level"}, 409),
        ({"name": "<ANY>"}, 400),
        ({"applies_to": ["Nothing"]}, 400),
        ({"name": "Other", "default": "middling"}, 400),
    ],
)
def test_a_bad_change_is_refused(bench, scheme, changes, status):
    before = bench.get("")["attributes"]
    scheme.send("patch", scheme.path("attributes", "Grade"), changes, status)
    assert bench.get("")["attributes"] == before


def test_new_names_reach_rows_detached_details_and_the_history(bench, scheme):
    revision = bench.edit("d", remove("T3"))["revision"]
    path = scheme.path("attributes", "Grade")
    scheme.send("patch", path, {"name": "程度", "default": "high"})
    scheme.send("patch", path + "values/", {"value": "high", "name": "très haut"})
    assert scheme.audited() == "Renamed the value “high” of the attribute “程度” to “très haut”"
    assert bench.document("d")["revision"] == revision + 2
    assert scheme.type("attributes", "程度")["default"] == "très haut"
    assert today(bench, "Grade", "high") == ("程度", "très haut")
    assert "Set attribute 程度 of “itch” (ADR): très haut" in scheme.history()
    bench.edit("d", add("T3", "ADR", (22, 26)))
    assert ("T3", "程度", "très haut") in scheme.said("attribute")


def test_a_restore_keeps_two_types_apart_that_have_exchanged_their_names(bench, scheme):
    bench.edit("d", detail("attribute", "T2", "Grade", "high"))
    for old, new in (("Grade", "X"), ("Level", "Grade"), ("X", "Level")):
        scheme.send("patch", scheme.path("attributes", old), {"name": new})
    scheme.restore(1)
    own = [x[1:] for x in scheme.said("attribute") if x[0] == "T2"]
    assert own == [("Grade", "severe"), ("Level", "low")]


def test_a_value_that_only_the_history_has_is_renamed_too(bench, scheme):
    bench.edit("d", detail("attribute", "T3", "Grade", "low"))
    scheme.send("patch", scheme.path("attributes", "Grade"), {"name": "Degree"})
    path = scheme.path("attributes", "Degree") + "values/"
    scheme.send("patch", path, {"value": "high", "name": "top"})
    scheme.restore(1)
    assert ("T3", "Degree", "top") in scheme.said("attribute")


def test_values_are_added_merged_and_deleted(bench, scheme):
    path = scheme.path("attributes", "Grade") + "values/"
    scheme.send("post", path, {"values": ["1/2", "low"]})
    assert scheme.usage(path, value="low") == (2, 1, 0, 0)
    scheme.send("post", path + "merge/", {"value": "low", "into": "1/2"})
    scheme.send("delete", path + "?value=high")
    assert scheme.type("attributes", "Grade")["values"] == ["1/2"]
    assert [x for x in scheme.said("attribute") if x[1] == "Grade"] == [
        ("T2", "Grade", "1/2"),
        ("T4", "Grade", "1/2"),
    ]
    scheme.send("delete", path + "?value=1/2", expect=400)


def test_a_flag_that_gets_values_keeps_its_marks(bench, scheme):
    scheme.send("post", scheme.path("attributes", "Neg") + "values/", {"values": ["no"]})
    assert options(scheme, "Neg", "meaning") == {"yes": "negated", "no": ""}
    assert ("T3", "Neg", "yes") in scheme.said("attribute")
    assert today(bench, "Neg", "") == ("Neg", "yes")


def test_a_merge_asks_about_a_mention_that_had_two_values(bench, scheme):
    bench.edit("d", detail("question", "T2", "", "Sure?"))
    into = scheme.type("attributes", "Level")["id"]
    assert scheme.usage(scheme.path("attributes", "Grade"), into=into) == (3, 1, 1, 0)
    scheme.merge("attributes", "Grade", "Level")
    merged = [("T2", "Level", "severe"), ("T3", "Level", "high"), ("T4", "Level", "low")]
    assert [x for x in scheme.said("attribute") if x[1] != "Neg"] == merged
    assert scheme.said("question") == [
        ("T2", "", "Sure? / Before a merge, its Level was also “low”.")
    ]
    assert len(scheme.said("argument")) == 3
    scheme.restore(1)
    assert [x for x in scheme.said("attribute") if x[1] != "Neg"] == merged
    assert scheme.said("question") == [("T2", "", "Before a merge, its Level was also “low”.")]


def test_a_flag_is_merged_into_the_value_that_means_the_same(bench, scheme):
    bench.post("attributes/", {"name": "Assertion", "values": ["present", "absent"]})
    scheme.merge("attributes", "Assertion", "Neg", expect=400)
    scheme.merge("attributes", "Neg", "Assertion")
    assert ("T3", "Assertion", "absent") in scheme.said("attribute")
    assert today(bench, "Neg", "") == ("Assertion", "absent")


def test_a_deleted_type_comes_back_by_no_undo_and_no_restore(bench, scheme):
    bench.edit("d", remove("T3"))
    scheme.send("delete", scheme.path("attributes", "Grade"))
    bench.edit("d", add("T3", "ADR", (22, 26)))
    scheme.restore(1)
    assert scheme.said("attribute") == [("T2", "Level", "severe"), ("T3", "Neg", "")]
    assert not bench.project.attribute_types.filter(name="Grade").exists()
    assert "Grade" not in bench.export("--all")["d.ann"]
    gone = "Set attribute Grade of “rash” (ADR): low, since deleted from the scheme"
    assert {gone, "Deleted the attribute “Grade”"} <= set(scheme.history())


def test_a_type_may_take_the_name_of_a_deleted_one(bench, scheme):
    scheme.send("delete", scheme.path("attributes", "Level"))
    scheme.send("patch", scheme.path("attributes", "Grade"), {"name": "Level"})
    bench.edit("d", detail("note", "T1", "", "any edit"))
    assert ("T2", "Level", "low") in scheme.said("attribute")


def test_readers_who_differed_only_in_merged_values_agree(bench):
    bench.load({"d.txt": "rash"}, "--labels", "ADR")
    bench.project.documents.update(is_doubled=True)
    for reader, value in ((bench.colleague("ann"), "mild"), (bench.colleague("ben"), "moderate")):
        said = add("T1", "ADR", (0, 4)), detail("attribute", "T1", "Severity", value)
        reader.edit("d", *said, {"kind": "set_status", "status": "accepted"})
    assert bench.project.documents.get().state == "disputed"
    pk = bench.project.attribute_types.get(name="Severity").pk
    bench.post(f"attributes/{pk}/values/merge/", {"value": "mild", "into": "moderate"})
    assert bench.project.documents.get().state == "accepted"


def test_a_waiting_edit_lands_under_todays_names(bench, scheme):
    path = scheme.path("attributes", "Grade")
    scheme.send("post", path + "values/merge/", {"value": "low", "into": "high"})
    scheme.send("patch", path, {"name": "Degree"})
    bench.edit("d", detail("attribute", "T1", "Grade", "low"))
    assert ("T1", "Degree", "high") in scheme.said("attribute")


def test_an_undo_of_what_has_been_deleted_is_refused(bench, scheme):
    bench.edit("d", detail("attribute", "T2", "Level", None))
    scheme.send("delete", scheme.path("attributes", "Level"))
    bench.edit("d", detail("attribute", "T2", "Level", "severe"), expect=400)
