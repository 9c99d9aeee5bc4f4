import json
import re
from datetime import date

import pytest

from annotator.errors import UserError
from annotator.formats.export_files import FORMAT_NAMES
from tests.support import files
from tests.support.ann import pair
from tests.support.project import add, detail

TEXT = "Ada Okafor had a rash on 2021-03-04, gone by 2021-03-14. ADA OKAFOR is well."
SECRETS = ("okafor", "2021-03", "ward nine", "loaded by bello", "seen at home")


@pytest.fixture
def marked(bench):
    words = [("Person", "Ada Okafor"), ("ADR", "rash"), ("Person", "ADA OKAFOR")]
    words += [("Calendar_date", x) for x in ("2021-03-04", "2021-03-14")]
    more = "R1\tOn Arg1:T2 Arg2:T4\nA1\tValue T4 2021-03-04\nA2\tNegated T2\n"
    more += "#1\tAnnotatorNotes T2\tOkafor was seen at home\nN1\tReference T1 Staff:7\tAda Okafor\n"
    bench.post("labels/", {"identifying": True})
    bench.load({"t.csv": f'id,text,Ward\nokafor-1,"{TEXT}",Ward nine\nopen,Okafor is open,\n'})
    conf = {"visual.conf": "# loaded by Bello\n[labels]\n[drawing]\n"}
    bench.load(pair("okafor-1", TEXT, *words, more=more) | conf, "--accepted")


def everything_in(path):
    """Names and bytes, also within a workbook."""
    found = {str(x.relative_to(path)): x.read_bytes() for x in path.rglob("*") if x.is_file()}
    inner = [files.unzipped(x) for name, x in found.items() if name.endswith(".xlsx")]
    return f"{found} {inner}".lower()


def test_no_format_keeps_a_marked_word_a_name_a_note_or_metadata(bench, marked):
    bench.project.name = "Okafor"
    bench.project.save()
    for name in FORMAT_NAMES:
        bench.run("export", "Okafor", out := bench.fresh("out"), "--redacted", "--format", name)
        assert "rash" in (said := everything_in(out)), name
        assert not [x for x in SECRETS if x in said], name
    response = bench.api.get(f"{bench.url}/export/?redacted=true")
    assert "redacted.zip" in response["Content-Disposition"]
    exported = files.unzipped(b"".join(response.streaming_content))
    text = (
        "[Person 1] had a rash on [Calendar date 1], gone by [Calendar date 2]. [Person 1] is well."
    )
    assert exported["document-0001.txt"] == text
    assert "T2\tADR 17 21\trash\n" in exported["document-0001.ann"]
    assert "On Arg1:T2 Arg2:T4" in exported["document-0001.ann"]
    assert bench.load(exported, project="Shared").status == 0


def test_dates_move_together_and_what_is_chosen_is_kept_without_the_marked_words(bench, marked):
    flags = ("--redacted", "--shift-dates", "--keep-notes", "--keep-metadata", "--format", "jsonl")
    record = json.loads((first := bench.export(*flags))["documents.jsonl"])
    began, ended = map(date.fromisoformat, re.findall(r"\d+-\d+-\d+", record["text"]))
    assert ((ended - began).days, began < date(2021, 3, 4)) == (10, True)
    assert record["metadata"] == {"Ward": "Ward nine"}
    assert "[Person 1] was seen at home" in record["ann"]
    assert bench.export(*flags) == first
    with pytest.raises(UserError, match="for a redacted export"):
        bench.export("--shift-dates")


def test_marked_words_that_stand_unmarked_stop_the_export(bench, marked):
    bench.load(
        pair("b", "Mr Okafor has a rash. Ring 020 7946 0018.", ("ADR", "rash")), "--accepted"
    )
    found = bench.get("export/leftovers/")
    said = [(x["words"], x["label"], x["is_marked_elsewhere"]) for x in found["results"]]
    assert said == [("Okafor", "Person", True), ("020 7946 0018", "Contact", False)]
    assert found["without_marks"] == 1
    assert bench.api.get(f"{bench.url}/export/?redacted=true").status_code == 409
    with pytest.raises(UserError, match="--anyway"):
        bench.export("--redacted")
    assert "Mr Okafor" in str(bench.export("--redacted", "--anyway"))
    bench.edit("b", add("T2", "Person", (3, 9)), add("T3", "Contact", (27, 40)))
    bench.edit("b", detail("note", "T1", "AnnotatorNotes", "As Ada said"))
    assert "Okafor" not in str(bench.export("--redacted"))
    [in_a_note] = bench.get("export/leftovers/", keep_notes=True)["results"]
    assert in_a_note["words"] == "Ada"


def test_patterns_suggest_and_a_merged_label_stays_identifying(bench):
    bench.load({"a.txt": "Seen 4 May 2021, MRN 123456."}, "--labels", "Other")
    with pytest.raises(UserError, match="No label is marked"):
        bench.export("--redacted")
    labels = {x["name"]: x["id"] for x in bench.post("labels/", {"identifying": True}).json()}
    assert bench.export("--suggestions")["a.ann"] == (
        "T1\tCalendar_date 5 15\t4 May 2021\nT2\tRecord_number 21 27\t123456\n"
    )
    heir = bench.post(f"labels/{labels['Calendar date']}/merge/", {"into": labels["Other"]}).json()[
        0
    ]
    assert (heir["is_identifying"], heir["patterns"]) == (True, ["date"])


def test_short_lower_case_and_joined_parts_are_listed(bench):
    bench.post("labels/", {"identifying": True})
    marks = ("Person", "ada okafor"), ("Person", "Wei Li"), ("Record_number", "1234567")
    first = pair("a", "ada okafor and Wei Li, 1234567", *marks)
    other = pair("b", "Mrs Okafor\u02bcs and Mr Li's rash, MRN1234567x, adá", ("ADR", "rash"))
    bench.load(first | other, "--accepted")
    assert {x["words"] for x in bench.get("export/leftovers/")["results"]} == {
        "ada",
        "okafor",
        "Li",
        "1234567",
    }


def test_the_scheme_and_codes_are_looked_through(bench):
    bench.post("labels/", {"identifying": True})
    conf = "[entities]\nPerson\nADR\n[attributes]\nWho Arg:Person, Value:Bello|Eze\n"
    marks = [("Person", x) for x in ("Okafor", "Bello", "Adu")]
    more = "A1\tWho T2 Bello\nN1\tReference T4 Seen:Adu\tx\n"
    own = pair("a", "Okafor, Bello and Adu saw a rash", *marks, ("ADR", "rash"), more=more)
    bench.load(own | {"annotation.conf": conf}, "--accepted")
    bench.post("fields/", {"name": "Clinician", "values": ["Okafor"]})
    found = {x["words"]: x["example"]["name"] for x in bench.get("export/leftovers/")["results"]}
    assert found == {"Okafor": "Settings: a value of Clinician", "Adu": "a"}
    assert "Bello" not in str(bench.export("--redacted", "--anyway"))


def test_a_label_of_a_usual_name_becomes_identifying_and_a_half_marked_address_is_listed(bench):
    bench.load(pair("a", "Write to bello@example.org", ("person", "bello")), "--accepted")
    bench.post("labels/", {"identifying": True})
    [found] = bench.get("export/leftovers/")["results"]
    assert (found["words"], found["label"]) == ("bello@example.org", "Contact")
    assert "bello" not in bench.export("--redacted", "--anyway")["document-0001.txt"]
