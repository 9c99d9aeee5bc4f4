import json

import pytest

from tests.annotator.formats.in_memory import covered, documents, findings, refusal

TEXT = "Zorvatin gave me leg pain"
RECORDS = [{"id": 1, "text": "a rash", "meta": {"ward": 3}}, {"id": 2, "text": "an itch"}]
ANN = "T1\tDrug 0 8\tZorvatin\nT2\tSide_effect 17 25\tleg pain\n"
RELATION = "R1\tCauses Arg1:T1 Arg2:T2\n"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def one(record):
    [document] = documents({"a.jsonl": lines(record)})
    return document


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        lines(*RECORDS),
        ("\n" + lines(*RECORDS)).replace("\n", "\r\n").encode("utf-16"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
        json.dumps({"count": 2, "posts": RECORDS}, indent=2),
    ],
)
def test_every_layout_gives_the_same_documents(name, content):
    found = [(d.name, d.text, d.metadata, d.annotations) for d in documents({name: content})]
    assert found == [("1", "a rash", {"ward": "3"}, None), ("2", "an itch", {}, None)]


def test_doccanos_two_layouts():
    simple = {"text": TEXT, "label": [[0, 8, "Drug"], [17, 25, "Side effect"]], "Comments": []}
    entities = [
        {"id": 5, "label": "Drug", "start_offset": 0, "end_offset": 8},
        {"id": 9, "label": "Side effect", "start_offset": 17, "end_offset": 25},
    ]
    relations = [{"id": 0, "from_id": 5, "to_id": 9, "type": "Causes"}]
    assert one(simple).annotations.ann == ANN
    full = one({"text": TEXT, "entities": entities, "relations": relations})
    assert (full.annotations.ann, full.metadata) == (ANN + RELATION, {})


def test_label_studios_two_layouts():
    values = [
        {"start": 0, "end": 8, "text": "Zorvatin", "labels": ["Drug"]},
        {"start": 17, "end": 25, "text": "leg pain", "labels": ["Side effect"]},
    ]
    result = [{"id": str(n), "type": "labels", "value": value} for n, value in enumerate(values)]
    result.append({"type": "relation", "from_id": "0", "to_id": "1", "labels": ["Causes"]})
    annotations = [{"result": result}, {"result": [], "was_cancelled": True}]
    tasks = [
        {"id": 4, "data": {"text": TEXT, "ward": "a"}, "annotations": annotations},
        {"id": 5, "data": {"text": "unread"}, "annotations": [], "predictions": annotations},
    ]
    done, unread = documents({"a.json": json.dumps(tasks)})
    assert (done.name, done.annotations.ann, done.metadata) == ("4", ANN + RELATION, {"ward": "a"})
    assert unread.annotations is None
    short = one({"id": 4, "text": TEXT, "ner": values, "annotation_id": 1, "lead_time": 2.5})
    assert (short.annotations.ann, short.metadata) == (ANN, {})


@pytest.mark.parametrize(
    ("text", "span", "outcomes"),
    [
        ("😡😡 awful cramps today", [9, 15], []),
        ("😡😡 awful cramps today", [11, 17], ["repaired"]),
        ("bad\r\nday\r\nno cramps here", [13, 19], []),
        ("bad\r\nday\r\nno cramps here", [11, 17], ["repaired"]),
        ("😡" * 7 + " cramps spasms", [15, 21], ["repaired", "flagged"]),
    ],
)
def test_spans_after_emoji_or_crlf_are_settled_by_the_words_or_flagged(text, span, outcomes):
    document = one({"text": text, "label": [[*span, "ADR"]]})
    assert covered(document) == [("ADR", "cramps")]
    assert [remark.outcome for remark in document.remarks] == outcomes


def test_categories_are_metadata():
    document = one({"text": TEXT, "label": ["negative", "long"]})
    assert (document.annotations, document.metadata) == (None, {"label": "negative, long"})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut off', "not valid JSON"),
        ("17", "not an object"),
        ('{"text": "a\\ud83d"}', "surrogate"),
        ('{"text": "rash", "label": [[0, 9, "A"]]}', "ends at 9"),
        ('{"text": "rash", "label": [[0, "4", "A"]]}', "Span 1"),
        ('{"suture": 2, "name": "a", "text": ""}', "Upgrade"),
        ('{"suture": 1, "name": "a", "text": "", "mentions": [{"id": "T1"}]}', "mentions needs"),
    ],
)
def test_a_bad_line_is_refused_alone(line, cause):
    before, error, after = findings({"a.jsonl": f'{{"text": "one"}}\n{line}\n{{"text": "two"}}'})
    assert (before.text, after.text) == ("one", "two")
    assert str(error).startswith("a.jsonl, line 2: ")
    assert cause in str(error)


def test_a_broken_json_file_names_its_line():
    assert refusal({"a.json": '[\n{"text": "a"},\n{text}]'}).startswith("a.json, line 3: ")


def test_a_data_object_alone_makes_no_label_studio_task():
    document = one({"text": TEXT, "label": [[0, 8, "Drug"]], "data": {"ward": "a"}})
    assert (covered(document), document.metadata) == ([("Drug", "Zorvatin")], {"data.ward": "a"})


def test_spans_of_another_field_are_not_laid_on_the_text():
    result = [{"to_name": "title", "value": {"start": 0, "end": 3, "labels": ["A"]}}]
    task = {"data": {"title": "Leg", "text": TEXT}, "annotations": [{"result": result}]}
    assert 'spans in "title"' in refusal({"a.jsonl": lines(task)})
