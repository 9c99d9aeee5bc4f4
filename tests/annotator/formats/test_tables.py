import datetime
import io

import openpyxl
import pytest

from annotator.formats.columns import ColumnChoice
from annotator.formats.records import Incoming
from tests.annotator.formats.in_memory import documents, findings, refusal

ROWS = [
    ["id", "drug", "text"],
    ["007", "Zorvatin", 'Cramps in legs, feet; naïve "fog"'],
    ["8", "Calmex", "Week 1: fine.\nWeek 2: hair loss."],
]
WANTED = [(id_, text, {"drug": drug}) for id_, drug, text in ROWS[1:]]


def table(rows=ROWS, separator=",", end="\n"):
    def cell(value):
        return '"{}"'.format(value.replace('"', '""')) if set(value) & set(',;"\n') else value

    return "".join(separator.join(map(cell, row)) + "\n" for row in rows).replace("\n", end)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def read(content, file="posts.csv", **choice):
    found = documents({file: content}, columns=ColumnChoice(**choice))
    return [(document.name, document.text, document.metadata) for document in found]


@pytest.mark.parametrize(
    "content",
    [
        *(pytest.param(table(separator=s), id=repr(s)) for s in (",", ";", "\t", "|", ", ")),
        *(pytest.param(table(end=end), id=repr(end)) for end in ("\r\n", "\r")),
        *(pytest.param(table().encode(e), id=e) for e in ("utf-8-sig", "utf-16")),
        pytest.param("sep=;\n" + table(separator=";"), id="Excel's hint"),
        pytest.param(table([["Export, March"], [], *ROWS]), id="title"),
        pytest.param(table([["Report", "", ""], ["Ward", "3"], *ROWS]), id="two titles"),
        pytest.param(table([*ROWS[:2], ["", "", ""], [], ROWS[2], []]), id="empty rows"),
        pytest.param(table([[*row, "", ""] for row in ROWS]), id="empty columns"),
        pytest.param(table([*ROWS[:2], ROWS[0], ROWS[2]]), id="repeated header"),
        pytest.param(table([[" ID ", "drug", "TEXT "], *ROWS[1:]]), id="header's spelling"),
        pytest.param(table([["Doc ID", "drug", "what they wrote"], *ROWS[1:]]), id="by content"),
        pytest.param(table([row[::-1] for row in ROWS]), id="other order"),
    ],
)
def test_every_spelling_of_a_table_gives_the_same_documents(content):
    assert read(content) == WANTED


def test_a_workbook_gives_the_same_documents():
    assert read(workbook(Posts=[["March"], [], *ROWS]), "posts.xlsx") == WANTED


def test_a_workbooks_numbers_and_dates_read_as_they_show():
    rows = [["id", "seen", "text"], [12.0, datetime.date(2026, 3, 1), "one_x000D_\ntwo"]]
    assert read(workbook(A=rows), "a.xlsx") == [("12", "one\ntwo", {"seen": "2026-03-01"})]


def test_each_sheet_is_a_table():
    content = workbook(A=[["text"], ["a rash"]], B=[["text"], ["an itch"]])
    assert [name for name, _, _ in read(content, "w.xlsx")] == ["w/A/1", "w/B/1"]


@pytest.mark.parametrize("header", ["", "text\n"])
def test_one_column_keeps_its_commas_and_its_first_row(header):
    lines = ["Cramps in legs, feet and hands", "Dizzy all day", "Rash, itch, hives on both arms"]
    found = read(header + "\n".join(lines))
    assert found == [(f"posts/{n}", line, {}) for n, line in enumerate(lines, start=1)]


def test_a_table_without_a_header_keeps_its_first_row():
    assert [row[1] for row in read(table(ROWS[1:]))] == [row[1] for row in WANTED]


def test_a_tsv_that_quotes_nothing_keeps_its_quotation_marks():
    found = read('id\ttext\n1\t"Foggy" all day\n2\t"and so on\n', "a.tsv")
    assert [text for _, text, _ in found] == ['"Foggy" all day', '"and so on']


TWO_TEXTS = "id,history,plan\n1,Pain in both knees,Start naproxen twice a day\n"
TWO_NAMES = "visit,sample,text\nv1,s1,Pain in both knees\nv2,s2,Rash on the arm\n"


def test_an_unclear_column_is_asked_about_with_its_flag():
    assert '"history", "plan". Choose one (on the command line, with --text-column' in refusal(
        {"a.csv": TWO_TEXTS}
    )
    assert read(TWO_TEXTS, text="Plan")[0][1] == "Start naproxen twice a day"
    assert [read(TWO_NAMES, name=name)[0][0] for name in ("sample", None)] == ["s1", "posts/1"]
    assert 'no column "x"' in refusal({"a.csv": TWO_TEXTS}, columns=ColumnChoice("x"))


def test_a_column_that_repeats_is_metadata_and_no_name():
    found = read("patient_id,text\np1,a rash\np1,an itch\n")
    assert found[1] == ("posts/2", "an itch", {"patient_id": "p1"})


def test_an_unclosed_quote_does_not_swallow_the_rows_after_it():
    [error] = findings({"a.csv": 'id,text\n1,fine\n2,"a rash\n3,an itch\n'})
    assert str(error).startswith("a.csv, line 3: A quoted cell")


def test_a_row_with_too_many_cells_is_refused_and_not_cut():
    found = findings({"a.csv": "id,text\n1,a rash\n2,pain, itch\n3,\n4,a cough\n"})
    assert [f.text for f in found if isinstance(f, Incoming)] == ["a rash", "a cough"]
    assert str(found[1]).startswith("a.csv, line 3: It has 3 cells")
    assert found[2][:2] == ("skipped", "a.csv, line 4")


def test_what_is_no_workbook_is_refused():
    assert refusal({"a.xlsx": "id,text"}).startswith("a.xlsx: It is damaged")


def test_a_table_without_running_text_is_asked_about():
    assert "--text-column" in refusal({"a.csv": "id,drug\n1,Zorvatin\n2,Calmex\n"})
    assert read("番号,記録\n1,昨日から頭が痛いです\n")[0][1] == "昨日から頭が痛いです"


def test_a_name_loses_its_extension_or_decimal_and_a_text_keeps_its_blanks():
    found = read("id,text\n12.0, a rash \nb.TXT,an itch\n1.10,a cough\n")
    assert [row[:2] for row in found] == [("12", " a rash "), ("b", "an itch"), ("1.10", "a cough")]


def test_two_stray_quotation_marks_do_not_join_rows():
    found = read('id\ttext\tward\n1\t"Great drug it was\ta\n2\tI am 5 foot 6"\tb\n', "a.tsv")
    assert [text for _, text, _ in found] == ['"Great drug it was', 'I am 5 foot 6"']


def test_sentences_that_each_have_one_comma_are_one_column():
    lines = ["my legs hurt a lot, really", "dizzy all day, and tired"]
    assert [text for _, text, _ in read("\n".join(lines))] == lines


@pytest.mark.parametrize("heading", ["Name", "mrn", "patient_id", "record_id", "key", "no", "case"])
@pytest.mark.parametrize("value", ["Example", "4400123", "C001"])
def test_no_value_makes_its_column_the_names(heading, value):
    content = f"{heading};text\n{value};A rash on both of my arms, which itched all week\n"
    assert read(content)[0][::2] == ("posts/1", {heading: value})
    assert read(content, name=heading)[0][0] == value


@pytest.mark.parametrize("heading", ["ID", "doc_id", "File name", "NOTE_ID", "PMID"])
def test_a_heading_that_means_a_documents_id_gives_the_names(heading):
    assert read(f"mrn,{heading},text\n4400123,n1,a rash\n")[0][0] == "n1"


def test_an_address_is_not_taken_for_the_text_beside_it():
    content = "address,finding\n12 Long Example Road in Sampletown,Rash\n"
    assert '"address", "finding"' in refusal({"a.csv": content})
