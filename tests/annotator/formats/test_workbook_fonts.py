import io

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from tests.annotator.formats.in_memory import documents, findings
from tests.support.files import unzipped, zipped


def workbook(text, done="", font=None):
    book = openpyxl.Workbook()
    book.active.append(["text", "done"])
    book.active.append([text, done])
    book.active["B2"].font = font or Font()
    book.save(content := io.BytesIO())
    return content.getvalue()


def as_excel_stores_it(content):
    """With the rich text in the table of shared strings, and not in its cell."""
    files, sheet = unzipped(content), "xl/worksheets/sheet1.xml"
    before, _, rest = files[sheet].partition('<c r="A2" t="inlineStr"><is>')
    runs, _, after = rest.partition("</is>")
    files[sheet] = f'{before}<c r="A2" t="s"><v>0</v>{after}'
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    files["xl/sharedStrings.xml"] = f'<sst xmlns="{namespace}"><si>{runs}</si></sst>'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    files["[Content_Types].xml"] = files["[Content_Types].xml"].replace("</Types>", listed)
    return zipped(files)


@pytest.mark.parametrize("stored", [bytes, as_excel_stores_it])
def test_a_cells_symbols_and_powers_keep_their_meaning(stored):
    greek, raised = InlineFont(rFont="Symbol"), InlineFont(vertAlign="superscript")
    text = CellRichText("50 ", TextBlock(greek, "m"), "g, 10", TextBlock(raised, "9"))
    [document] = documents({"a.xlsx": stored(workbook(text, "ü", Font("Wingdings")))})
    assert (document.text, document.metadata) == ("50 μg, 10⁹", {"done": "✓"})


def test_struck_through_text_in_a_cell_is_flagged():
    text = CellRichText("Takes ", TextBlock(InlineFont(strike=True), "warfarin"))
    remark = findings({"a.xlsx": workbook(text)})[-1]
    assert (remark.outcome, remark.where) == ("flagged", "a.xlsx, row 2")
