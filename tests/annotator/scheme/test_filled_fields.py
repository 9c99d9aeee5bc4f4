"""Changing a field that a column of metadata fills."""

import pytest

from annotator.projects.metadata import set_chosen
from tests.annotator.scheme.conftest import Scheme
from tests.support.project import detail

TABLE = "id,text,drug\nd,rash all over,Lipitor\ne,itch all over,Zocor\nf,hives, LIPITOR\n"


@pytest.fixture
def scheme(bench):
    bench.load({"p.csv": TABLE})
    bench.post("fields/", {"name": "Suspect", "column": "drug"})
    return Scheme(bench)


def add_value(scheme, expect=200):
    path = scheme.path("fields", "Suspect") + "values/"
    return scheme.send("post", path, {"values": ["Crestor"]}, expect)


def test_its_columns_texts_are_among_its_first_values(bench, scheme):
    bench.edit("f", detail("field", "", "Suspect", "Lipitor"))
    add_value(scheme)
    assert scheme.type("fields", "Suspect")["values"] == ["Lipitor", "Zocor", "Crestor"]
    assert bench.document("e")["filled_fields"] == {"Suspect": "Zocor"}


def test_withheld_texts_become_no_values(bench, scheme):
    set_chosen(project=bench.project, keys=["drug"], chosen=False, user=None)
    add_value(scheme)
    assert scheme.type("fields", "Suspect")["values"] == ["Crestor"]


def test_a_column_with_too_many_texts_keeps_it_free(bench, scheme):
    bench.load({"q.csv": "id,text,drug\n" + "".join(f"n{n},pain {n},D{n}\n" for n in range(49))})
    assert "over 50 different texts" in add_value(scheme, 400)["detail"]


def test_what_the_column_fills_is_counted(bench, scheme):
    bench.post("fields/", {"name": "Other"})
    bench.edit("d", detail("field", "", "Other", "Aspirin"))
    into = scheme.type("fields", "Other")["id"]
    assert scheme.usage(scheme.path("fields", "Suspect"), into=into) == (3, 3, 1, 0)


def test_the_documents_that_it_fills_with_a_value_are_counted(scheme):
    add_value(scheme)
    assert scheme.usage(scheme.path("fields", "Suspect") + "values/", value="Zocor") == (1, 1, 0, 0)


@pytest.mark.parametrize(
    ("name", "into", "joined"),
    [("Suspect", "Other", "Aspirin; Lipitor"), ("Other", "Suspect", "Lipitor; Aspirin")],
)
def test_a_merge_joins_a_filled_text_to_a_persons(bench, scheme, name, into, joined):
    bench.post("fields/", {"name": "Other"})
    bench.edit("d", detail("field", "", "Other", "Aspirin"))
    scheme.merge("fields", name, into)
    assert scheme.said("field") == [("", into, joined)]
    assert bench.document("e")["filled_fields"] == {into: "Zocor"}


def test_a_filled_value_that_differs_stops_a_merge_of_lists(bench, scheme):
    add_value(scheme)
    bench.post("fields/", {"name": "Other", "values": ["Aspirin"]})
    bench.edit("d", detail("field", "", "Other", "Aspirin"))
    assert "different values in d." in scheme.merge("fields", "Other", "Suspect", 400)["detail"]
