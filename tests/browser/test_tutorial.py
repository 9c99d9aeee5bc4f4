"""Follows docs/tutorial.md. With PICTURES=1 it takes that page's pictures again."""

import os
import re
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from tests.browser.gestures import drop, glance, keys, press, shown
from tests.browser.test_accessibility import check

FOLDER = Path(__file__).parents[2] / "docs/tutorial"


def picture(page, name, height):
    if os.environ.get("PICTURES"):
        clip = {"x": 0, "y": 0, "width": 1280, "height": height}
        page.screenshot(path=FOLDER / f"{name}.png", clip=clip, full_page=True)


def test_a_spreadsheet_of_posts_becomes_a_table_of_reactions_by_drug_and_system(page, site):
    page.goto(site.web.address)
    page.get_by_role("link", name="Terminologies").click()
    page.get_by_label("Name").fill("Reactions")
    page.get_by_label("Files").set_input_files(FOLDER / "reactions.csv")
    press(page, "Load")
    expect(page.get_by_text("Reactions is ready")).to_be_visible()

    page.get_by_role("link", name="Suture").click()
    page.get_by_label("Name").fill("Tutorial")
    page.get_by_label("Start from").select_option("Adverse drug events")
    page.get_by_label("Terminology of ADR").select_option("Reactions")
    press(page, "Create project")
    page.wait_for_url("**/projects/*")
    site.web.predictable(page.url.rpartition("/")[2])

    drop(page, {"posts.csv": (FOLDER / "posts.csv").read_text()})
    press(page, "Load 4 documents")
    press(page, "Close")
    expect(page.get_by_role("row", name="post-3")).to_contain_text("Calmex")
    picture(page, "list", 860)

    press(page, "Annotate")
    for number, phrases in enumerate(
        (
            ("rash", "itching", "nausea"),
            ("muscle pain", "cramps"),
            ("nausea", "heartburn"),
            ("heartburn", "rash"),
        )
    ):
        shown(page, "suggestion", *phrases)
        glance(page)
        if not number:
            picture(page, "editor", 560)
        keys(page, "Enter")

    page.get_by_role("link", name="Count the findings").click()
    page.get_by_role("group", name="Rows").get_by_label("Level").select_option("1")
    page.get_by_role("group", name="Columns").get_by_role("combobox").select_option("Drug")
    expect(page.get_by_role("button", name="Skin disorders · Zorvatin: 2")).to_be_visible()
    expect(page.get_by_role("group", name="Left out")).to_contain_text(re.compile("Negated ?1"))
    picture(page, "table", 900)
    check(page, "8 mentions in 4 documents")
    press(page, "Digestive disorders · Calmex: 3")
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(
        ["nausea", "heartburn", "heartburn"]
    )
    keys(page, "Escape")
    with page.expect_download() as workbook:
        press(page, "Download for Excel")
    with workbook.value.path().open("rb") as file:
        assert list(openpyxl.load_workbook(file)["Mentions"].values) == [
            ("Reactions level 1", "Code", "Calmex", "Zorvatin", "All mentions"),
            ("Digestive disorders", "G", 3, 0, 3),
            ("Skin disorders", "S", 1, 2, 3),
            ("Muscle disorders", "M", 0, 2, 2),
            ("All mentions", None, 4, 4, 8),
        ]
    with page.expect_download() as chart:
        press(page, "Download the chart")
    assert "Skin disorders</text>" in chart.value.path().read_text()
