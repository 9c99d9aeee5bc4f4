from playwright.sync_api import expect

from tests.browser.gestures import drag, keys, press, shown


def test_a_phrase_is_found_from_the_editor_labelled_in_part_and_undone(page, site):
    site.project({"a.txt": "A rash.", "b.txt": "Crash, <i>RASH</i>", "c.txt": "A rash decision"})
    site.open("a")
    drag(page, "rash")
    keys(page, "Control+Shift+F")
    expect(page.locator(".context")).to_have_text(
        ["A rash.", "Crash, <i>RASH</i>", "A rash decision"]
    )
    page.get_by_label("A rash decision").uncheck()
    press(page, "Label 1 as ADR")
    expect(page.get_by_text("“rash” as ADR")).to_be_visible()
    assert [site.ann(name) for name in "bc"] == ["T1\tADR 10 14\tRASH\n", ""]
    page.get_by_role("link", name="b", exact=True).click()
    expect(page.locator(".mentions .focused .phrase")).to_have_text("RASH")
    page.go_back()
    press(page, "Undo")
    expect(page.get_by_text("Undone for")).to_be_visible()
    assert [site.ann(name) for name in "ab"] == ["T1\tADR 2 6\trash\n", ""]


def test_all_is_labelled_also_beyond_the_page(page, site):
    site.project({"a.txt": "itch " * 205})
    page.goto(f"{site.home}/find?phrase=itch&label=Sign")
    press(page, "Label these and all the rest")
    expect(page.get_by_text("Labelled 205 mentions.")).to_be_visible()
    assert site.ann("a").count("\tSign ") == 205


def test_labels_are_renamed_and_merged_and_the_guideline_is_a_key_away(page, site):
    site.project({"a.txt": "rash itch", "a.ann": "T1\tADR 0 4\trash\nT2\tSign 5 9\titch\n"})
    page.goto(f"{site.home}/settings")
    page.get_by_label("Text of the guideline").fill("Mark <b>every</b> rash.")
    page.get_by_role("form", name="ADR").get_by_label("Name").fill("<Effect>")
    keys(page, "Enter")
    expect(page.get_by_role("form", name="<Effect>")).to_be_visible()
    press(page, "Merge the label Sign")
    page.get_by_label("Into").select_option("<Effect>")
    press(page, "Merge")
    expect(page.locator(".label-row")).to_have_count(1)
    press(page, "Annotate")
    shown(page, "annotation", "rash", "itch")
    expect(page.locator(".tag")).to_have_text(["<Effect>", "<Effect>"])
    keys(page, "*")
    expect(page.get_by_role("region", name="Guideline")).to_contain_text("Mark <b>every</b> rash.")


def test_the_list_filters_sorts_jumps_to_a_page_and_deletes_what_is_ticked(page, site):
    notes = {f"n{number:02}.txt": "hip or leg pain" for number in range(45)}
    site.project(notes | {"n07.ann": "T1\tADR 0 3;11 15\thip pain\n"})
    page.goto(site.home)
    page.get_by_role("spinbutton").fill("3")
    keys(page, "Enter")
    expect(page.locator(".documents strong")).to_have_text([f"n4{x}" for x in range(5)])
    page.get_by_label("With a mention that is").select_option("One with a gap")
    expect(page.locator(".documents strong")).to_have_text(["n07"])
    page.get_by_label("With the label").select_option("Sign")
    press(page, "Clear the filters")
    expect(page.get_by_role("heading", name="45 documents")).to_be_visible()
    for _ in range(2):
        press(page, "Mentions")
    expect(page.locator(".documents strong").first).to_have_text("n07")
    page.get_by_label("Tick n07").check()
    press(page, "Delete…")
    press(page, "Delete 1 document")
    expect(page.locator(".documents strong").first).to_have_text("n00")


def test_a_schedule_is_picked_and_a_version_pinned(page, site):
    site.project({"a.txt": "rash"})
    site.suggest("a")
    page.goto(f"{site.home}/learning")
    page.get_by_label("On a schedule").select_option("Every Monday")
    page.get_by_label("At", exact=True).fill("03:30")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    page.get_by_role("form", name="Automatic training").get_by_text("Save").click()
    expect(page.get_by_text("Next run:")).to_be_visible()
    saved = site.web.get(f"{site.id}/learning/triggers/")
    assert (saved["cron"], saved["next_run_at"][10:]) == ("30 3 * * MON", "T18:30:00Z")
    press(page, "Pin")
    expect(page.get_by_text("in use, pinned")).to_be_visible()


def test_the_counts_follow_edits_that_were_still_on_their_way(page, site):
    site.project({"a.txt": "rash", "b.txt": "itch"})
    site.annotate()
    page.route("**/edits/", lambda route: route.abort())
    page.keyboard.press("Enter")
    expect(page.locator(".editor h1")).to_have_text("b")
    page.locator(".step a").click()
    expect(page.locator(".documents .badge")).to_have_text(["unread", "unread"])
    page.unroute("**/edits/")
    expect(page.get_by_text("1 of 2 documents accepted")).to_be_visible()
    expect(page.locator(".documents .badge")).to_have_text(["accepted", "unread"])
