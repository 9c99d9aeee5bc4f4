import pytest

from tests.annotator.formats.in_memory import documents, refusal
from tests.annotator.formats.test_tables import table, workbook

TEXT = {"a.txt": "muscle pain and fatigue"}
ROWS = [
    ["document", "status", "id", "label", "text", "fragments", "note"],
    ["a", "accepted", "T1", "ADR", "muscle pain", "0 11", "on waking, mostly"],
    ["a", "accepted", "T2", "ADR", "muscle fatigue", "0 6;16 23", ""],
]
ANN = "T1\tADR 0 11\tmuscle pain\nT2\tADR 0 6;16 23\tmuscle fatigue\n"
ANN += "#1\tAnnotatorNotes T1\ton waking, mostly\n"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(table(ROWS), id="plain"),
        pytest.param("sep=;\n" + table(ROWS, ";"), id="Excel's hint"),
        pytest.param(table(ROWS, "\t"), id="tabs"),
        pytest.param(table([["Checked, March"], [], *ROWS]), id="title"),
        pytest.param(table([[x.upper() for x in ROWS[0]], *ROWS[1:]]), id="header's case"),
        pytest.param(table([row[::-1] for row in ROWS]), id="other order"),
        pytest.param(table([["seen", *row, ""] for row in ROWS]), id="further columns"),
        pytest.param(table([*ROWS[:2], [" "], ROWS[0], ROWS[2]]), id="header again"),
        pytest.param(f"\ufeff{table(ROWS[:2])}\n\ufeff{table(ROWS[::2])}", id="joined files"),
    ],
)
def test_it_is_read_however_a_spreadsheet_has_saved_it(content):
    [document] = documents(TEXT | {"m.csv": content})
    assert (document.status, document.annotations.ann) == ("accepted", ANN)


def test_its_rows_never_become_documents():
    assert "Save it as CSV" in refusal({"m.xlsx": workbook(Mentions=ROWS)})
    without_ids = table([row[:2] + row[3:] for row in ROWS])
    assert 'm.csv, line 1: It has no column "id"' in refusal({"m.csv": without_ids})


def test_an_added_column_never_stands_in_for_one_of_its_own():
    content = table([[*ROWS[0], "Label?"], [*ROWS[1], "ok"]])
    assert 'Two columns are called "label"' in refusal({"m.csv": content})


def test_a_joined_file_with_other_columns_is_not_read_by_the_first_ones():
    other = [[*ROWS[0][:-1], "attributes"], [*ROWS[2][:-1], "Negated"]]
    assert "m.csv, line 3" in refusal(TEXT | {"m.csv": table([*ROWS[:2], *other])})
