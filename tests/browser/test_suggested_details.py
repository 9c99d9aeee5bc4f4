"""Suggested attributes and links, from a drag to the export."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box_of, click, drag, glance, keys, press, saved, tag

TEXT = "Lipitor gave me cramps and a rash.\nI deny fever or chills."


@pytest.fixture
def post(page, site):
    site.project({"a.txt": TEXT}, (), template="adverse_drug_events")
    site.open("a")
    drag(page, "Lipitor")
    keys(page, "Escape", "2")
    return site


def details_in(ann):
    return {line.split("\t")[1] for line in ann.splitlines() if line[0] in "AR"}


def test_drawn_mentions_get_details_that_one_key_rejects_for_good(page, post):
    drag(page, "cramps")
    drag(page, "fever")
    before = box_of(page, "fever")["top"]
    expect(page.locator(".piece[data-key=T3]")).to_have_attribute(
        "title", "ADR · negated? → Lipitor??"
    )
    assert box_of(page, "fever")["top"] == before
    expect(page.locator(".arc.suggested")).to_have_count(1)
    press(page, "Reject Caused by → Lipitor")
    drag(page, "chills")
    expect(tag(page, "T4")).to_contain_text("negated?")
    keys(page, "_", "_")
    expect(tag(page, "T4")).to_have_text("ADR")
    saved(page)

    post.open("a")
    expect(page.get_by_role("button", name="Accept document")).to_contain_text(
        "2 suggested details"
    )
    click(page, "cramps")
    glance(page)
    keys(page, "Enter")
    expect(page.get_by_text("No document is left open")).to_be_visible()
    assert details_in(post.ann("a")) == {
        "Assertion T2 present",
        "Assertion T3 negated",
        "Assertion T4 present",
        "Caused_by Arg1:T2 Arg2:T1",
    }


def test_editing_goes_on_offline_and_the_details_come_afterwards(page, post):
    page.context.set_offline(True)
    drag(page, "fever")
    expect(tag(page, "T2")).to_have_text("ADR")
    page.context.set_offline(False)
    expect(tag(page, "T2")).to_contain_text("negated?")
    keys(page, "Space")
    saved(page)
    assert details_in(post.ann("a")) == {"Assertion T2 negated", "Caused_by Arg1:T2 Arg2:T1"}
