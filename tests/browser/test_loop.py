"""A newcomer's first half hour, against a real worker."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import create_account, download, drag, drop, listed, press
from tests.support.corpus import POSTS, brat_files
from tests.support.files import write, zipped

FIRST = "I take calmex daily.\nNow I have joint pain and fatigue all day.\nleg cramps and stiffness"


def test_the_whole_loop(page, suture, tmp_path):
    server = suture.serve("--demo")
    page.goto(server.address)
    expect(page.get_by_text("There is no account yet")).to_be_visible()
    create_account(page, server)

    # The demo's first model trains by itself.
    page.get_by_role("link", name="Demo").click()
    expect(page.get_by_text("100 of 150 documents accepted")).to_be_visible()
    expect(page.get_by_text("have version 1’s suggestions")).to_be_visible()
    press(page, "Annotate")
    expect(listed(page, "suggestion").first).to_be_visible()

    # A project of one's own: a zip of finished work, then a text and a pair dropped in.
    page.get_by_role("link", name="Suture").click()
    page.get_by_label("Name").fill("Posts")
    page.get_by_label("Labels").fill("Drug, ADR")
    press(page, "Create project")
    page.get_by_role("link", name="Learning").click()
    page.get_by_label("Next document").select_option("Order of loading")
    page.get_by_label("Test documents shown without").fill("0")
    save = page.get_by_role("form", name="What comes next").get_by_role("button")
    with page.expect_response("**/queue/"):
        save.click()
    page.get_by_role("link", name="Documents", exact=True).click()
    write(tmp_path, {"done.zip": zipped(brat_files(POSTS))})
    with page.expect_file_chooser() as choosing:
        press(page, "Choose files")
    choosing.value.set_files(tmp_path / "done.zip")
    page.get_by_label("The annotations are finished").click()
    expect(page.get_by_label("The annotations are finished")).to_be_checked()
    press(page, "Load 48 documents")
    press(page, "Close")
    drop(page, {"a.txt": FIRST, "b.txt": POSTS[0].text, "b.ann": "T1\tDrug 7 15\tzorvatin\n"})
    press(page, "Load 2 documents")
    expect(page.get_by_text("48 of 50 documents accepted")).to_be_visible()

    # This one's does too.
    expect(page.get_by_text("have version 1’s suggestions")).to_be_visible()
    expect(page.get_by_role("region", name="Model")).to_contain_text(re.compile("in 10|too early"))

    # Suggestions are drawn apart from annotations, and a shared word is in two lanes.
    press(page, "Annotate")
    expect(listed(page, "suggestion")).to_contain_text(["calmex", "joint pain", "joint … fatigue"])
    page.keyboard.press("Space")
    expect(listed(page, "annotation")).to_have_text(["calmex"])
    solid, dashed = (page.locator(f".{kind} .bar").first for kind in ("annotation", "suggestion"))
    expect(solid).to_have_css("background-image", "none")
    expect(dashed).to_have_css("background-image", re.compile("gradient"))
    upper, lower = (p.bounding_box() for p in page.locator(".row").nth(1).locator(".piece").all())
    assert upper["y"] + upper["height"] <= lower["y"]

    page.keyboard.press("Space")
    page.keyboard.press("Space")
    for _ in range(listed(page, "suggestion").count()):  # what it made of the unfamiliar line
        page.keyboard.press("Delete")
    page.locator(".mentions").get_by_text("calmex").click()
    press(page, "Remove")
    drag(page, "daily")
    drag(page, "leg")
    page.keyboard.press("2")
    drag(page, "stiffness", holding="Shift")
    page.keyboard.press("Enter")

    # The next document keeps its loaded mention; rejecting and accepting the rest finishes it.
    expect(listed(page, "annotation")).to_have_text(["zorvatin"])
    expect(listed(page, "suggestion")).to_have_text(["muscle pain", "muscle … fatigue"])
    expect(page.get_by_text("Just accepted: a")).to_be_visible()
    press(page, "Reject muscle pain")
    page.get_by_role("link", name="Posts").click()
    press(page, "Train")
    expect(page.get_by_text("have version 2’s suggestions")).to_be_visible()
    press(page, "Annotate")
    expect(listed(page, "suggestion")).to_have_text(["muscle … fatigue"])
    press(page, re.compile("Accept document"))
    expect(page.get_by_text("No document is left open")).to_be_visible()

    exported = download(page)
    assert exported["a.txt"] == FIRST
    assert exported["a.ann"] == (
        "T2\tADR 32 42\tjoint pain\nT3\tADR 32 37;47 54\tjoint fatigue\n"
        "T4\tDrug 14 19\tdaily\nT5\tADR 64 67;79 88\tleg stiffness\n"
    )
    assert exported["b.ann"] == "T1\tDrug 7 15\tzorvatin\nT2\tADR 34 40;50 57\tmuscle fatigue\n"
    assert "<OVERLAP>" in exported["annotation.conf"]

    # With the worker down, suggestions wait, and editing and export go on.
    server.stop()
    suture.run("load", "Posts", write(tmp_path / "late", {"c.txt": "new pill"}))
    suture.serve("--no-workers", port=server.address.rpartition(":")[2])
    page.goto(page.url.removesuffix("/export"))
    expect(page.get_by_text("Suggestions are waiting for 1 document")).to_be_visible()
    press(page, "Annotate")
    expect(page.get_by_text("Suggestions are waiting: no worker")).to_be_visible()
    drag(page, "new pill")
    page.keyboard.press("Enter")
    assert download(page)["c.ann"] == "T1\tDrug 0 8\tnew pill\n"
