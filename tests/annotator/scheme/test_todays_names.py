"""Asking what former names stand for."""


def todays(scheme, *details, labels=()):
    asked = [dict(zip(("kind", "name", "value", "trigger"), x, strict=True)) for x in details]
    said = scheme.send("post", "todays-names/", {"labels": labels, "details": asked})
    return said["labels"] + [(x["name"], x["value"]) for x in said["details"]]


def test_a_merged_label_is_its_heir_and_an_unknown_one_stays(scheme):
    scheme.merge("labels", "ADR", "Drug")
    assert todays(scheme, labels=["ADR", "Sign"]) == ["Drug", "Sign"]


def test_a_merged_flag_is_a_value(scheme):
    scheme.merge("attributes", "Neg", "Grade", value="high")
    asked = [("attribute", "Neg", value, "") for value in ("", None)]
    assert todays(scheme, *asked) == [("Grade", "high"), ("Grade", None)]


def test_relations_roles_and_fields_have_todays_names(bench, scheme):
    bench.post("fields/", {"name": "Drug"})
    scheme.send("patch", scheme.path("fields", "Drug"), {"name": "Suspect"})
    scheme.merge("relations", "casued_by", "caused_by")
    scheme.send("patch", scheme.path("events", "Stop") + "roles/", {"role": "Cause", "name": "Why"})
    asked = [("field_link", "casued_by", "Drug", ""), ("argument", "Cause2", "", "Stop")]
    assert todays(scheme, *asked) == [("caused_by", "Suspect"), ("Why2", "")]
