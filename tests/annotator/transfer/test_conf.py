import pytest

from annotator.formats.brat.conf_syntax import declarations

OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n"
CONF = {
    "annotation.conf": (
        "# Ours\n[spans]\n!Finding\n\tADR\n\tSign\n----\nDrug\n\n[relations]\n\n"
        "[events]\nStop\tTheme:Drug\n\n"
        "[attributes]\n<F>=ADR|Sign\nSeverity\tArg:<F>, Value:Low|High\n"
    ),
    "visual.conf": "[labels]\nADR | Reaction\n[drawing]\nADR\tfgColor:black, bgColor:#FFBAD2\n",
    "kb_shortcuts.conf": "1\tDrug\r\na ADR\r\n",
    "tools.conf": "[normalization]\nSCT\t<URL>:http://example.org\n",
}


def labels(bench):
    return {label["name"]: (label["colour"], label["key"]) for label in bench.get("")["labels"]}


def test_conf_files_give_labels_colours_keys_and_attributes(bench):
    bench.load({name.upper(): content for name, content in CONF.items()})
    found = labels(bench)
    assert list(found) == ["ADR", "Sign", "Drug", "Stop"]
    assert (found["ADR"], found["Drug"][1]) == (("#FFBAD2", "A"), "1")
    [severity] = bench.get("")["attributes"]
    assert (severity["applies_to"], severity["values"]) == (["ADR", "Sign"], ["Low", "High"])


def test_they_come_back_with_only_what_brat_would_miss(bench):
    bench.load(CONF)
    bench.post("labels/", {"labels": ["Body part"]})
    exported = bench.export()
    assert exported["annotation.conf"] == CONF["annotation.conf"].replace(
        "Drug\n\n[relations]\n", f"Drug\nBody_part\n\n[relations]\n{OVERLAP}"
    )
    shown = CONF["visual.conf"].replace("[drawing]", "Body_part | Body part\n[drawing]")
    assert exported["visual.conf"].startswith(shown)
    assert exported["tools.conf"] == CONF["tools.conf"]
    bench.load(exported, project="Q")
    assert bench.export(project="Q") == exported


def test_a_second_conf_adds_to_the_first(bench):
    bench.load(CONF)
    bench.load(
        {"annotation.conf": "[entities]\nADR\nTest\n", "visual.conf": "[drawing]\nADR\tbgColor:red"}
    )
    assert list(labels(bench)) == ["ADR", "Sign", "Drug", "Stop", "Test"]
    assert labels(bench)["ADR"][0] == "#FFBAD2"


def test_without_a_conf_every_type_in_use_is_declared(bench):
    ann = (
        "T1\tStop 0 1\ta\nT2\tDrug 2 3\tb\nE1\tStop:T1 Theme:T2 Theme2:T2\nA1\tNegated E1\n"
        "A2\tDose T2 High\nR1\tAfter From:E1 To:T2\n*\tSame T2 T2\n"
    )
    bench.load({"a.txt": "a b", "a.ann": ann}, "--accepted")
    assert [found[:3] for found in declarations(bench.export()["annotation.conf"])] == [
        ("entities", "Drug", ""),
        ("relations", "After", "From:Stop, To:Drug"),
        ("relations", "Same", "Arg1:Drug, Arg2:Drug, <REL-TYPE>:symmetric-transitive"),
        ("relations", *OVERLAP.strip().split("\t")),
        ("events", "Stop", "Theme*:Drug"),
        ("attributes", "Dose", "Arg:Drug, Value:High"),
        ("attributes", "Negated", "Arg:<ANY>"),
    ]


def test_a_relations_own_roles_are_declared_after_a_trip_through_json_lines(bench):
    ann = "T1\tDrug 0 1\ta\nT2\tDrug 2 3\tb\nR1\tAfter From:T1 To:T2\n"
    bench.load({"a.txt": "a b", "a.ann": ann}, "--accepted")
    bench.load(bench.export("--format", "jsonl"), project="Q")
    assert "After\tFrom:Drug, To:Drug\n" in bench.export(project="Q")["annotation.conf"]


def test_a_corpus_gets_its_scheme_from_all_of_its_files(bench):
    first = "T1\tSign 0 1\ta\nA1\tPOLARITY T1 POS\n"
    second = "T1\tSign 0 1\ta\nT2\tTest 2 3\tb\nE1\tSign:T1\nA1\tPOLARITY T2 NEG\n"
    bench.load({"a.txt": "a b", "a.ann": first})
    bench.load({"b.txt": "a b", "b.ann": second})
    project = bench.get("")
    assert [x["label"] for x in project["events"]] == ["Sign"]
    polarity = project["attributes"][0]
    assert (polarity["applies_to"], polarity["values"]) == (["Sign", "Test"], ["POS", "NEG"])
    assert bench.export("--all")["a.ann"] == first


WHOLE = """\
# By the ward
[entities]
!Finding
\tADR\t<NORM>:SCT
\t\tRash
\tSign
----
Drug

[relations]
<F>=ADR|Sign
Causes  From:Drug,To:<F>
Causes\tFrom:ADR, To:Rash
Equiv\tArg1:Drug, Arg2:Drug
Near\tArg1:ADR, Arg2:ADR, <REL-TYPE>:symmetric
ENTITY-NESTING\tArg1:ADR, Arg2:Sign

[events]
Change|GO:1\tTheme+:Drug, Cause?:<EVENT>|ADR, Site*:Sign, By:Drug, Pair{2}:Drug
\tStop\t<INHERIT>, Until?:Sign

[attributes]
Negated\tArg:<ENTITY>, <DEFAULT>:yes
# how bad
Severity\tArg:ADR|Sign, Value:low|<5|high, <DEFAULT>:low"""


@pytest.fixture
def whole(bench):
    bench.load({"annotation.conf": WHOLE, "visual.conf": "[labels]\nChange | A change | Chg | C\n"})
    project = bench.get("")
    kinds = ("labels", "attributes", "relations")
    return {x["name"]: x | {"path": f"{kind}/{x['id']}/"} for kind in kinds for x in project[kind]}


def changed_lines(bench, method, path, **body):
    """The lines of annotation.conf that went and came."""
    response = getattr(bench.api, method)(f"{bench.url}/{path}", body, format="json")
    assert response.status_code == 200, response.content
    before, after = WHOLE.splitlines(), bench.export()["annotation.conf"].splitlines()
    return [x for x in before if x not in after], [x for x in after if x not in before]


def test_all_that_a_conf_says_is_read_and_an_untouched_one_comes_back_as_it_came(bench, whole):
    [change, stop] = bench.get("")["events"]
    counts = [(x["name"], x["is_required"], x["is_repeated"]) for x in change["roles"]]
    assert counts == [
        *(("Theme", True, True), ("Cause", False, False), ("Site", False, True)),
        *(("By", True, False), ("Pair", True, True)),
    ]
    assert stop["roles"][:-1] == change["roles"]
    causes = whole["Causes"]
    assert (causes["sources"], causes["targets"]) == (["Drug", "ADR"], ["ADR", "Sign", "Rash"])
    assert [whole[x]["is_equivalence"] for x in ("Equiv", "Near")] == [True, False]
    assert [whole[x]["default"] for x in ("Negated", "Severity")] == ["", "low"]
    assert (whole["Change"]["short_name"], "A change" in whole) == ("Chg", False)
    assert bench.export()["annotation.conf"] == WHOLE


def test_a_deleted_label_leaves_every_line_and_its_children_move_up(bench, whole):
    _, came = changed_lines(bench, "delete", whole["ADR"]["path"])
    assert came == [
        "\tRash",
        "Causes\tFrom:Drug, To:Sign|Rash",
        "Change|GO:1\tTheme+:Drug, Cause?:<EVENT>, Site*:Sign, By:Drug, Pair{2}:Drug",
        "\tStop\tTheme+:Drug, Cause?:<EVENT>, Site*:Sign, By:Drug, Pair{2}:Drug, Until?:Sign",
        "Severity\tArg:Sign, Value:low|<5|high, <DEFAULT>:low",
    ]


def test_a_renamed_relation_keeps_its_lines_and_roles(bench, whole):
    _, came = changed_lines(bench, "patch", whole["Causes"]["path"], name="Leads to")
    assert came == ["Leads_to\tFrom:Drug,To:ADR|Sign", "Leads_to\tFrom:ADR, To:Rash"]


def test_a_changed_role_does_not_reach_the_event_that_inherited_it(bench, whole):
    path = f"events/{whole['Change']['id']}/roles/"
    went, came = changed_lines(bench, "patch", path, role="By", is_required=False)
    assert (len(went), "By?:Drug" in came[0], "By:Drug" in came[1]) == (2, True, True)


def test_a_changed_default_and_a_new_value_are_written(bench, whole):
    bench.post(whole["Severity"]["path"] + "values/", {"values": ["very high"]})
    _, came = changed_lines(bench, "patch", whole["Severity"]["path"], default="very high")
    assert came == ["Severity\tArg:ADR|Sign, Value:low|<5|high|very_high, <DEFAULT>:very_high"]


def test_a_short_name_is_written_and_can_be_taken_away(bench, whole):
    for short_name, line in (("Δ", "Change | A change | Δ\n"), ("", "Change | A change\n")):
        changed_lines(bench, "patch", whole["Change"]["path"], short_name=short_name)
        assert line in bench.export()["visual.conf"]


def test_loading_a_conf_again_undoes_no_change_in_settings(bench, whole):
    changed_lines(bench, "patch", whole["Severity"]["path"], applies_to=["ADR"], name="Grade")
    changed_lines(bench, "delete", whole["Near"]["path"])
    before = bench.export()
    bench.load({"annotation.conf": WHOLE})
    assert bench.export() == before
