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
