from playwright.sync_api import expect

from tests.browser.gestures import press
from tests.browser.test_accessibility import check


def choose(page, content):
    page.get_by_label("Name").fill("local")
    file = {"name": "codes.csv", "mimeType": "text/csv", "buffer": content.encode()}
    page.get_by_label("Files").set_input_files(file)


def test_a_table_is_previewed_loaded_and_replaced_only_on_a_yes(page, site):
    page.goto(site.web.address)
    page.get_by_role("link", name="Terminologies").click()
    choose(page, "ID,Local Code,Description,Notes\n4,HA01,Headache,It throbs\n9,NA02,Nausea,\n")
    check(page, "Choose the columns")
    page.get_by_label("Code column").select_option("Local Code")
    page.get_by_label("Definition column").select_option("Notes")
    expect(page.get_by_role("row", name="HA01")).to_contain_text("It throbs")
    page.get_by_label("Release").fill("Spring")
    page.get_by_role("button", name="Load", exact=True).click()
    check(page, "local is ready")

    choose(page, "code,term\nHA01,Headache\n")
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("release Spring: 2 active concepts")
    press(page, "Replace")
    expect(page.get_by_role("region", name="Search")).to_contain_text("1 active concept,")

    page.once("dialog", lambda asking: asking.accept())
    press(page, "Remove")
    expect(page.get_by_role("button", name="local", exact=True)).to_have_count(0)
