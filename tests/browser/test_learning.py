from playwright.sync_api import expect

from tests.browser.gestures import drag, glance, keys, listed, press


def test_what_is_accepted_is_suggested_in_a_document_that_was_fetched_ahead(page, site):
    site.project({"a.txt": "muscle pain and fatigue", "b.txt": "I have muscle cramps, fatigue"})
    site.annotate()
    expect(page.get_by_text("phrases that you have accepted are suggested")).to_be_visible()
    drag(page, "muscle")
    drag(page, "fatigue", holding="Shift")
    keys(page, "Enter")
    expect(listed(page, "suggestion")).to_have_text(["muscle … fatigue"])
    expect(page.get_by_text("Why this one: Next in the order of loading")).to_be_visible()
    glance(page)
    keys(page, "Enter")
    page.get_by_role("link", name="Learning").click()
    expect(page.get_by_role("row", name="All documents (2)")).to_contain_text("100%")

    with page.expect_file_chooser() as choosing:
        press(page, "Import a model file")
    choosing.value.set_files({"name": "notes.txt", "mimeType": "text/plain", "buffer": b"rash"})
    expect(page.get_by_role("alert")).to_contain_text("notes.txt: It is damaged")


def test_enter_on_an_annotated_document_adds_nothing_inside_its_words(page, site):
    done = {"z.txt": "liver, CD3 (-)", "z.ann": "T1\tSign 0 5\tliver\nT2\tSign 12 13\t-\n"}
    ann = "T1\tADR 17 26\tliver bed\n"
    site.project({"a.txt": "Follow-up of the liver bed; liver", "a.ann": ann})
    site.web.load(site.id, done, accepted=True, split="train")
    site.open("a")
    expect(listed(page, "suggestion")).to_have_text(["liver"])
    keys(page, "Enter")
    expect(page.get_by_text("No document is left open")).to_be_visible()
    assert site.ann("a") == ann + "T2\tSign 28 33\tliver\n"
