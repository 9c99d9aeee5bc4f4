"""What has been done or typed, and has not reached the server yet."""

import uuid

import pytest
from playwright.sync_api import expect

from annotator.formats.limits import GUIDELINE_CHARACTERS
from tests.browser.gestures import drag, keys, press, saved, shown
from tests.support.project import set_status
from tests.support.waiting import eventually


@pytest.fixture
def project(site):
    site.project({"a.txt": "rash and itch", "b.txt": "a cough"})
    return site


def cut_off_tab(page, site):
    """It has drawn "rash", and can't send that."""
    tab = page.context.new_page()
    tab.route("**/edits/", lambda route: route.abort())
    tab.goto(site.address_of("a"))
    drag(tab, "rash")
    expect(tab.locator(".saving")).to_contain_text("1 edit not saved yet")
    return tab


def test_an_open_tab_owns_up_to_a_closed_tabs_edit_sends_it_and_shows_it(page, project):
    project.open("a")
    page.route("**/edits/", lambda route: route.abort())
    cut_off_tab(page, project).close()
    expect(page.locator(".saving")).to_contain_text("1 edit not saved yet")
    page.unroute("**/edits/")
    shown(page, "annotation", "rash")
    saved(page)
    assert project.ann("a") == "T1\tADR 0 4\trash\n"


def test_an_edit_that_reaches_a_document_after_it_was_accepted_reopens_it(page, project):
    cut_off_tab(page, project).close()
    accepting = {"id": str(uuid.uuid4()), "revision": 0, "operations": [set_status("accepted")]}
    project.web.post(f"{project.id}/documents/{project.id_of('a')}/edits/", **accepting)
    page.goto(project.home)
    expect(page.locator(".saving")).to_contain_text("after it was accepted, so it is open again")
    assert (project.status("a"), project.ann("a")) == ("open", "T1\tADR 0 4\trash\n")


def test_the_cause_that_the_server_gives_is_shown(page, project):
    project.open("a")
    full = {"status": 503, "json": {"detail": "The disk is full."}}
    page.route("**/edits/", lambda route: route.fulfill(**full))
    drag(page, "rash")
    expect(page.locator(".saving")).to_contain_text("1 edit not saved yet. The disk is full.")


def open_from_the_project(page, site, link):
    page.goto(site.home)
    for step in link.split(" > "):
        page.get_by_role("link", name=step).click()


@pytest.mark.parametrize("leaving", ["go_back", "reload"])
def test_the_guideline_is_saved_however_its_field_is_left(page, project, leaving):
    open_from_the_project(page, project, "Settings")
    page.get_by_label("Text of the guideline").fill("Mark every rash.")
    getattr(page, leaving)()
    eventually(lambda: project.web.get(f"{project.id}/")["guideline"] == "Mark every rash.")


def test_an_unsaved_guideline_is_kept_and_overwrites_no_other_unasked(page, project):
    def saved_guideline():
        return project.web.get(f"{project.id}/")["guideline"]

    cut_off = page.context.new_page()
    open_from_the_project(cut_off, project, "Settings")
    cut_off.route("**/api/**", lambda route: route.abort())
    cut_off.get_by_label("Text of the guideline").fill("Typed offline.")
    cut_off.go_back()
    cut_off.close()
    open_from_the_project(page, project, "Settings")
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    assert saved_guideline() == "Typed offline."

    field = page.get_by_label("Text of the guideline")
    field.fill("Mine.")
    project.web.request("PATCH", f"{project.id}/", json={"guideline": "Theirs."})
    page.reload()
    expect(page.get_by_label("The saved guideline")).to_have_value("Theirs.")
    expect(field).to_have_value("Mine.")
    press(page, "Replace it with my text")
    eventually(lambda: saved_guideline() == "Mine.")

    too_long = "Mark every rash.".ljust(GUIDELINE_CHARACTERS) + "And itch."
    field.fill(too_long)
    page.reload()
    expect(field).to_have_value(too_long)


@pytest.mark.parametrize(
    ("link", "fields"),
    [
        ("Settings", ["New label", "New attribute", "Its values"]),
        ("Learning", ["After this many", "Test documents shown without"]),
        ("Settings > Team", ["% of documents"]),
    ],
)
def test_forms_keep_what_was_typed_through_back_and_a_reload(page, project, link, fields):
    open_from_the_project(page, project, link)
    for name in fields:
        page.get_by_label(name).fill("42")
    page.go_back()
    page.go_forward()
    page.reload()
    for name in fields:
        expect(page.get_by_label(name)).to_have_value("42")


def test_pasted_text_outlasts_back_and_is_never_stored(page, project):
    open_from_the_project(page, project, "Find")
    page.get_by_role("link", name="Documents").click()
    press(page, "Paste text")
    page.get_by_label("Text", exact=True).fill("A secret rash")
    page.go_back()
    assert "secret" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    page.go_forward()
    expect(page.get_by_label("Text", exact=True)).to_have_value("A secret rash")


@pytest.mark.parametrize("leaving", ["go_back", "reload"])
def test_a_note_is_saved_however_its_field_is_left(page, project, leaving):
    page.goto(project.home)
    press(page, "Annotate")
    drag(page, "rash")
    keys(page, ":")
    page.get_by_label("Note", exact=True).fill("Since May")
    getattr(page, leaving)()
    eventually(lambda: "Since May" in project.ann("a"))
