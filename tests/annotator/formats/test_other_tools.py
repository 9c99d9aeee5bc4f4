import csv
import io
import json
import random

import pytest

from annotator.formats import limits
from annotator.formats.bioc_writer import bioc_content
from annotator.formats.columns import ColumnChoice
from annotator.formats.records import Detail, FileMention, FormatError, Incoming, Outgoing, Remark
from tests.annotator.formats.in_memory import covered, documents, findings, refusal

TITLE, ABSTRACT = "Zorvatin", "It gave me cough and nausea."
TEXT = f"{TITLE}\n{ABSTRACT}"
MENTIONS = [("Drug", "Zorvatin"), ("Sign", "cough")]
PUBTATOR = (
    f"7|t|{TITLE}\n7|a|{ABSTRACT}\n7\t0\t8\tZorvatin\tDrug\tD000001\n"
    "7\t20\t25\tcough\tSign\tD003371|MESH:D009325\n7\tCauses\tD000001\tD009325\n\n"
)
BIOC_XML = f"""<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source/><document><id>7</id>
<passage><offset>0</offset><text>{TITLE}</text>
<annotation id="0"><infon key="type">Drug</infon><infon key="MESH">D000001</infon>
<location offset="0" length="8"/><text>Zorvatin</text></annotation></passage>
<passage><offset>9</offset><sentence><offset>9</offset><text>{ABSTRACT}</text>
<annotation id="0"><infon key="type">Sign</infon><infon key="identifier">D003371+D009325</infon>
<location offset="20" length="5"/><text>cough</text></annotation></sentence></passage>
<relation><infon key="relation">Causes</infon>
<infon key="Chemical">D000001</infon><infon key="Disease">D009325</infon></relation>
</document></collection>"""


def annotation(id_, label, text, offset, **infons):
    locations = [{"offset": offset, "length": len(text)}]
    return {"id": id_, "infons": {"type": label} | infons, "text": text, "locations": locations}


def passage(offset, text, *annotations):
    return {"offset": offset, "infons": {}, "text": text, "annotations": list(annotations)}


ARTICLE = {
    "id": "7",
    "passages": [
        passage(0, TITLE, annotation("a", "Drug", "Zorvatin", 0, identifier="MESH:D000001")),
        passage(9, ABSTRACT, annotation("b", "Sign", "cough", 20, identifier="D003371,D009325")),
    ],
    "relations": [{"infons": {"type": "Causes"}, "nodes": [{"refid": "a"}, {"refid": "b"}]}],
}


def details(document):
    return [x[:5] for x in document.annotations.details]


def said(found):
    remarks = [x for item in found for x in getattr(item, "remarks", [item])]
    return " ".join(x.message for x in remarks if isinstance(x, Remark))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", PUBTATOR),
        ("a.txt", PUBTATOR.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.PubTator", ("\n" + PUBTATOR.strip()).replace("\n", "\r").encode("utf-16")),
        ("a.tsv", PUBTATOR),
        ("a.xml", BIOC_XML),
        ("a.txt", BIOC_XML.replace("\n", "\r\n").replace('"', "'").encode("utf-16")),
        ("a.json", json.dumps({"documents": [ARTICLE]}, indent=1).encode("utf-8-sig")),
        ("a.json", json.dumps([{"documents": [ARTICLE]}], sort_keys=True)),
        ("a.json", json.dumps({"PubTator3": [ARTICLE]})),
        ("a.jsonl", json.dumps(ARTICLE) + "\r\n"),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_an_article_loads_alike_from_pubtator_and_bioc(name, content):
    [document] = documents({name: content})
    assert (document.name, document.text, covered(document)) == ("7", TEXT, MENTIONS)
    assert details(document) == [
        ("code", "T1", "MESH:D000001", "", ""),
        ("code", "T2", "MESH:D003371", "", ""),
        ("code", "T2", "MESH:D009325", "", ""),
        ("relation", "T1", "Causes", "T2", ""),
    ]


@pytest.mark.parametrize("files", [{"a.txt": PUBTATOR}, {"a.xml": BIOC_XML}], ids=["txt", "xml"])
def test_the_options_hold(files):
    assert documents(files, text_only=True)[0].annotations is None
    [document] = documents(files, labels=frozenset({"Drug"}))
    assert (covered(document), len(details(document))) == (MENTIONS[:1], 1)


@pytest.mark.parametrize(
    "content", ["8|t|Well\n8|a|\n", json.dumps({"passages": [passage(0, "Well")]})]
)
def test_an_article_without_mentions_is_finished_only_if_all_were_read(content):
    document, remark = findings({"a.txt": content})
    assert (document.text, document.annotations) == ("Well", None)
    assert "--all-read" in remark.message
    assert documents({"a.txt": content}, all_read=True)[0].annotations.mentions == []


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [("\t20\t25", "\t20\t99", 4), ("\t20\t25", "\t2x\t25", 4), ("me cough", "me\ncough", 3)],
)
def test_a_broken_pubtator_line_refuses_only_its_article(old, new, place):
    error, other = findings({"a.txt": PUBTATOR.replace(old, new) + PUBTATOR})
    assert (error.where, covered(other)) == (f"a.txt, line {place}", MENTIONS)


def test_a_relation_between_concepts_joins_their_closest_mentions_or_is_flagged():
    rows = ["0\t1\ta\tX\t1", "4\t5\ta\tX\t1", "6\t7\tb\tX\t2", "R\t1\t2", "R\t1\t3", "R\t1"]
    [document] = documents({"a.txt": "\n7\t".join(["7|t|a c a b", *rows])})
    assert details(document)[-1] == ("relation", "T2", "R", "T3", "")
    assert document.remarks[0][:2] == ("flagged", "a.txt, line 6")


def test_sutures_own_bioc_loads_back_alike():
    mentions = [
        FileMention("T3", "Side effect", ((5, 11), (20, 27))),
        FileMention("T5", "Stop", ((29, 36),)),
        FileMention("T9", "Drug", ((37, 43),)),
    ]
    given = [
        Detail("attribute", "T3", "Negated", "", ""),
        Detail("attribute", "T3", "How sure?", "", "not at all"),
        Detail("code", "T3", "ICD:A18.0+", "", "One, two"),
        Detail("code", "T3", "ICD:B", "", ""),
        Detail("note", "T9", "AnnotatorNotes", "", "<why>"),
        Detail("relation", "T3", "Caused by", "T9", ""),
        Detail("event", "T5", "", "", "", event="E1"),
        Detail("argument", "T5", "Of what", "T9", "", event="E1"),
        Detail("event", "T5", "", "", "", event="E2"),
        Detail("attribute", "T5", "Negated", "", "", event="E2"),
        *(Detail("equivalence", id_, "Same", "", "", group=1) for id_ in ("T3", "T9")),
        Detail("field", "", "Serious", "", "no"),
        Detail("field_link", "T3", "Due to", "", "Serious"),
    ]
    text = "😀 No muscle pain or fatigue\r\nstopped calmex"
    note = Outgoing("ward/17", text, "", mentions, {"Ward": "3"}, "accepted", "", given)
    others = [Outgoing(x, "Well", "", [], {}, x, "") for x in ("accepted", "open")]
    read, *empty = documents({"a.xml": b"".join(bioc_content([note, *others]))})
    assert (read.name, read.text, read.metadata, read.remarks) == (
        note.name,
        text,
        {"Ward": "3"},
        [],
    )
    assert (read.annotations.mentions, sorted(read.annotations.details)) == (
        mentions,
        sorted(given),
    )
    assert [x.status for x in (read, *empty)] == ["accepted", "accepted", "open"]


@pytest.mark.parametrize(
    ("start", "offset"),
    [(5, 10), (4, 9), (5, 5), (6, 12)],
    ids=["exact", "touching", "relative", "bytes"],
)
def test_biocs_other_ways_of_counting(start, offset):
    second = passage(start, "café rash", annotation("1", "Sign", "rash", offset))
    [document] = documents({"a.json": json.dumps({"passages": [passage(0, "Über"), second]})})
    assert document.text.split() == ["Über", "café", "rash"]
    assert covered(document) == [("Sign", "rash")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</document>", "", "not valid XML (mismatched tag: line 11"),
        ('SYSTEM "BioC.dtd">', '[<!ENTITY a "b">]>', "not valid XML"),
        ("<sentence><offset>9", "<sentence><offset>99999999999", "document 1: A passage starts"),
        ('<location offset="20" length="5"/>', "", "document 1: Annotation 0 has no location"),
    ],
)
def test_broken_bioc_is_refused(old, new, cause):
    assert cause in refusal({"a.xml": BIOC_XML.replace(old, new)})


def test_infons_that_are_left_out_are_named_once_a_file():
    marked = annotation("", "Drug", TITLE, 0, annotator="ana@example.org")
    article = {"passages": [passage(0, TITLE, marked) | {"infons": {"section": "title"}}]}
    *found, remark = findings({"a.json": json.dumps([article, article])})
    assert [details(x) for x in found] == [[], []]
    assert remark == ("skipped", "a.json", "Left out: the infon annotator, the infon section.")


def test_bioc_has_the_limits_of_json(monkeypatch):
    monkeypatch.setattr(limits, "JSON_VALUES", 10)
    assert "limit of 10" in refusal({"a.xml": BIOC_XML})


def concept(id_, words, user="ana", **more):
    start = TEXT.index(words)
    place = {"start": start, "end": start + len(words), "value": words}
    return {"id": id_, "user": user, "cui": "49727002", "validated": True} | place | more


def medcat(*projects, **more):
    record = {"name": "7", "text": TEXT} | more
    listed = [
        {"name": f"Project {n}", "cuis": "", "documents": [record | {"annotations": own}]}
        for n, own in enumerate(projects)
    ]
    return {"a.json": json.dumps({"projects": listed})}


META = {"Presence": {"name": "Presence", "value": "Not sure", "validated": True}}
MEDCAT = medcat(
    [concept(4, "Zorvatin", cui="C0000001"), concept(5, "cough", meta_anns=META, comment="Dry?")],
    relations=[{"start_entity": 4, "end_entity": 5, "relation": "Causes"}],
)


def test_medcattrainers_codes_meta_annotations_and_relations():
    [document] = documents(MEDCAT)
    assert (covered(document), document.reader) == ([("Concept", x) for _, x in MENTIONS], "")
    assert sorted(details(document)) == [
        ("attribute", "T2", "Presence", "", "Not sure"),
        ("code", "T1", "UMLS:C0000001", "", ""),
        ("code", "T2", "SNOMED_CT:49727002", "", ""),
        ("note", "T2", "AnnotatorNotes", "", "Dry?"),
        ("relation", "T1", "Causes", "T2", ""),
    ]


@pytest.mark.parametrize(
    ("mark", "status", "suggested"),
    [({"deleted": True}, None, 0), ({"killed": True}, None, 0), ({"validated": False}, "open", 1)],
)
def test_what_nobody_confirmed_in_medcattrainer_is_no_work(mark, status, suggested):
    files = medcat([concept(1, "cough", **mark)])
    [document] = documents(files)
    assert (covered(document), document.status, len(document.remarks)) == ([], status, 1)
    assert len(covered(documents(files, as_suggestions=True)[0])) == suggested


def readings(files, **options):
    found = documents(files, **options)
    return [(x.name, x.reader, x.annotations and len(x.annotations.mentions)) for x in found]


def test_medcattrainers_users_are_readers_if_they_finished():
    idle = [concept(3, "cough", "cy", validated=False)]
    files = medcat([concept(1, "cough")], [concept(2, "nausea", "bo@example.org")], idle, [])
    assert readings(files) == [("7", "ana", 1), ("7", "bo", 1), ("7", "Project 3", 0)]
    assert readings(medcat([concept(1, "cough")], idle)) == [("7", "", 1)]


def doccano(**members):
    """Each member's file, with a span in each text that has an x."""
    return {
        f"{member}.jsonl": "\n".join(
            json.dumps({"id": n, "text": f"A rash {n}", "label": [[2, 6, "A"]] * (mark == "x")})
            for n, mark in enumerate(marks)
        )
        for member, marks in members.items()
    }


@pytest.mark.parametrize(
    ("members", "all_read", "expected"),
    [
        ({"ana": "x.", "admin": "..", "bo": "x."}, False, "0 ana, 1 ana, 0 bo, 1 bo"),
        ({"ana": "x.", "admin": ".."}, True, "0, 1"),
        ({"ana": "xxx", "bo": "x.."}, False, "0 ana, 1, 2, 0 bo"),
        ({"ana": "xxx", "bo": "x.."}, True, "0 ana, 1, 2, 0 bo"),
        ({"ana": "xx", "bo": "x."}, False, "0 ana, 1, 0 bo"),
        ({"ana": "xx", "bo": "x."}, True, "0 ana, 1 ana, 0 bo, 1 bo"),
    ],
)
def test_doccanos_members_are_readers_of_what_they_finished(members, all_read, expected):
    found = readings(doccano(**members), all_read=all_read)
    assert ", ".join(f"{name} {reader}".strip() for name, reader, _ in found) == expected


REGION = {"start": 20, "end": 25, "text": "cough"}
SPAN = REGION | {"labels": ["Sign"]}


def result(name, value):
    return {"id": "a", "from_name": name, "value": value}


def task(*annotations):
    return {"a.json": json.dumps([{"data": {"text": TEXT}, "annotations": annotations}])}


def test_label_studios_people_are_readers_and_the_ground_truth_comes_last():
    marked = [result("label", SPAN)]
    files = task(
        {"completed_by": 9, "result": marked, "ground_truth": True},
        {"completed_by": 3, "result": []},
        {"completed_by": {"email": "bo@example.org"}, "result": marked},
        {"completed_by": {"id": 4, "first_name": "Ana", "last_name": "Li"}, "result": marked},
        {"completed_by": 5, "result": marked, "was_cancelled": True},
        {"completed_by": 6, "result": None},
    )
    expected = [("annotator 3", 0), ("bo", 1), ("Ana Li", 1), ("", 1)]
    assert readings(files) == [("a/1", *x) for x in expected]
    assert readings(files, as_suggestions=True) == [("a/1", "", 1)]


def test_people_who_only_answered_about_the_document_are_readers_of_an_open_one():
    answers = ([result("Quality", {"choices": [x]})] for x in "ab")
    files = task(*({"completed_by": n, "result": x} for n, x in enumerate(answers, start=1)))
    found = [(x.reader, x.status, details(x)[0][-1]) for x in documents(files)]
    assert found == [("annotator 1", "open", "a"), ("annotator 2", "open", "b")]


def test_one_persons_spans_go_before_their_empty_record_in_an_earlier_file():
    record = {"id": 7, "text": TEXT, "annotation_id": 1, "annotator": 3}
    files = {"a.json": json.dumps([record]), "b.json": json.dumps([record | {"label": [SPAN]}])}
    assert readings(files) == [("7", "", 1)]


ANSWERS = [
    result("label", SPAN),
    result("Sure", REGION | {"choices": ["Not at all"]}),
    result("Site", REGION | {"taxonomy": [["Chest", "Lung"]]}),
    result("Why", REGION | {"text": ["Dry\nat night"]}),
    result("Kind", {"start": 0, "end": 8, "taxonomy": [["Drug", "Statin"]]}),
    result("Quality", {"choices": ["Legible", "Short"]}),
    result("patient_name", {"text": ["Ana"]}),
]


def test_label_studios_answers_become_attributes_notes_and_fields():
    [document] = documents(task({"result": ANSWERS}))
    assert covered(document) == [("Sign", "cough"), ("Drug / Statin", "Zorvatin")]
    assert details(document) == [
        ("attribute", "T1", "Sure", "", "Not at all"),
        ("attribute", "T1", "Site", "", "Chest / Lung"),
        ("note", "T1", "AnnotatorNotes", "", "Why: Dry at night"),
        ("field", "", "Quality", "", "Legible, Short"),
    ]
    assert (document.metadata, document.remarks) == ({"patient_name": "Ana"}, [])


def sheet(*rows, **dialect):
    written = io.StringIO()
    header = ["annotation_id", "annotator", "id", "label", "Site", "text"]
    csv.writer(written, **dialect).writerows([header, *rows])
    return written.getvalue()


ROWS = [
    [1, 3, 7, json.dumps([SPAN]), json.dumps([REGION | {"taxonomy": [["Lung"]]}]), TEXT],
    [2, "bo@example.org", 7, "", "", TEXT],
    [3, 3, 8, "", "", "Well"],
    ["", "", 9, "", "", "Unread"],
]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": sheet(*ROWS)},
        {"a.csv": sheet(*ROWS).replace("annotation_id,annotator", "Annotation ID,Annotator")},
        {"a.tsv": sheet(*ROWS, delimiter="\t", lineterminator="\n")},
        {"a.csv": sheet(*ROWS, delimiter=";", quoting=csv.QUOTE_ALL).encode("utf-8-sig")},
        {"a.txt": sheet(*ROWS, delimiter="\t").encode("utf-16")},
        {"a.csv": "sep=,\r\n" + sheet(*ROWS, lineterminator="\n").replace("\n", "\r\n")},
    ],
)
def test_label_studios_table(files):
    assert readings(files) == [
        ("7", "annotator 3", 1),
        ("7", "bo", 0),
        ("8", "", 0),
        ("9", "", None),
    ]
    first = documents(files)[0]
    assert (covered(first), first.metadata) == (MENTIONS[1:], {})
    assert details(first) == [("attribute", "T1", "Site", "", "Lung")]


@pytest.mark.parametrize("cell", ['[{"start": 20, "end"', '[{"sta', "[{'start': 20, 'end': 25}]"])
def test_a_cell_of_spans_that_cannot_be_read_makes_no_true_negative(cell):
    row = [2, 3, 8, cell, "", TEXT]
    assert 'The spans in its "label"' in refusal({"a.csv": sheet(ROWS[0], row)})
    [document] = documents({"a.csv": sheet(row)})
    assert (document.annotations, "can't be read" in said([document])) == (None, True)


SPACY = {
    "text": "😀 a b",
    "ents": [{"start": 2, "end": 3, "label": "A"}],
    "spans": {
        "sc": [
            {"start": 2, "end": 3, "label": "A"},
            {"start": 2, "end": 5, "label": "", "kb_id": "X:1"},
        ]
    },
    "tokens": [{"id": 0, "start": 0, "end": 1}],
}


def test_spacys_entities_and_groups():
    document, remark = findings({"a.json": json.dumps(SPACY)})
    assert (covered(document), document.metadata) == ([("A", "a"), ("sc", "a b")], {})
    assert details(document) == [("code", "T2", "X:1", "", "")]
    assert remark.message == "spaCy's tokens are left out."


def test_spacys_training_examples():
    [document] = documents({"a.json": json.dumps([[TEXT, {"entities": [[0, 8, "Drug"]]}]])})
    assert covered(document) == MENTIONS[:1]


POSTS = [{"author": "u1", "body": "My knee hurts a lot"}, {"body": "Mine does so too"}]
THREAD = {"id": "t1", "title": "On tablets and knees", "author": "u0", "posts": POSTS}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_records_list_of_drugs_is_no_thread(name):
    drugs = ["aspirin 81 mg by mouth daily", "metformin 500 mg twice a day"]
    record = {"id": "r1", "hpi": "My knee hurts a lot today", "meds": drugs}
    assert '"hpi", "meds"' in refusal({name: json.dumps(record)})
    for meds in (drugs, [{"drug": x} for x in drugs]):
        [note] = findings({name: json.dumps(record | {"meds": meds})}, columns=ColumnChoice("hpi"))
        assert (note.name, note.text) == ("r1", record["hpi"])


@pytest.mark.parametrize("chosen", [None, "body"])
def test_the_report_says_that_posts_became_documents(chosen):
    thread = json.dumps([THREAD | {"body": "Who has tried it?"}])
    *posts, remark = findings({"a.json": thread}, columns=ColumnChoice(chosen))
    assert (len(posts), 'Each item of "posts"' in remark.message) == (3, True)


def test_posts_have_their_threads_fields():
    first, second = documents({"a.json": json.dumps([THREAD])})
    assert [(x.name, x.text) for x in (first, second)] == [
        ("a/1", POSTS[0]["body"]),
        ("a/2", POSTS[1]["body"]),
    ]
    assert second.metadata == {"thread.id": "t1", "title": THREAD["title"], "author": "u0"}


@pytest.mark.parametrize(
    ("record", "texts"),
    [
        ({"forum": "a", "threads": [THREAD]}, 2),
        ({"posts": [x["body"] for x in POSTS]}, 2),
        (THREAD | {"posts": [x["body"] for x in POSTS]}, 2),
        (THREAD | {"body": "Who has tried it?"}, 3),
        ({"text": "Who has tried it?", "replies": POSTS}, 1),
    ],
)
def test_other_shapes_of_threads(record, texts):
    found = documents({"a.jsonl": json.dumps(record)})
    assert [x.text for x in found if "{" not in x.text] == [x.text for x in found]
    assert len(found) == texts


@pytest.mark.parametrize("value", [POSTS, json.dumps(POSTS)])
def test_json_never_becomes_a_text(value):
    assert 'line 1: Its "text" is JSON' in refusal({"a.jsonl": json.dumps({"text": value})})


VALID = {
    "a.txt": PUBTATOR,
    "a.xml": BIOC_XML,
    "a.csv": sheet(*ROWS),
    "bioc.json": json.dumps({"documents": [ARTICLE]}),
    "medcat.json": MEDCAT["a.json"],
    "task.json": task({"result": ANSWERS[:4]}, {"result": [], "completed_by": 2})["a.json"],
    "spacy.json": json.dumps(SPACY),
    "threads.json": json.dumps([THREAD]),
}
ODD = [
    None,
    True,
    -1,
    3,
    10**20,
    "",
    " ",
    "T1",
    "a\nb",
    "\0",
    "x" * 200,
    [],
    [[]],
    [{}],
    {},
    {"a": 1},
]


def with_an_odd_value(value, chance):
    if not (value and isinstance(value, list | dict)) or chance.random() < 0.1:
        return chance.choice(ODD)
    copy = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = with_an_odd_value(value[key], chance)
    return copy


def mutated(name, content, chance):
    if name.endswith(".json") and chance.random() < 0.8:
        return json.dumps(with_an_odd_value(json.loads(content), chance))
    at, other = (chance.randrange(len(content)) for _ in range(2))
    piece = chance.choice([*'019\t\n|,"<-é😀', "", content[other : other + 30]])
    return content[:at] + piece + content[at + chance.choice([0, 1, 1, 9]) :]


def check(name, content):
    """What loads must be an .ann that reads alike."""
    for item in findings({name: content}):
        if isinstance(item, FormatError):
            assert item.where.startswith(name)
            assert item.cause
        elif isinstance(item, Incoming) and (read := item.annotations):
            [again] = documents({"a.txt": item.text or " ", "a.ann": read.ann})
            assert [x.fragments for x in again.annotations.mentions] == [
                x.fragments for x in read.mentions
            ]


@pytest.mark.parametrize("name", VALID)
def test_a_damaged_file_gives_sound_documents_or_names_its_fault(name):
    chance = random.Random(name)
    for _ in range(80):
        check(name, mutated(name, VALID[name], chance))


@pytest.mark.parametrize("name", list(VALID)[:6])
def test_an_edited_text_shifts_no_mention_unflagged(name):
    chance = random.Random(name)
    for _ in range(20):
        edit = "".join(chance.choices("ab é😀", k=chance.randint(1, 4)))
        found = findings({name: VALID[name].replace("It gave", f"It{edit} gave")})
        for document in (x for x in found if isinstance(x, Incoming) and x.annotations):
            for (_, words), x in zip(covered(document), document.annotations.mentions, strict=True):
                assert x.flag or words in ("Zorvatin", "cough")
