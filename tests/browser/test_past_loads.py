from playwright.sync_api import expect

from tests.browser.gestures import drop, press
from tests.browser.test_accessibility import check
from tests.support.ann import pair

SHEET = "id,Subject,text,Drug,Ward\n1,Knees,Pain in both knees,calmex,2\n2,Skin,A rash,dolo,3\n"


def test_a_load_is_shaped_in_its_preview_outlasts_a_reload_and_is_undone(page, site):
    site.project({"old.txt": "itch"})
    page.goto(site.home)
    drop(page, {"posts.csv": SHEET})
    page.get_by_label("Take the texts of posts.csv from").select_option("Subject")
    expect(page.get_by_label("The first documents")).to_have_text("1Knees2Skin")
    page.get_by_label("Take the texts of posts.csv from").select_option("text")
    page.get_by_label("Drug becomes").select_option("field")
    page.get_by_label("Ward becomes").select_option("out")
    expect(page.get_by_text('left out: "Ward"')).to_be_visible()
    drop(page, pair("a", "rash on dolo", ("AE", "rash"), ("Product", "dolo")))
    page.get_by_label("AE becomes").select_option("ADR")
    expect(page.get_by_text("New labels: Product.")).to_be_visible()
    page.reload()
    check(page, "New labels: Product.")
    press(page, "Load 3 documents")
    expect(page.get_by_role("button", name="Undo this load")).to_be_visible()
    assert site.ann("a").startswith("T1\tADR ")

    page.reload()
    page.get_by_label("Tick old").check()
    press(page, "Rename…")
    page.keyboard.type("ward/7\n")
    expect(page.get_by_role("link", name="ward/7")).to_be_visible()
    press(page, "Past loads")
    newest = page.get_by_role("dialog").get_by_role("listitem").first
    newest.get_by_role("button", name="Report").click()
    check(page, "3 documents with 2 mentions loaded.")
    newest.get_by_role("button", name="Undo…").click()
    expect(page.get_by_text("These labels go with it: Product.")).to_be_visible()
    press(page, "Delete 3 documents")
    expect(newest).to_contain_text("undone")
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="1 document", exact=True)).to_be_visible()
