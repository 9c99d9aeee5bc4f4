"""The split key follows what the project has just accepted, and cuts inside words."""

from playwright.sync_api import expect

from tests.browser.gestures import box_of, drag, glance, keys, saved, shown

TEXTS = {
    "a.txt": "A severe rash, and then a severe cough.",
    "b.txt": "I had severe leg and arm cramps.\nTests showed hypo- and hyperkalemia.",
}


def test_a_split_follows_accepted_work_and_shares_part_of_a_word(page, site):
    site.project(TEXTS)
    site.annotate()
    drag(page, "rash")
    drag(page, "cough")
    glance(page)
    keys(page, "Enter")
    drag(page, "severe leg", "cramps")
    expect(page.get_by_role("button", name="/ leg … cramps · arm cramps").first).to_be_visible()
    keys(page, "/")
    drag(page, "hypo", "hyperkalemia")
    keys(page, "/")
    saved(page)
    page.reload()
    shown(page, "annotation", "leg … cramps", "arm cramps", "hypo … kalemia", "hyperkalemia")
    part = box_of(page, "kalemia")
    lines = [x.bounding_box() for x in page.locator(".piece > *").all()]
    assert any(abs(x["x"] - part["left"]) + abs(x["width"] - part["width"]) < 4 for x in lines)
    assert "ADR 46 50;61 68\thypo kalemia\n" in site.ann("b")
