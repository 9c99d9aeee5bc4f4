import pytest

from annotator.formats import limits
from annotator.formats.columns import ColumnChoice
from annotator.formats.records import Incoming
from tests.annotator.formats.hospital_samples import HTML, RTF, SHOWN
from tests.annotator.formats.in_memory import documents, findings, refusal
from tests.annotator.formats.test_tables import table, workbook

NOTES = [["id", "text"], ["n1", "A rash on both arms."], ["n2", "An itch all night."]]
HEADER = ["NOTE_ID", "LINE", "NOTE_TEXT"]


def read(content, name="a.csv"):
    return [[document.name, document.text] for document in documents({name: content})]


def numbered(*rows):
    return table([HEADER, *([note, str(line), text] for note, line, text in rows)])


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["Knee pain and ", "swelling."], "Knee pain and swelling."),
        (["FINDINGS:", "", "No fracture."], "FINDINGS:\n\nNo fracture."),
        (["Knee pa", "in, swe", "lling."], "Knee pain, swelling."),
        (["a" * 4000, "b"], "a" * 4000 + "b"),
        ([RTF[:20], RTF[20:]], SHOWN),
    ],
    ids=["at blanks", "lines", "one width", "a column's width", "RTF"],
)
def test_numbered_rows_are_one_note_in_any_order(pieces, text):
    rows = [("9", line, piece) for line, piece in enumerate(pieces, start=1)]
    assert read(numbered(*reversed(rows))) == [["9", text]]


def test_a_missing_row_is_flagged():
    [document] = documents({"a.csv": numbered(("9", 2, "Knee pain "), ("9", 5, "No fever."))})
    assert document.text == "Knee pain \nNo fever."
    assert '"LINE" 1, 3 to 4' in document.caution


def test_a_row_without_its_number_is_flagged():
    _, alone = documents({"a.csv": numbered(("9", 1, "Knee pain"), ("8", "n/a", "No fever."))})
    assert "joined to no other row" in alone.caution


def test_a_table_named_txt_may_have_a_title():
    assert read(table([["Notes of March"], [], *NOTES], "\t"), "a.txt") == NOTES[1:]


def test_a_row_that_repeats_counts_once_and_one_that_differs_refuses_its_note():
    assert read(numbered(("9", 1, "Knee pain"), ("9", 1, "Knee pain"))) == [["9", "Knee pain"]]
    assert "two different texts" in refusal({"a.csv": numbered(("9", 1, "Pain"), ("9", 1, "Well"))})


def test_versions_of_a_note_are_not_mixed():
    rows = [["NOTE_CSN_ID", *HEADER], ["1", "9", "1", "Knee pain"], ["2", "9", "1", "Hip pain"]]
    assert [text for _, text in read(table(rows))] == ["Knee pain", "Hip pain"]


def test_rows_that_wait_for_their_note_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "PARSED_WHOLE_BYTES", 1000)
    rows = [(str(note), line, "a rash") for line in (1, 2) for note in range(9)]
    assert 'Sort it by "NOTE_ID"' in refusal({"a.csv": numbered(*rows)})


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("separator", ["|", "\t", ";", ","])
@pytest.mark.parametrize("closing", ["(3 rows affected)", "(3 rows)", "3 rows selected."])
def test_a_database_clients_output_gives_only_its_notes(name, separator, closing):
    rows = [NOTES[0], ["--", "----"], *NOTES[1:], ["n3", "NULL"], [], [closing]]
    found = findings({name: table(rows, separator, "\r\n").encode("utf-16")})
    assert [[x.name, x.text] for x in found if isinstance(x, Incoming)] == NOTES[1:]
    assert [x.where for x in found[2:5]] == [f"{name}, line {number}" for number in (5, 2, 7)]


@pytest.mark.parametrize(
    "content",
    [
        "id|ward|text\nn1|3|Knee pain\n\nNo fever.\nn2|4|Feels well\n",
        "id|text|ward\nn1|Knee pain\n\nNo fever.|3\nn2|Feels well|4\n",
    ],
    ids=["last column", "middle column"],
)
def test_a_row_that_a_line_break_cuts_is_joined_and_flagged(content):
    cut, whole = documents({"a.csv": content})
    assert (cut.text, cut.metadata) == ("Knee pain\n\nNo fever.", {"ward": "3"})
    assert "up to line 4" in cut.caution
    assert (whole.text, whole.caution) == ("Feels well", "")


@pytest.mark.parametrize(
    "note",
    [
        "Patient ID\t4471\tReport\nName\tAnn Lee\tCT head\nFindings\tNo bleed seen.\tfinal\n",
        "Note ID\t4471\tReport Text\nName\tAnn Lee\tCT head\n",
        "Specimen ID\tSite\tComment\nA1\tcolon\tTubular adenoma.\nA2\trectum\tA benign polyp.\n",
        "Report ID | Report Text\nR1 | Chest X-ray\n\nFINDINGS: clear.\nIMPRESSION: normal.\n",
    ],
)
def test_a_note_that_may_be_a_table_is_one_flagged_text(note):
    [document] = documents({"a.txt": note})
    assert document.text == note
    assert "may be a table" in document.remarks[0].message


@pytest.mark.parametrize("header", ["NOTE_ID|NARRATIVE", "PAT_ID|NOTE", "Report ID|Report Text"])
def test_a_table_of_notes_named_txt_is_a_table(header):
    found = read(table([header.split("|"), *NOTES[1:]], "|"), "a.txt")
    assert [text for _, text in found] == [text for _, text in NOTES[1:]]


def test_a_short_row_with_its_own_sentence_is_not_joined():
    rows = [["n2", "Cough for two days."], ["abc", "Fever and chills today."]]
    assert read(table([["id", "text", "ward"], *rows])) == rows


def test_a_footer_directly_below_the_last_note_is_reported_and_not_joined():
    *notes, footer = findings({"a.csv": table([*NOTES, ["Exported by Jane Smith on 3 March"]])})
    assert [[x.name, x.text] for x in notes] == NOTES[1:]
    assert (footer.outcome, footer.where) == ("skipped", "a.csv, line 4")


@pytest.mark.parametrize("rest", ["since Monday, worse at night.", "today, worse at night."])
def test_a_name_unlike_the_others_is_flagged(rest):
    above, odd = documents({"a.csv": f"id,text\n1,Knee pain\n{rest}\n"})
    assert (above.caution, "unlike" in odd.caution) == ("", True)


def test_a_lower_case_null_is_metadata_but_no_text():
    content = "id,text,GSTM1,ward\n1,Knee pain today.,null,NULL\n2,null,present,3\n"
    assert [x.metadata for x in documents({"a.csv": content})] == [{"GSTM1": "null"}]


def test_a_cut_after_one_word_is_joined():
    assert read("id|text\nn1|Findings\nNo fracture seen.\n") == [
        ["n1", "Findings\nNo fracture seen."]
    ]


def test_rows_that_omit_their_last_cells_and_a_footer_are_not_joined():
    content = "id,text,ward\nn1,A rash on both arms.\nn2,An itch all night.\n"
    assert read(content) == read(table([*NOTES, [], ["Exported on 3 March"]])) == NOTES[1:]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (RTF, SHOWN),
        (HTML, SHOWN),
        ("Pain &amp; rash<br />No fever\nWell", "Pain & rash\nNo fever\nWell"),
        ("K <normal range<br>", "K <normal range"),
        ("Hb <a threshold, plt >50<br>ok", "Hb <a threshold, plt >50\nok"),
        ("<b>HPI:</b> no cough\nfever\n<b>Plan:</b> rest<br>", "HPI: no cough\nfever\nPlan: rest"),
        ("<b>Plan:</b>\nrest<br>\nfluids", "Plan:\nrest\nfluids"),
        ("<p class=a>no\ncough</p>\n<hr noshade><p>well</p>", "no cough\nwell"),
        ("<note><p>well</p></note>", "<note><p>well</p></note>"),
        ("<name> has BP <120 & >80", "<name> has BP <120 & >80"),
    ],
)
def test_markup_in_a_cell_is_read_and_a_notes_own_brackets_stay(cell, text):
    assert read(table([NOTES[0], ["n1", cell]])) == [["n1", text]]


def test_a_cell_that_excel_has_cut_is_flagged_in_a_csv_too():
    cut, whole = documents({"a.csv": table([NOTES[0], ["1", "a" * 32_767], ["2", "a" * 32_766]])})
    assert ("32,767" in cut.caution, whole.caution) == (True, "")


@pytest.mark.parametrize(
    ("title", "rows", "headings"),
    [
        ("Sheet2", [["Exported from the ward system"]], ["column 1"]),
        (
            "Dictionary",
            [["Column", "Description"], ["id", "The number of a note"]],
            ["Column", "Description"],
        ),
    ],
)
def test_a_cover_sheet_is_offered_and_loads_only_if_chosen(title, rows, headings):
    book, told = {"a.xlsx": workbook(**{title: rows, "Notes": NOTES})}, {}
    where = f"a.xlsx, sheet {title}"
    cover, *notes = findings(book, columns=ColumnChoice(tell=told.__setitem__))
    assert (cover.outcome, cover.where, told[where], len(notes)) == ("skipped", where, headings, 2)
    chosen = documents(book, columns_by_table={where: ColumnChoice(headings[-1])})
    assert chosen[0].text == rows[-1][-1]
