from playwright.sync_api import expect

from tests.browser.gestures import keys, press
from tests.browser.test_accessibility import check

ANN = "T1\tADR 0 4\trash\nT2\tSign 5 9\titch\nA1\tGrade T1 low\nA2\tLevel T1 high\n"


def test_a_project_from_a_template_gets_a_value_a_relation_and_an_event(page, site):
    page.goto(site.web.address)
    page.get_by_label("Name").fill("From a template")
    page.get_by_label("Start from").select_option("Adverse drug events")
    page.get_by_label("Further labels").fill(",".join(f"Sign {n}" for n in range(12)))
    press(page, "Create project")
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("button", name="Severity").click()
    page.get_by_label("New value of the attribute Severity").fill("life / death")
    keys(page, "Enter")
    page.get_by_label("Key of life / death").press("z")
    expect(page.get_by_label("Key of life / death")).to_have_value("Z")
    page.get_by_label("New relation").fill("Worsened by")
    keys(page, "Enter")
    for end, typed in (("From", "ad"), ("To", "dru")):
        page.get_by_role("group", name=end, exact=True).get_by_label("Add a label").fill(typed)
        keys(page, "Enter")
    press(page, "the field Suspect drug")
    expect(page.get_by_text("ADR → Drug, the field Suspect drug")).to_have_count(2)
    page.get_by_label("New event").fill("Dose change")
    keys(page, "Enter")
    page.get_by_label("New role of Dose change").fill("Why")
    keys(page, "Enter")
    check(page, "Why: any label")
    saved = site.web.get(f"{page.url.split('/')[-2]}/")
    assert saved["attributes"][1]["options"][-1] == {
        "value": "life / death",
        "key": "Z",
        "meaning": "",
    }


def test_a_merge_and_a_deletion_first_say_what_they_touch(page, site):
    site.project({"a.txt": "rash itch", "a.ann": ANN})
    page.goto(f"{site.home}/settings")
    page.get_by_role("button", name="Grade").click()
    press(page, "Merge the attribute Grade")
    page.get_by_label("Into").select_option("Level")
    check(page, "The two disagree on 1 mention.")
    press(page, "Merge")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Delete the label Sign")
    expect(page.get_by_role("dialog")).to_contain_text("removes 1 annotation in 1 document")
    press(page, "Delete")
    expect(page.locator(".label-row")).to_have_count(1)
    assert [x[3:] for x in site.ann("a").splitlines()] == ["ADR 0 4\trash", "Level T1 high"]
