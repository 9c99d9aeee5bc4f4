"""Loading an annotation.conf into a project whose types were learned from its files."""

CONF = """\
[entities]
ADR
Drug
[attributes]
Grade\tArg:ADR, Value:a|b, <DEFAULT>:a
[relations]
caused_by\tArg1:ADR, Arg2:Drug
[events]
Stop\tTheme*:Drug
"""


def load_conf(bench):
    assert bench.load({"annotation.conf": CONF, "e.txt": "well", "e.ann": ""}).status == 0


def test_an_attribute_keeps_its_values_after_the_files(bench, scheme):
    scheme.send("post", scheme.path("attributes", "Grade") + "values/", {"values": ["mid"]})
    before = scheme.type("attributes", "Grade")["values"]
    load_conf(bench)
    grade = scheme.type("attributes", "Grade")
    assert (grade["values"], grade["default"]) == (["a", "b", *before], "a")


def test_an_attribute_keeps_a_managers_settings(bench, scheme):
    scheme.send(
        "patch", scheme.path("attributes", "Grade"), {"default": "low", "is_required": True}
    )
    load_conf(bench)
    grade = scheme.type("attributes", "Grade")
    assert (grade["default"], grade["is_required"], grade["applies_to"]) == ("low", True, ["ADR"])


def test_a_relation_stays_required(bench, scheme):
    scheme.send("patch", scheme.path("relations", "caused_by"), {"is_required": True})
    load_conf(bench)
    assert scheme.type("relations", "caused_by")["is_required"]


def test_a_role_keeps_a_managers_settings(bench, scheme):
    settings = {"role": "Theme", "is_required": True, "is_repeated": False}
    scheme.send("patch", scheme.path("events", "Stop") + "roles/", settings)
    load_conf(bench)
    theme = bench.get("")["events"][0]["roles"][0]
    assert (theme["is_required"], theme["is_repeated"]) == (True, False)
