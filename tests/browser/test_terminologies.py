from playwright.sync_api import expect

from tests.browser.gestures import drag, glance, keys, listed, press
from tests.browser.test_accessibility import check
from tests.support import terminologies as made
from tests.support.files import zipped
from tests.support.waiting import eventually


def choose(page, contents):
    page.get_by_label("Name").fill("SNOMED CT")
    file = {"name": "release.zip", "mimeType": "application/zip", "buffer": zipped(contents)}
    page.get_by_label("Files").set_input_files(file)


def test_a_terminology_is_loaded_browsed_and_coded_to(page, site):
    page.goto(site.web.address)
    page.get_by_role("link", name="Terminologies").click()
    choose(page, made.rf2())
    page.get_by_role("button", name="Load", exact=True).click()
    page.get_by_role("combobox").fill("musc")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    keys(page, "ArrowDown")
    concept = page.get_by_role("region", name="Concept")
    expect(concept).to_contain_text('"Sore" muscle')
    press(page, "Clinical finding")
    press(page, "Ischemic heart injury")
    expect(concept).to_contain_text(f"{made.HEART_ATTACK} · disorder")

    choose(page, {made.CONCEPTS: made.rf2()[made.CONCEPTS]})
    expect(page.get_by_role("alert")).to_contain_text("no file of descriptions")
    check(page, "release 2026-01-31")

    # A label is coded to it.
    texts = {"a.txt": "muscle cramps and pain, heart trouble", "b.txt": "muscle pain"}
    loaded = {"c.txt": "odd odd", "c.ann": "T1\tADR 0 3\todd\nT2\tADR 4 7\todd\n"}
    site.project(texts | loaded, ["ADR"])
    page.goto(f"{site.home}/settings")
    page.get_by_role("checkbox", name="SNOMED_CT").click()
    page.get_by_label("Suggest its terms").click()
    expect(page.get_by_label("Suggest its terms")).not_to_be_checked()
    page.get_by_role("link", name="Check").click()
    page.get_by_role("link", name="Coding").click()
    press(page, "Code 2 mentions…")
    keys(page, "Control+Enter")
    check(page, "Coded 2 mentions")
    assert site.ann("c").count("SNOMED_CT:NO_CONCEPT") == 2
    press(page, "Undo")
    expect(page.get_by_text("Undone for 2 mentions")).to_be_visible()
    assert site.ann("c") == loaded["c.ann"]

    # Two keys code a whole mention, and typing finds another code, however quickly.
    site.open("a")
    drag(page, "muscle")
    drag(page, "pain", holding="Shift")
    keys(page, "#")
    check(page, '"Sore" muscle')
    keys(page, "Enter")
    expect(page.locator(".mentions .code")).to_have_text(["# Muscle pain"])
    drag(page, "heart trouble")
    keys(page, "#")
    page.keyboard.type("att hea\n")
    expect(page.locator(".mentions .code")).to_have_count(2)
    keys(page, "#")
    page.keyboard.type("clinical")
    keys(page, "Shift+Enter")
    expect(page.get_by_role("combobox", name="Words or a code")).to_have_value("")
    page.keyboard.type("sore\n")
    expect(page.locator(".mentions .code")).to_have_count(4)
    glance(page)
    keys(page, "Enter")

    # There the suggestion brings its code at no further cost.
    expect(listed(page, "suggestion")).to_have_text(["muscle pain"])
    expect(page.locator(".mentions .code")).to_have_text(["# Muscle pain?"])
    glance(page)
    keys(page, "Enter")
    expect(page.get_by_text("Just accepted: b")).to_be_visible()
    eventually(lambda: site.ann("b"))
    assert site.ann("b") == (
        f"T1\tADR 0 11\tmuscle pain\nN1\tReference T1 SNOMED_CT:{made.MYALGIA}\tMuscle pain\n"
    )
    assert f"T2 SNOMED_CT:{made.HEART_ATTACK}\tIschemic heart injury" in site.ann("a")
