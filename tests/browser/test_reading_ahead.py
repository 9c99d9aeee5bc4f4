from playwright.sync_api import expect

from tests.browser.gestures import listed, press
from tests.browser.site import Site
from tests.support import files
from tests.support.corpus import POSTS, brat_files
from tests.support.web import Web


def test_a_large_project_is_read_as_its_documents_are_opened_or_exported(page, suture):
    site = Site(suture, Web(suture.serve()), page)
    site.project({f"{n:03}.txt": f"{POSTS[n % 12].text} Day {n}." for n in range(200)})
    site.web.load(site.id, brat_files(POSTS[12:], "done"), accepted=True, split="train")
    page.goto(f"{site.home}/export")
    page.get_by_label("What").select_option("suggestions")
    expect(page.get_by_text("There is no model yet, so")).to_be_visible()
    site.web.post(f"{site.id}/learning/train/")
    site.web.suggested(site.id, version=1)
    page.goto(site.home)
    expect(page.get_by_text("160 other documents will get them when opened")).to_be_visible()

    site.open("150")
    expect(listed(page, "suggestion").first).to_be_visible()
    expect(page.get_by_text("are on their way")).to_be_hidden()

    page.goto(f"{site.home}/export")
    page.get_by_label("What").select_option("suggestions")
    expect(page.get_by_text("Version 1 has yet to read")).to_be_visible()
    press(page, "Make their suggestions")
    with page.expect_download() as waiting:
        page.get_by_role("link", name="Download", exact=True).click()
    assert files.unzipped(waiting.value.path().read_bytes())["120.ann"]
    page.goto(site.home)
    expect(page.get_by_text("Open documents have version 1’s suggestions")).to_be_visible()
