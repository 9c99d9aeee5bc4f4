"""Adjudicating the whole record, the guideline's versions, and the place in the work."""

import uuid

from playwright.sync_api import expect

from tests.browser.gestures import glance, keys, press
from tests.browser.test_accessibility import check
from tests.browser.test_team import newcomer
from tests.support.project import add, detail, set_status

TEXT = "No rash after aspirin 100 mg, but an itch after more aspirin."


def accept(site, name, *operations, page=None):
    """As the manager, or as whoever is logged in on `page`."""
    path = f"{site.id}/documents/{site.id_of(name)}/edits/"
    operations = [*operations, set_status("accepted")]
    edit = {"id": str(uuid.uuid4()), "revision": 0, "operations": operations}
    if page is None:
        site.web.post(path, **edit)
        return
    token = next(x["value"] for x in page.context.cookies() if x["name"] == "suture_csrf")
    url = f"{site.web.address}/api/v1/projects/{path}"
    assert page.request.post(url, data=edit, headers={"X-CSRFToken": token}).ok


def test_no_link_is_lost_before_the_reviewer_has_seen_that(page, site):
    site.project({"a.txt": TEXT}, labels=["ADR", "Drug"])
    site.web.post(f"{site.id}/fields/", name="Suspect drug")
    colleague = newcomer(page, site)
    site.web.request("PUT", f"{site.id}/doubling/", json={"percent": 100})
    both = [
        add("T1", "ADR", (3, 7)),
        add("T2", "ADR", (37, 41)),
        add("T3", "Drug", (14, 21)),
        detail("attribute", "T1", "Negated", ""),
        detail("relation", "T1", "Cause", "", "T3"),
    ]
    second = [add("T4", "Drug", (53, 60)), detail("relation", "T2", "Cause", "", "T4")]
    accept(site, "a", *both, *second, detail("field", "", "Suspect drug", "aspirin"))
    accept(site, "a", *both, detail("relation", "T2", "Cause", "", "T3"), page=colleague)
    page.goto(f"{site.home}/review")
    check(page, "Shared F1")
    page.get_by_role("row", name="Suspect drug").get_by_role("link").click()
    check(page, "1 disagreement")
    page.get_by_role("region", name="To adjudicate").get_by_role("link").click()
    check(page, "Cause → “aspirin” (no. 2 of 2)")
    keys(page, "1", "2", "1", "Enter")
    check(page, "It is not saved yet")
    expect(page.get_by_label("What becomes of links")).to_contain_text("will be lost")
    glance(page)
    keys(page, "Enter")
    expect(page.get_by_text("Nothing to adjudicate")).to_be_visible()
    lines = site.ann("a").splitlines()
    assert [x for x in lines if x.startswith("R")] == ["R1\tCause Arg1:T1 Arg2:T3"]


def test_work_under_an_earlier_guideline_is_found_and_stepped_through(page, site):
    site.project({f"{name}.txt": f"rash {name}" for name in "abcd"})
    text = (
        "# Reactions\nMark **every** rash.\n\n- not *denied* ones\n\n| a | b |\n|-|-:|\n| 1 | 2 |"
    )
    site.web.request("PATCH", f"{site.id}/", json={"guideline": text})
    for name in "ac":
        accept(site, name)
    page.goto(f"{site.home}/settings")
    page.get_by_label("Text of the guideline").fill(text.replace("rash", "itch"))
    press(page, "Preview")
    expect(page.get_by_label("Preview of the guideline").locator("strong")).to_have_text("every")
    page.get_by_label("Version 2").get_by_role("button", name="Changes").click()
    expect(page.locator("ins")).to_have_text("itch")
    page.goto(site.home)
    page.get_by_label("Accepted under").select_option("Older guideline")
    expect(page.locator(".documents strong")).to_have_text(["a", "c"])
    page.get_by_role("cell", name="rash a").click()
    check(page, "1 of 2")
    keys(page, "]")
    expect(page.locator(".words")).to_have_text("rash c")
    page.reload()
    expect(page.get_by_label("Place in the work")).to_contain_text("2 of 2")
    keys(page, "*")
    check(page, "not denied ones")
    press(page, "What changed since version 1")
    expect(page.locator("del")).to_have_text("rash")
    keys(page, "[")
    expect(page.locator(".words")).to_have_text("rash a")


def test_in_the_queue_previous_is_the_last_document_that_one_was_at(page, site):
    site.project({f"{name}.txt": f"rash {name}" for name in "abc"})
    page.goto(site.home)
    press(page, "Annotate")
    place = page.get_by_label("Place in the work")
    for key, name, done in [("]", "a", 0), ("Enter", "b", 0), ("[", "c", 1), ("]", "b", 1)]:
        expect(page.locator(".words")).to_have_text(f"rash {name}")
        expect(place).to_contain_text(f"{done} of 3 done")
        glance(page)
        keys(page, key)
    expect(page.locator(".words")).to_have_text("rash c")
