"""Attributes, links, fields and events in the editor, from the keys and the mouse to the export."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import click, drag, glance, keys, press, saved, shown

TEXT = "Lipitor gave me cramps and a rash, but no fever.\nNow I get headaches too."


@pytest.fixture
def post(page, site):
    contents = {"a.txt": TEXT, "b.txt": "an itch"}
    site.project(contents, (), blind=True, template="adverse_drug_events")
    site.open("a")
    drag(page, "Lipitor")
    keys(page, "Escape", "2")
    for words in ("cramps", "rash", "fever", "headaches"):
        drag(page, words)
    shown(page, "annotation", "Lipitor", "cramps", "rash", "fever", "headaches")
    return site


def tag(page, id_):
    return page.locator(f".piece[data-key={id_}] .tag")


def said(site, *kinds):
    details = site.web.get(f"{site.id}/documents/{site.id_of('a')}/")["details"]
    return {
        (x["mention"], x["name"], x["other"] or x["value"]) for x in details if x["kind"] in kinds
    }


def test_links_by_a_drag_by_keys_and_all_at_once(page, post):
    expect(page.get_by_text("not linked")).to_have_count(3)  # the focused one shows its buttons
    tag(page, "T2").drag_to(tag(page, "T1"))
    expect(tag(page, "T2")).to_contain_text("→ Lipitor")
    keys(page, "ArrowRight", ">")
    expect(page.locator(".choices li")).to_contain_text(["1 Lipitor", "2 empty"])
    keys(page, "1", "%")
    page.keyboard.type("Zocor")
    keys(page, "Enter")
    press(page, "Link 2 unlinked to this")
    expect(tag(page, "T5")).to_contain_text("→ Zocor")
    keys(page, "Control+z")
    click(page, "Lipitor")
    keys(page, "$")
    click(page, "fever")
    press(page, "Remove Caused by → Lipitor")
    keys(page, ">", "2")
    saved(page)
    assert said(post, "relation", "field_link", "field") == {
        *((id_, "Caused by", "T1") for id_ in ("T2", "T3", "T5")),
        ("T4", "Caused by", "Suspect drug"),
        ("", "Suspect drug", "Zocor"),
    }
    assert "Caused_by Arg1:T2 Arg2:T1" in post.ann("a")


def test_attributes_by_key_and_button_on_several_and_offline(page, post):
    page.context.set_offline(True)
    click(page, "fever")
    keys(page, "Shift+N")
    expect(page.locator(".mentions .negated .phrase")).to_have_text("fever")
    tag(page, "T2").click()
    tag(page, "T3").click(modifiers=["Shift"])
    page.get_by_role("group", name="Severity").get_by_role("button", name="severe").click()
    page.context.set_offline(False)
    saved(page)
    assert said(post, "attribute") == {
        *((id_, "Assertion", "present") for id_ in ("T2", "T3", "T5")),
        *((id_, "Severity", "severe") for id_ in ("T2", "T3")),
        ("T4", "Assertion", "negated"),
    }


def test_accepting_goes_to_what_is_required(page, post):
    click(page, "rash")
    keys(page, "Shift+P", "Escape")  # takes its assertion away
    glance(page)
    keys(page, "Enter")
    expect(page.locator(".mentions .focused .phrase")).to_have_text("rash")
    expect(page.get_by_text("Not accepted yet")).to_contain_text("Assertion")
    keys(page, "Shift+U")
    glance(page)
    keys(page, "Enter")
    expect(page.locator("h1")).to_have_text("b")
    saved(page)
    assert post.status("a") == "accepted"


def test_a_note_stays_with_its_mention_and_covers_no_text(page, post):
    keys(page, ":")
    panel, paper = page.get_by_role("dialog").bounding_box(), page.locator(".paper").bounding_box()
    assert panel["x"] >= paper["x"] + paper["width"]
    page.keyboard.type("since May")
    tag(page, "T1").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    saved(page)
    assert said(post, "note") == {("T5", "AnnotatorNotes", "since May")}


def test_events_on_one_trigger_and_an_equivalence(page, site):
    conf = (
        "[entities]\nDrug\n[relations]\n"
        "Same\tArg1:Drug, Arg2:Drug, <REL-TYPE>:symmetric-transitive\n"
        "[events]\nStop\tTheme:Drug\n[attributes]\n"
    )
    ann = "T1\tDrug 8 15\tLipitor\nT2\tDrug 20 25\tZocor\n"
    site.project({"a.txt": "Stopped Lipitor and Zocor", "a.ann": ann, "annotation.conf": conf}, ())
    site.open("a")
    page.get_by_role("group", name="Draw as").get_by_role("button", name="Stop").click()
    drag(page, "Stopped")
    keys(page, ">", "1")
    press(page, "Add event")
    expect(page.get_by_text("Required: Theme")).to_be_visible()
    keys(page, ">", "1", "2")
    expect(page.get_by_role("group", name="Event 2")).to_contain_text("Theme → Zocor")
    tag(page, "T1").drag_to(tag(page, "T2"))
    saved(page)
    assert site.ann("a").splitlines()[2:] == [
        "T3\tStop 0 7\tStopped",
        "E1\tStop:T3 Theme:T1",
        "E2\tStop:T3 Theme:T2",
        "*\tSame T1 T2",
    ]


def test_keys_on_words_draw_and_remove_without_a_mouse(page, site):
    site.project({"a.txt": "bad hip and knee pain"})
    site.open("a")
    keys(page, "\\", "d", "e", "b", "b", "+", "e", "e")
    shown(page, "annotation", "hip … pain", "knee pain")
    keys(page, "d", "Delete", "a", "a", "Alt+Shift+ArrowLeft")
    shown(page, "annotation", "ba", "hip … pain")
