"""One press does one thing, and only to what has been seen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import Hand, box_of, glance, keys, press, saved, shown

TEXT = "rash itch ache\n" + "and so on and on and on " * 60
SPANS = [{"label": "ADR", "fragments": [[at, at + 4]]} for at in (0, 5, 10)]
# The system's count of the second click, and the time since the first.
DOUBLE_CLICKS = pytest.mark.parametrize(("count", "gap"), [(2, 450), (1, 120)])


@pytest.fixture
def editor(page, site):
    site.project({f"{name}.txt": TEXT + name for name in "abc"})
    for name in "ab":
        site.suggest(name, *SPANS)
    site.annotate()
    shown(page, "suggestion", "rash", "itch", "ache")
    return site


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def at(page, name):
    expect(page.locator(".editor h1")).to_have_text(name)


def too_soon(page):
    expect(page.get_by_text("That came too soon")).to_be_in_viewport()


def statuses(page, site):
    saved(page)
    return [site.status(name) for name in "abc"]


def test_a_second_enter_leaves_the_unseen_document_open_and_a_later_one_accepts(page, editor):
    hand = Hand(page)
    hand.enter()
    at(page, "b")
    hand.enter(120)
    hand.enter(380)
    too_soon(page)
    hand.shift_delete(390)
    hand.enter(490)
    shown(page, "suggestion", "rash", "itch", "ache")
    assert statuses(page, editor) == ["accepted", "open", "open"]
    glance(page)
    keys(page, "Enter")
    at(page, "c")


def test_someone_who_has_edited_the_next_document_need_not_wait(page, editor):
    hand = Hand(page)
    hand.enter()
    at(page, "b")
    keys(page, "Delete")
    hand.enter(120)
    at(page, "c")


def test_a_held_enter_accepts_one_document(page, editor):
    keys(page, "Enter")
    at(page, "b")
    glance(page)
    Hand(page).enter(held=True)
    assert statuses(page, editor) == ["accepted", "open", "open"]


@pytest.mark.parametrize("opening", ["Shift+Enter", "!", ";"])
def test_a_double_enter_in_a_dialog_or_on_the_word_cursor_accepts_nothing(page, editor, opening):
    keys(page, opening)
    hand = Hand(page)
    hand.enter()
    at(page, "b" if opening == "Shift+Enter" else "a")
    expect(page.get_by_role("dialog")).to_be_hidden()
    hand.enter(120)
    too_soon(page)
    assert "accepted" not in statuses(page, editor)


def test_suggestions_that_appear_just_before_enter_are_not_accepted(page, editor):
    editor.open("c")
    editor.suggest("c", *SPANS)
    hand = Hand(page)
    page.evaluate("dispatchEvent(new Event('focus'))")
    shown(page, "suggestion", "rash", "itch", "ache")
    hand.enter(300)
    too_soon(page)
    assert statuses(page, editor) == ["open"] * 3


@DOUBLE_CLICKS
def test_a_double_click_accepts_one_document(page, editor, count, gap):
    box, hand = button(page, re.compile("Accept document")).bounding_box(), Hand(page)
    hand.click(box)
    at(page, "b")
    hand.click(box, gap, count)
    assert statuses(page, editor) == ["accepted", "open", "open"]


@DOUBLE_CLICKS
def test_a_double_click_rejects_one_suggestion_and_two_clicks_two(page, editor, count, gap):
    box, hand = button(page, "Reject rash").bounding_box(), Hand(page)
    hand.click(box)
    hand.click(box, gap, count)
    shown(page, "suggestion", "itch", "ache")
    hand.click(box, gap + 300)
    shown(page, "suggestion", "ache")


def test_a_double_click_on_a_tick_removes_nothing_and_accepts_no_other(page, editor):
    button(page, "Accept rash").dblclick()
    shown(page, "annotation", "rash")
    expect(page.locator(".mentions .focused .phrase")).to_have_text("itch")


def test_a_double_click_in_a_dialog_draws_nothing_in_the_next_document(page, editor):
    press(page, "Skip")
    box, hand = button(page, "A duplicate").bounding_box(), Hand(page)
    hand.click(box)
    at(page, "b")
    hand.click(box_of(page, "ache"), 120, 2)  # as if that word had been under the button
    saved(page)
    assert editor.ann("b") == ""


def test_undo_takes_every_click(page, editor):
    keys(page, "Space", "Space")
    button(page, "Undo").dblclick()
    shown(page, "annotation")


def test_enter_on_undo_never_goes_on_to_accept(page, editor):
    keys(page, "Space")
    button(page, "Undo").focus()
    keys(page, "Enter")
    glance(page)
    keys(page, "Enter")
    expect(button(page, "Undo")).to_be_focused()
    assert statuses(page, editor) == ["open"] * 3


@pytest.mark.parametrize("key", ["Enter", "<"])
def test_after_reopening_by_key_enter_accepts_the_correction(page, editor, key):
    keys(page, "Enter")
    at(page, "b")
    editor.open("a")
    if key == "Enter":
        button(page, "Reopen").focus()
    keys(page, key, "ArrowRight", "Delete", "Enter")
    expect(page.locator(".editor h1")).not_to_have_text("a")
    saved(page)
    assert (editor.status("a"), editor.ann("a").count("\n")) == ("accepted", 2)


@pytest.mark.parametrize("keys_before", [["Enter"], ["ArrowRight", "ArrowLeft"]])
def test_a_label_button_gives_the_keyboard_back(page, editor, keys_before):
    button(page, "Sign 2").focus()
    keys(page, *keys_before, "Space")
    shown(page, "annotation", "rash")


def test_a_double_enter_in_adjudication_does_not_accept_what_it_opens_to_correct(page, editor):
    keys(page, "Enter")
    at(page, "b")
    saved(page)
    page.goto(f"{editor.home}/adjudicate/{editor.id_of('a')}")
    expect(button(page, "Make this the reference")).to_be_enabled()
    hand = Hand(page)
    keys(page, "Shift+Enter")
    expect(button(page, "Accept document")).to_be_visible()
    hand.enter(120)
    too_soon(page)
    assert statuses(page, editor) == ["open"] * 3


def test_a_double_click_in_the_second_look_is_not_undone_by_its_second_half(page, editor):
    keys(page, "Enter")
    at(page, "b")
    saved(page)
    editor.dispute("a", SPANS[0])
    page.goto(f"{editor.home}/second-look")
    box, hand = button(page, "It is right").bounding_box(), Hand(page)
    hand.click(box)
    expect(button(page, "Undo")).to_be_enabled()
    hand.click(button(page, "Undo").bounding_box(), 120, 2)
    page.reload()
    expect(page.get_by_role("heading", name="Possible mistakes")).to_be_visible()
    assert editor.web.get(f"{editor.id}/learning/second-look/") == []
