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
    assert bench.get("")["attributes"] == [
        {"name": "Severity", "applies_to": ["ADR", "Sign"], "values": ["Low", "High"]}
    ]


def test_they_come_back_with_only_what_brat_would_miss(bench):
    bench.load(CONF)
    bench.post("labels/", {"labels": ["Body part"]})
    exported = bench.export()
    assert exported["annotation.conf"] == CONF["annotation.conf"].replace(
        "Drug\n\n[relations]\n", f"Drug\nBody_part\n\n[relations]\n{OVERLAP}"
    )
    assert exported["visual.conf"].startswith(CONF["visual.conf"])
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
        ("relations", "After", "From:<ANY>, To:<ANY>"),
        ("relations", "Same", "Arg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive"),
        ("relations", *OVERLAP.strip().split("\t")),
        ("events", "Stop", "Theme*:<ANY>"),
        ("attributes", "Negated", "Arg:<ANY>"),
        ("attributes", "Dose", "Arg:<ANY>, Value:High"),
    ]
