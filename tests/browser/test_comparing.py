from playwright.sync_api import expect

from tests.browser.gestures import press
from tests.browser.test_accessibility import check
from tests.support.corpus import POSTS, brat_files


def test_a_cell_of_a_comparison_opens_its_examples_in_the_editor(page, site):
    site.project({"open.txt": "rash"})
    site.web.load(site.id, brat_files(POSTS), accepted=True)
    page.goto(f"{site.home}/compare")
    for name in ("transition", "bio-extension"):
        page.get_by_label(f"({name}):").uncheck()
    press(page, "Compare")
    check(page, "Recall by interval length")
    row = page.get_by_role("row").filter(has_text="Discontinuous only: recall")
    row.get_by_role("button", name="100.0").click()
    check(page, "crf found it")
    words = page.get_by_role("dialog").locator("strong").first.inner_text()
    page.get_by_role("dialog").get_by_role("link").first.click()
    expect(page.locator(".mentions [aria-current=true]")).to_contain_text(words)
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_visible()
