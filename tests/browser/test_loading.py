from playwright.sync_api import expect

from tests.browser.gestures import create_account, drop, press
from tests.support.files import write

TABLE = (
    "id;ward;history;plan\nn1;3;Pain in both knees;Start naproxen twice a day\n"
    "n2;4;A rash on the arm;Stop the new tablets\n"
)


def test_preview_question_report_paste_folder_and_filter(page, suture, tmp_path):
    create_account(page, suture.serve())
    page.get_by_label("Name").fill("Notes")
    press(page, "Create project")
    drop(page, {"rows.csv": TABLE, "bad.txt": "rash", "bad.ann": "T1\tADR 0\trash\n"})
    expect(page.get_by_text("Which column of rows.csv")).to_be_visible()
    press(page, "history")
    expect(page.get_by_role("row", name="rows.csv, line 2")).to_contain_text("Pain in both knees")
    expect(page.get_by_text("No documents yet")).to_be_visible()
    press(page, "Load 2 documents")
    expect(page.get_by_text("2 documents loaded")).to_be_visible()
    expect(page.get_by_role("row", name="bad.ann, line 1")).to_contain_text("T1 does not have")
    with page.expect_download() as waiting:
        page.get_by_role("link", name="Download the report").click()
    assert waiting.value.path().read_text("utf-8").count("\n") == 4
    press(page, "Close")

    press(page, "Paste text")
    page.get_by_label("Text", exact=True).fill("Dizzy since Monday")
    page.get_by_label("Document name").fill("call")
    press(page, "Preview")
    press(page, "Load 1 document")
    press(page, "Close")

    with page.expect_file_chooser() as choosing:
        press(page, "Choose a folder")
    choosing.value.set_files(write(tmp_path / "wards", {"a/1.txt": "cough", "b/1.txt": "fever"}))
    press(page, "Load 2 documents")
    names = page.locator(".documents strong")
    expect(names).to_have_text(["n1", "n2", "call", "a/1", "b/1"])
    page.get_by_label("Filter by").select_option("ward")
    page.get_by_label("Value").fill("4")
    expect(names).to_have_text(["n2"])


def test_an_encoding_and_identifiers_are_chosen_in_the_preview(page, suture, tmp_path):
    create_account(page, suture.serve())
    page.get_by_label("Name").fill("Notes")
    press(page, "Create project")
    table = "mrn;patient_name;visit;note\n4400123;Example;v1;Pain in both knees\n"
    notes = {f"{n}.txt": f"Ból {n}".encode("cp1250") for n in range(12)}
    with page.expect_file_chooser() as choosing:
        press(page, "Choose a folder")
    choosing.value.set_files(write(tmp_path / "in", notes | {"rows.csv": table}))
    expect(page.get_by_text("12 waiting")).to_be_visible()
    press(page, "The files differ: ask file by file")
    page.get_by_role("button", name="Ból").first.click()
    press(page, "Answer for all 11 files at once")
    page.get_by_role("button", name="Ból").click()
    expect(page.get_by_role("row", name="/1.txt")).to_contain_text("Ból 1")
    page.get_by_label("Name the documents of in/rows.csv by").select_option("patient_name")
    expect(page.get_by_text("Every annotator will see its values")).to_be_visible()
    page.get_by_label("Name the documents of in/rows.csv by").select_option("visit")
    expect(page.get_by_label("Name the documents of")).to_have_value("visit")
    page.get_by_role("checkbox", name="mrn").click()
    expect(page.get_by_role("row", name="skipped")).to_contain_text('left out: "patient_name".')
    press(page, "Load 13 documents")
    expect(page.locator(".documents strong")).to_contain_text(["0", "1", "2", "v1"])
    expect(page.get_by_label("Filter by").locator("option")).to_have_text(["Filter by…", "mrn"])

    page.get_by_role("link", name="Settings").click()
    chosen = page.get_by_role("checkbox", name="mrn 1 document")
    expect(chosen).to_be_checked()
    with page.expect_response(lambda response: response.request.method == "POST"):
        chosen.click()
    page.reload()
    expect(chosen).not_to_be_checked()
