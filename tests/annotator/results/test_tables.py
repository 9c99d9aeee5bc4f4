import csv
import io
import json

import openpyxl
import pytest

from annotator.jobs.runner import run_job
from tests.support import terminologies
from tests.support.ann import pair
from tests.support.files import write
from tests.support.project import detail, set_status

ONTOLOGY = "format-version: 1.4\n" + "".join(
    f"\n[Term]\nid: X:{code}\nname: {name}\n" + "".join(f"is_a: X:{x}\n" for x in parents)
    for code, name, *parents in (
        (0, "All"),
        (1, "Skin", 0),
        (2, "Infection", 0),
        (3, "Skin infection", 1, 2),
        (4, "Impetigo", 3),
        (5, "Rash", 1),
    )
)
CODED = {"kind": "concept", "name": "X"}


def code(mention, name):
    return f"N{mention}\tReference T{mention} {name}\t\n"


@pytest.fixture
def table(bench):
    bench.run("terminology", "load", "X", write(bench.fresh("x"), {"x.obo": ONTOLOGY}))
    texts = {
        "a": "impetigo, rash, odd, no spots on Calmex",
        "b": "rash, skin on calmex",
        "c": "rash",
    }
    rows = zip(texts.items(), ("=North", "=NORTH ", "South"), strict=True)
    bench.load({"t.csv": "id,text,Ward\n" + "".join(f'{x},"{y}",{z}\n' for (x, y), z in rows)})
    a = [("ADR", x) for x in ("impetigo", "rash", "odd", "spots")] + [("Drug", "Calmex")]
    said = code(1, "X:4") + code(2, "X:5") + code(4, "X:5") + "A1\tNegated T4\n"
    files = pair(
        "a", texts["a"], *a, more=said + "R1\tBy Arg1:T1 Arg2:T5\nR2\tBy Arg1:T2 Arg2:T5\n"
    )
    b = ("ADR", "rash"), ("ADR", "skin"), ("Drug", "calmex")
    files |= pair(
        "b", texts["b"], *b, more=code(1, "X:5") + code(2, "X:1") + "R1\tBy Arg1:T3 Arg2:T1\n"
    )
    bench.load(files, "--accepted")
    adr = bench.project.labels.get(name="ADR").pk

    def ask(rows, route="", **more):
        answer = bench.post(f"results/{route}", {"label": adr, "rows": rows} | more)
        assert answer.status_code == 200, answer.content
        return b"".join(answer.streaming_content) if route == "file/" else answer.json()

    return ask


def totals(answer, measure="mentions"):
    return {x["title"]: x["total"][measure] for x in answer["rows"]}


def cells(answer):
    return {
        (row["title"], column["title"]): (cell["mentions"], cell["documents"])
        for row in answer["rows"]
        for column, cell in zip(answer["columns"], row["cells"], strict=True)
        if cell["mentions"]
    }


def test_a_concept_with_two_parents_counts_under_each_and_once_in_all(table):
    assert totals(table(CODED)) == {"Rash": 2, "Impetigo": 1, "Skin": 1, "Not coded": 1}
    systems = table(CODED | {"level": "1"})
    assert totals(systems) == {"Skin": 4, "Infection": 1, "Not coded": 1}
    assert totals(systems, "documents")["Skin"] == 2
    assert (systems["total"]["mentions"], "several parents" in systems["rules"][0]) == (5, True)
    second = {"Rash": 2, "Skin": 1, "Skin infection": 1, "Not coded": 1}
    assert totals(table(CODED | {"level": "2"})) == second
    below = totals(table(CODED | {"level": "1", "top": "X:2"}))
    assert below == {"Skin infection": 1, "Retired, unknown or elsewhere": 3, "Not coded": 1}


def test_negated_findings_are_left_out_visibly_until_they_are_asked_for(table):
    assert table(CODED)["left_out"][0] == {
        "meaning": "negated",
        "mentions": 1,
        "suggested_mentions": 0,
    }
    assert totals(table(CODED, left_out=[]))["Rash"] == 3
    assert totals(table({"kind": "attribute", "name": "Negated"}, left_out=[])) == {
        "Negated": 1,
        "No value": 5,
    }


def test_columns_come_from_links_fields_and_metadata(bench, table):
    by_drug = table(CODED | {"level": "1"}, columns={"kind": "words", "relation": "By"})
    assert cells(by_drug) == {
        ("Skin", "calmex"): (3, 2),
        ("Skin", "Not linked"): (1, 1),
        ("Infection", "calmex"): (1, 1),
        ("Not coded", "Not linked"): (1, 1),
    }
    label, ward = {"kind": "label"}, {"kind": "metadata", "name": "Ward"}
    assert cells(table(label, columns=ward)) == {("ADR", "=North"): (5, 2)}
    bench.post("fields/", {"name": "Site", "column": "Ward"})
    bench.edit("b", detail("field", "", "Site", "West"))
    site = {"kind": "field", "name": "Site"}
    assert cells(table(label, columns=site)) == {("ADR", "=North"): (3, 1), ("ADR", "West"): (2, 1)}
    bench.post("identifier-columns/", {"key": "Ward", "chosen": False})
    assert totals(table(ward)) == {"No value": 5}
    assert totals(table(site)) == {"West": 2, "No value": 3}


def test_an_events_argument_is_counted_against_its_other_arguments(bench, table):
    words = ("ADR", "itch"), ("Drug", "dolorin"), ("Cause", "after")
    bench.load(
        pair("e", "itch after dolorin", *words, more="E1\tCause:T3 Effect:T1 Agent:T2\n"),
        "--accepted",
    )
    assert totals(table({"kind": "words", "role": "Agent"})) == {"dolorin": 1, "Not linked": 5}


def test_meddra_rolls_up_to_the_primary_system_alone(bench, table):
    bench.run("terminology", "load", "MedDRA", write(bench.fresh("m"), terminologies.meddra()))
    more = code(1, "MedDRA:19000002") + code(2, "MedDRA:19000003")
    bench.load(pair("m", "sore, head", ("ADR", "sore"), ("ADR", "head"), more=more), "--accepted")
    for level, title in (("PT", "Céphalée"), ("HLGT", "Brains"), ("SOC", "Nerves")):
        answer = table({"kind": "concept", "name": "meddra", "level": level})
        assert totals(answer) == {title: 2, "Not coded": 5}
    assert [x["name"] for x in bench.get("terminologies/")] == ["MedDRA", "X"]


def test_a_cell_opens_its_sentences(table):
    asked = {"columns": {"kind": "words", "relation": "By"}, "row": ":X:1", "column": "=calmex"}
    found = table(CODED | {"level": "1"}, "sentences/", **asked)["results"]
    assert [(x["name"], x["words"]) for x in found] == [
        ("a", "impetigo"),
        ("a", "rash"),
        ("b", "rash"),
    ]
    assert table(CODED, "sentences/", row=":gone")["count"] == 0


def test_the_files_hold_the_table_as_text_and_numbers(table):
    asked = {"columns": {"kind": "metadata", "name": "Ward"}, "measure": "documents"}
    content = table(CODED | {"level": "1"}, "file/", format="csv", **asked).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(content)))[:2] == [
        ["X level 1", "Code", "'=North", "All documents"],
        ["Skin", "X:1", "2", "2"],
    ]
    book = openpyxl.load_workbook(io.BytesIO(table(CODED, "file/", format="xlsx", **asked)))
    assert book.sheetnames == ["Mentions", "Documents", "About"]
    assert (book["Mentions"]["C1"].value, book["Mentions"]["C1"].data_type) == ("=North", "s")
    assert list(book["Mentions"].values)[-1] == ("All mentions", None, 5, 5)
    assert ("Left out as negated, accepted", 1) in list(book["About"].values)


def test_suggestions_are_counted_apart_and_only_while_nobody_has_begun(bench, table):
    codes = [{"terminology": "X", "code": "X:5"}]
    mention = {"id": "T1", "label": "ADR", "fragments": [[0, 4]], "codes": codes}
    record = {"suture": 1, "name": "c", "text": "rash", "mentions": [mention]}
    bench.load({"s.jsonl": json.dumps(record)}, "--as-suggestions")
    assert table(CODED, with_suggestions=True)["gathered"] == 0
    assert run_job(bench.post("results/gathering/", {}).json()["id"]).state == "succeeded"
    answer = table(CODED, with_suggestions=True)
    assert (answer["unread"], answer["gathered"]) == (1, 1)
    assert (totals(answer)["Rash"], totals(answer, "suggested_mentions")["Rash"]) == (2, 1)
    [place] = table(CODED, "sentences/", with_suggestions=True, suggested=True)["results"]
    assert (place["name"], place["words"]) == ("c", "rash")
    assert b"All mentions (suggested)" in table(CODED, "file/", format="csv", with_suggestions=True)
    bench.edit("c", set_status("skipped"))
    assert table(CODED, with_suggestions=True)["total"]["suggested_mentions"] == 0


def test_a_negation_is_left_out_after_its_usual_attribute_has_ceased_to_be_offered(bench):
    negated = pair("a", "no rash", ("ADR", "rash"), more="A1\tNegated T1\n")
    bench.load(negated, "--accepted")
    bench.load({"annotation.conf": "[entities]\nADR\n[attributes]\nSide Arg:ADR, Value:l|r\n"})
    assert bench.post("results/", {"rows": {"kind": "words"}}).json()["rows"] == []
