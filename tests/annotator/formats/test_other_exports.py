import csv
import io
import json
import sqlite3

import bioc
import openpyxl
import pytest

from annotator.errors import UserError
from annotator.formats.export_files import FORMAT_NAMES, FORMATS, Corpus
from annotator.formats.export_writing import write_export
from annotator.formats.records import Detail, FileMention, Outgoing
from annotator.formats.scheme import AttributeSpec, LabelSpec, RelationSpec, Scheme, ValueSpec

TEXT = "😀 No muscle pain or fatigue\r\non <r>=calmex</r>\f20mg."
SCHEME = Scheme(
    labels=[LabelSpec(name="Side effect", spelling="Side_effect"), LabelSpec(name="Drug")],
    attributes=[AttributeSpec(name="Negated", values=[ValueSpec(name="", meaning="negated")])],
    relations=[RelationSpec(name="By")],
)
NOTE = Outgoing(
    "17",
    TEXT,
    "",
    [
        FileMention("T1", "Side effect", ((5, 16),)),
        FileMention("T2", "Side effect", ((5, 11), (20, 27))),
        FileMention("T3", "Drug", ((32, 46),)),
        FileMention("T4", "Drug", ((35, 42),)),
        FileMention("T5", "Drug", ((47, 49),)),
    ],
    {"Ward": "=1+1"},
    "accepted",
    "train",
    [
        Detail("attribute", "T1", "Negated", "", ""),
        Detail("relation", "T2", "By", "T3", ""),
        Detail("code", "T2", "OMOP:4223659", "", "Fatigue, muscular"),
        Detail("code", "T2", "T:2", "", None),
    ],
)


def exported(name, *documents):
    corpus = Corpus(documents or [NOTE], SCHEME, lambda: ["Ward"])
    return [b"".join(x.content) for x in FORMATS[name].files(corpus)], corpus.remarks


def test_biocs_own_library_reads_the_gaps_at_the_right_offsets():
    [document] = bioc.biocxml.load(io.BytesIO(exported("bioc")[0][0])).documents
    [passage] = document.passages
    assert passage.text == TEXT.replace("\f", " ")
    gapped = passage.annotations[1]
    assert [passage.text[x.offset : x.end] for x in gapped.locations] == ["muscle", "fatigue"]
    assert gapped.infons["identifier"] == "OMOP:4223659"
    assert passage.annotations[0].infons == {"type": "Side effect", "attribute:Negated": "true"}
    assert [(x.role, x.refid) for x in passage.relations[0].nodes] == [
        ("Arg1", "T2"),
        ("Arg2", "T3"),
    ]
    assert document.infons["metadata:Ward"] == "=1+1"


def test_tags_say_what_they_cannot_express():
    (lines, report), [remark] = exported("tags")
    sentences = [json.loads(line) for line in lines.splitlines()]
    tagged = [x for one in sentences for x in zip(one["tokens"], one["ner_tags"], strict=True)]
    assert tagged[2:5] == [("muscle", "B-Side_effect"), ("pain", "I-Side_effect"), ("or", "O")]
    assert tagged[-3:] == [("20", "B-Drug"), ("mg", "O"), (".", "O")]
    assert json.loads(report)["left_out"] == {"gap": 1, "overlap": 1, "blank": 0}
    assert "3 of 5 mentions" in remark
    conll = exported("conll")[0][0].decode().splitlines()
    assert [tuple(x.split("\t")) for x in conll[1:] if x] == tagged


def test_note_nlp_fits_the_columns_of_the_common_data_model():
    (content,), [remark] = exported("omop", NOTE, NOTE._replace(name="post"))
    database = sqlite3.connect(":memory:")
    database.execute(
        """CREATE TABLE note_nlp (note_nlp_id INTEGER PRIMARY KEY, note_id INTEGER NOT NULL,
        section_concept_id INTEGER, snippet TEXT, "offset" TEXT, lexical_variant TEXT NOT NULL,
        note_nlp_concept_id INTEGER, note_nlp_source_concept_id INTEGER, nlp_system TEXT,
        nlp_date TEXT NOT NULL, nlp_datetime TEXT, term_exists TEXT, term_temporal TEXT,
        term_modifiers TEXT) STRICT"""
    )
    header, *rows = csv.reader(io.StringIO(content.decode()))
    assert header == [x[1] for x in database.execute("PRAGMA table_info(note_nlp)")]
    database.executemany(f"INSERT INTO note_nlp VALUES ({','.join('?' * 14)})", rows)
    wanted = "note_id, lexical_variant, note_nlp_concept_id, term_exists, term_modifiers"
    negated, gapped, *_, last = database.execute(f"SELECT {wanted} FROM note_nlp")
    assert negated[:4] == (17, "muscle pain", 0, "N")
    assert gapped[:4] == (17, "muscle fatigue", 4223659, "Y")
    assert "fragments=5-11 20-27,code=OMOP:4223659,term=Fatigue muscular,By=" in gapped[4]
    assert (last[0], last[4][:13], "negative ids" in remark) == (-1, "document=post", True)


def test_both_tables_have_a_column_for_each_attribute_link_and_metadatum():
    sheet = openpyxl.load_workbook(io.BytesIO(exported("xlsx")[0][0])).active
    header, *rows = sheet.values
    assert header[-3:] == ("attribute: Negated", "link: By", "metadata: Ward")
    assert [x[-3:] for x in rows[:2]] == [("yes", None, "=1+1"), (None, "<r>=calmex</r>", "=1+1")]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert next(csv.reader(io.StringIO(exported("csv")[0][0].decode("utf-8-sig")))) == [*header]


@pytest.mark.parametrize("name", [x for x in FORMAT_NAMES if x not in ("brat", "conll")])
def test_an_export_replaces_its_own_kind_of_file_and_no_other(name, tmp_path):
    def write():
        write_export(
            out, name, lambda: (x for x in FORMATS[name].files(Corpus([NOTE], SCHEME))), ""
        )

    out = tmp_path / f"out{FORMATS[name].suffix}"
    write()
    write()
    openpyxl.Workbook().save(out)
    with pytest.raises(UserError, match="no export of Suture"):
        write()
