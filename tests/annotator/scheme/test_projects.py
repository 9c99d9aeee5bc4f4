"""Starting from a template or another project, renaming, and learning a scheme from files."""

import pytest

from annotator.accounts.models import User
from annotator.formats.records import Detail
from annotator.projects.services import create_project
from annotator.projects.templates import NAMES
from annotator.projects.used_types import ensure_types

PARTS = ("labels", "attributes", "relations", "events", "document_fields")


def create(api, **body):
    return api.post("/api/v1/projects/", {"name": "New", **body}, format="json")


def without_ids(project):
    return [[{**x, "id": 0} for x in project[part]] for part in PARTS]


@pytest.mark.parametrize("template", NAMES)
def test_a_template_names_only_its_own_labels_and_has_distinct_keys(api, template):
    project = create(api, template=template, labels=["Mine"]).json()
    labels = {"<ANY>", *(x["name"] for x in project["labels"])}
    assert "Mine" in labels
    assert all({*x["applies_to"]} <= labels for x in project["attributes"])
    assert all({*x["sources"], *x["targets"]} <= labels for x in project["relations"])
    keys = [x["key"] for type_ in project["attributes"] for x in type_["options"]]
    assert len(set(keys) - {""}) == len(keys)


def test_the_template_for_drug_safety_has_an_assertion_and_a_suspect_drug(api):
    project = create(api, template="adverse_drug_events").json()
    assertion = project["attributes"][0]
    assert (assertion["default"], assertion["is_required"]) == ("present", True)
    assert len({x["meaning"] for x in assertion["options"]}) == 6
    assert project["relations"][0]["target_fields"] == ["Suspect drug"]


def test_a_project_starts_from_the_scheme_of_one_of_yours(bench, api, scheme):
    bench.post("fields/", {"name": "Serious", "values": ["yes"]})
    assert without_ids(create(api, like=bench.project.pk).json()) == without_ids(bench.get(""))
    foreign = create_project(name="Theirs", creator=User.objects.create_user("other"))
    assert create(api, name="Copy", like=foreign.pk).status_code == 404


def test_an_administrator_renames_a_project(bench, user):
    def rename(person, name):
        return person.api.patch(f"{bench.url}/", {"name": name}, format="json").status_code

    create_project(name="Taken", creator=user)
    manager = bench.colleague("manager", "manager")
    assert [rename(manager, "Q"), rename(bench, "Taken"), rename(bench, " Q ")] == [403, 409, 200]
    assert bench.get("")["name"] == "Q"


def test_undeclared_types_learn_their_labels_from_every_use(bench):
    bench.post("labels/", {"labels": ["ADR", "Sign", "Drug"]})
    bench.post("events/", {"label": "Stop"})
    bench.post("relations/", {"name": "Declared", "sources": ["Drug"]})
    for label in ("ADR", "Sign"):
        details = {
            Detail("attribute", "T1", "POLARITY", "", "NEG"): (label, ""),
            Detail("relation", "T1", "After", "T2", ""): (label, "Drug"),
            Detail("relation", "T1", "Declared", "T2", ""): (label, "Drug"),
            Detail("argument", "T3", "Cause2", "T1", "", event="E1"): ("Stop", label),
        }
        ensure_types(bench.project, details, details.values())
    project = bench.get("")
    assert project["attributes"][0]["applies_to"] == ["ADR", "Sign"]
    assert project["attributes"][0]["options"] == [
        {"value": "NEG", "key": "N", "meaning": "negated"}
    ]
    assert [(x["sources"], x["targets"]) for x in project["relations"]] == [
        (["Drug"], ["<ANY>"]),
        (["ADR", "Sign"], ["Drug"]),
    ]
    assert [(x["name"], x["takes"]) for x in project["events"][0]["roles"]] == [
        ("Cause", ["ADR", "Sign"])
    ]
