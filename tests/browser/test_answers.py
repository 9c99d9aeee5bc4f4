import json

from playwright.sync_api import expect

from tests.browser.gestures import drop, press
from tests.browser.test_accessibility import check
from tests.support import files
from tests.support.ann import pair


def test_a_long_list_finds_mentions_that_are_relabelled_and_brought_back(page, site):
    site.project(
        pair("a", "rash, itch", ("ADR", "rash"), ("ADR", "itch"))
        | pair("b", "a rash", ("ADR", "rash"))
    )
    page.goto(f"{site.home}/find")
    press(page, "Among the mentions")
    page.get_by_label("Look for").select_option("list")
    page.get_by_label("Phrase").fill("\n".join(["RASH", *(f"50% & term {x}" for x in range(600))]))
    press(page, "Find")
    page.reload()
    press(page, "Tick all 2")
    page.get_by_label("a rash").uncheck()
    page.get_by_label("Change", exact=True).select_option("Relabel as Sign")
    press(page, "Relabel 1 mention")
    check(page, "Changed 1 mention.")
    assert [site.ann(x)[:7] for x in "ab"] == ["T1\tSign", "T1\tADR "]
    press(page, "Undo")
    expect(page.get_by_text("Undone for")).to_be_visible()
    assert "Sign" not in site.ann("a")


def test_a_missed_name_is_marked_from_the_check_before_a_redacted_download(page, site):
    site.project({})
    page.goto(f"{site.home}/settings")
    press(page, "Add the usual ones")
    expect(page.get_by_role("form", name="Person")).to_be_visible()
    notes = pair("a", "Okafor has a rash", ("Person", "Okafor")) | pair(
        "b", "Ask Okafor", ("ADR", "Ask")
    )
    site.web.load(site.id, notes, accepted=True)
    page.goto(f"{site.home}/export")
    press(page, "Check for what was missed")
    check(page, "is marked as Person elsewhere")
    expect(page.get_by_role("button", name="Download the redacted")).to_be_disabled()
    page.get_by_role("link", name="Mark 1 place").click()
    press(page, "Label 1 as Person")
    expect(page.get_by_text("Labelled 1 mention.")).to_be_visible()
    page.go_back()
    with page.expect_download() as waiting:
        page.get_by_role("link", name="Download the redacted").click()
    exported = files.unzipped(waiting.value.path().read_bytes())
    texts = {x for name, x in exported.items() if name.endswith(".txt")}
    assert texts == {"[Person 1] has a rash", "Ask [Person 1]"}


def test_another_systems_output_is_dropped_and_counted_apart(page, site):
    site.project({})
    page.goto(site.home)
    record = {"id": "a", "text": "rash and rash", "entities": [{"text": "rash", "label": "ADR"}]}
    drop(page, {"llm.jsonl": json.dumps(record)})
    page.get_by_label("load them as suggestions").check()
    press(page, "Load 1 document")
    expect(page.get_by_text("1 document with 2 suggestions loaded")).to_be_visible()
    page.get_by_role("link", name="Results").click()
    page.get_by_label("Also count what is suggested").check()
    press(page, "rash: 2 suggested")
    expect(page.get_by_role("dialog")).to_contain_text("2 unchecked suggestions")
