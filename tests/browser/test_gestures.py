"""Each gesture of the editor, through real keys and mouse, on a document with suggestions."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import box_of, click, drag, keys, listed, press, saved, shown

TEXT = "😀 Muscle pain and fatigue, bad hip and knee ache, no rash.\nSore feet, hands or wrists."


def span(*parts, label="ADR"):
    return {"label": label, "fragments": [[TEXT.index(x), TEXT.index(x) + len(x)] for x in parts]}


@pytest.fixture
def editor(page, site):
    site.project({"a.txt": TEXT, "b.txt": "an itch", "c.txt": "a cough"})
    readings = [[span("Muscle", "fatigue")], [span("fatigue", label="Sign")]]
    site.suggest(
        "a", span("Muscle pain"), span("fatigue") | {"alternatives": readings}, span("knee ache")
    )
    site.open("a")
    shown(page, "suggestion", "Muscle pain", "fatigue", "knee ache")
    return site


def test_suggestions_by_keys(page, editor):
    keys(page, "Space", ".")
    shown(page, "annotation", "Muscle pain", "Muscle … fatigue")
    keys(page, ".")
    expect(page.locator(".tag")).to_have_text(["ADR", "Sign", "ADR?"])
    keys(page, "Control+z", "ArrowRight", "ArrowLeft", "Delete", "2", "Alt+Shift+1")
    expect(page.locator(".tag")).to_have_text(["ADR", "Sign", "ADR"])
    keys(page, "Control+z", "Control+z", "Control+Shift+z")
    saved(page)
    page.reload()
    shown(page, "annotation", "Muscle pain", "knee ache")
    shown(page, "suggestion")


def test_suggestions_by_mouse(page, editor):
    press(page, "Reject fatigue")
    drag(page, "bad hip", "ach")
    page.get_by_role("button", name="/ bad hip … ache · knee ache").click()
    press(page, "Accept Muscle pain")
    shown(page, "annotation", "Muscle pain", "bad hip … ache", "knee ache")
    shown(page, "suggestion")
    page.locator(".mentions li", has_text="bad hip").first.hover()
    expect(page.locator(".glow")).to_have_count(2)


def test_fragments_and_shared_heads_by_mouse(page, editor):
    drag(page, "Sore feet")
    click(page, "hands", holding="Control")
    press(page, "Share head")
    drag(page, "wrists")
    expect(listed(page, "annotation")).to_have_text(["Sore feet", "Sore … hands", "Sore … wrists"])
    click(page, "or ", holding="Shift")
    click(page, "Sore", holding="Shift")
    shown(page, "annotation", "Sore feet", "Sore … hands", "or wrists")
    click(page, "Sore")
    click(page, "Sore")
    expect(page.locator(".mentions .focused .phrase")).to_have_text("Sore … hands")


def test_the_word_cursor_does_what_the_mouse_does(page, editor):
    keys(page, ";", "ArrowDown", "Home", "Shift+ArrowRight")
    cursor, words = page.locator(".cursor").bounding_box(), box_of(page, "Sore feet")
    assert (cursor["x"], cursor["width"]) == pytest.approx((words["left"], words["width"]), abs=1)
    keys(page, "Space", ";", "&", ";", "End", "+", ";", "ArrowUp", "End", "2")
    shown(page, "annotation", "rash", "Sore feet", "Sore … hands … wrists")


def test_drawing_leaves_the_words_under_the_pointer_where_they_are(page, editor):
    before = box_of(page, "Sore feet")["top"]
    keys(page, "Space", "Space", "Space")
    drag(page, "pain", "Sore")
    drag(page, "fatigue", "feet")
    expect(listed(page, "annotation")).to_have_count(5)
    assert page.locator(".lanes").first.bounding_box()["height"] > 50
    assert box_of(page, "Sore feet")["top"] == pytest.approx(before, abs=1)


def test_attributes_notes_and_flags(page, editor):
    keys(page, "-")
    page.get_by_role("group", name="Severity").get_by_role("button", name="severe").click()
    keys(page, ":")
    page.get_by_label("Note", exact=True).fill("<b>since May</b>")
    keys(page, "Escape", "!")
    page.keyboard.type("Which muscle?")
    keys(page, "Enter")
    expect(page.locator(".tag").first).to_have_text("ADR · Negated, severe ⚑")
    expect(page.locator(".links")).to_have_text(["✎ <b>since May</b>"])
    saved(page)
    assert editor.ann("a").splitlines()[1:] == [
        "A1\tNegated T1",
        "A2\tSeverity T1 severe",
        "#1\tAnnotatorNotes T1\t<b>since May</b>",
    ]
    expect(page).to_have_url(editor.address_of("a") + "#T1")
    page.goto(f"{editor.home}/flags")
    expect(page.get_by_text("Which muscle?")).to_be_visible()
    page.get_by_role("link", name="a", exact=True).click()
    press(page, "Clear")
    expect(page.locator(".links")).to_have_text(["✎ <b>since May</b>"])
    expect(page.locator(".tag").first).to_have_text("ADR · Negated, severe")


def test_the_next_document_is_fetched_ahead_and_finishing_can_be_undone(page, editor):
    page.goto(editor.home)
    with page.expect_response(f"**/documents/{editor.id_of('b')}/?ahead=true"):
        press(page, "Annotate")
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    keys(page, "Enter")
    box_of(page, "an itch")
    keys(page, "Control+z")
    shown(page, "suggestion", "Muscle pain", "fatigue", "knee ache")
    page.context.set_offline(False)
    keys(page, "Enter")
    box_of(page, "an itch")
    keys(page, "Shift+Enter")
    page.keyboard.type("Not English")
    keys(page, "Enter")
    box_of(page, "a cough")
    page.get_by_role("link", name="b", exact=True).click()
    expect(page.locator(".actions")).to_contain_text("“Not English”")
    editor.open("a")
    press(page, "Reopen")
    click(page, "fatigue")
    keys(page, "Delete")
    shown(page, "annotation", "Muscle pain", "knee ache")


@pytest.mark.parametrize("by_key", [True, False])
def test_the_rest_is_rejected_at_once(page, editor, by_key):
    keys(page, "Space")
    keys(page, "Shift+Delete") if by_key else press(page, "Reject the rest")
    shown(page, "suggestion")
    saved(page)
    page.reload()
    shown(page, "annotation", "Muscle pain")
    shown(page, "suggestion")


@pytest.mark.parametrize("by_key", [True, False])
def test_a_document_is_accepted_without_its_suggestions_in_one_step(page, editor, by_key):
    keys(page, "Space")
    keys(page, "Control+Enter") if by_key else press(page, "Accept without suggestions")
    box_of(page, "an itch")
    saved(page)
    assert (editor.status("a"), editor.ann("a")) == ("accepted", "T1\tADR 2 13\tMuscle pain\n")
    keys(page, "Control+z")
    shown(page, "suggestion", "fatigue", "knee ache")


def test_restoring_the_beginning_reopens_the_document_with_its_suggestions(page, editor):
    keys(page, "Delete", "Enter")
    box_of(page, "an itch")
    editor.open("a")
    keys(page, "@")
    page.get_by_label("Step 0").get_by_text("Restore").click()
    shown(page, "suggestion", "Muscle pain", "fatigue", "knee ache")
    assert (editor.status("a"), editor.ann("a")) == ("open", "")


def test_new_suggestions_wait_to_be_asked_for(page, editor):
    keys(page, "Delete")
    saved(page)
    editor.suggest("a", span("Muscle pain"), span("rash"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_text("New suggestions have arrived")).to_be_visible()
    shown(page, "suggestion", "fatigue", "knee ache")
    press(page, "Show them")
    shown(page, "suggestion", "rash")
