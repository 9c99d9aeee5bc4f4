import csv

from tests.support.project import add, set_status


def test_the_log_says_who_did_what_and_can_be_filtered_and_exported(bench):
    bench.load({"=a.txt": "zorvatin rash"}, "--labels", "ADR", "--split", "train")
    ann = bench.colleague("ann", "reviewer")
    ann.edit("=a", add("T1", "ADR", (9, 13)))
    ann.edit("=a", set_status("accepted"))
    ann.get("matches/", phrase="zorvatin", label=bench.project.labels.get().pk)
    ann.api.get(f"{ann.url}/export/").getvalue()
    own = bench.get("audit/", username="ann")["results"][::-1]
    assert [x["action"] for x in own] == ["viewed", "changed", "changed", "viewed", "exported"]
    assert own[3]["detail"] == "The matches of a phrase"
    assert bench.get("audit/", document="=a", action="changed")["count"] == 2
    assert bench.get("audit/", until="2020-01-01")["count"] == 0
    file = bench.api.get(f"{bench.url}/audit/csv/").getvalue().decode("utf-8-sig")
    rows = list(csv.DictReader(file.splitlines()))
    assert {x["action"] for x in rows} == {"configured", "loaded", "viewed", "changed", "exported"}
    assert {x["document"] for x in rows} == {"", "'=a"}
    assert "zorvatin" not in file
