"""How long clinical text is drawn, and the mouse on it."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import (
    box_of,
    click,
    drag,
    drag_edge,
    keys,
    link,
    middle,
    press,
    pull,
    saved,
    shown,
    tag,
)
from tests.browser.test_accessibility import check

CONF = """[entities]
ADR
Drug
[relations]
Cause\tArg1:ADR, Arg2:Drug
[attributes]
Negated\tArg:ADR
"""
_LINES_IN_VIEW = """() => {
  const box = (x) => x.getBoundingClientRect(), one = (x) => box(document.querySelector(x));
  const [top, bottom] = [one(".labels").bottom, one(".hints").top];
  return [...document.querySelectorAll(".row")].map(box)
    .filter((row) => row.top >= top && row.bottom <= bottom).length;
}"""


def ann_of(text, *mentions):
    """Each mention is a label and its words, which are looked for after the last one's start."""
    lines, at = [], -1
    for number, (label, words) in enumerate(mentions, 1):
        at = text.index(words, at + 1)
        lines.append(f"T{number}\t{label} {at} {at + len(words)}\t{words}\n")
    return "".join(lines)


def open_text(site, text, ann="", labels=("ADR", "Drug"), blind=False, **files):
    confs = {f"{name}.conf": content for name, content in files.items()}
    site.project({"a.txt": text, "a.ann": ann} | confs, labels, blind=blind)
    site.open("a")


def across(box):
    return pytest.approx((box["x"], box["width"]), abs=1)


def test_compact_shows_28_annotated_lines_and_is_remembered(page, site):
    line = "She had acute left chest pain, and a scan of the lungs showed no embolus.\n"
    own = [("Detailed_description", "acute"), ("Biological_structure", "left chest")]
    own += [("Sign_symptom", "pain"), ("Diagnostic_procedure", "scan"), ("Sign_symptom", "embolus")]
    text = line * 40 + "No more.\n"
    page.set_viewport_size({"width": 1440, "height": 900})
    open_text(site, text, ann_of(text, *own * 40))
    assert page.locator(".words").first.bounding_box()["width"] > 950
    expect(page.locator(".row").last.locator(".lanes")).to_have_count(0)
    press(page, "Compact")
    page.reload()
    expect(page.locator(".piece")).to_have_count(200)
    assert page.evaluate(_LINES_IN_VIEW) >= 28


def test_tables_keep_their_columns_and_hebrew_runs_right_to_left(page, site):
    wide = " " * 110
    hebrew = "החל Lipitor 10 mg ביום, ללא כאב"
    text = f"Glucose:\n         Mon   Tue{wide}Sun\nfasting  9.8{wide}      5.5\n{hebrew}"
    open_text(site, text, ann_of(text, ("Drug", "החל Lipitor")))
    for heading, value in (("Mon", "9.8"), ("Sun", "5.5")):
        above, below = box_of(page, heading), box_of(page, value)
        assert (above["x"], above["width"]) == across(below)
    row = page.locator(".words").last.bounding_box()
    assert box_of(page, "Sun")["right"] < row["x"] + row["width"]
    assert box_of(page, "החל")["right"] == pytest.approx(row["x"] + row["width"], abs=1)

    # "10 mg" is drawn between this mention's two words.
    bars = [bar.bounding_box() for bar in page.locator(".bar").all()]
    assert [(bar["x"], bar["width"]) for bar in bars] == [
        across(box_of(page, words)) for words in ("החל ", "Lipitor")
    ]
    start, end = box_of(page, "ללא"), box_of(page, "כאב")
    pull(page, (start["right"] - 1, start["y"] + 9), (end["left"] + 1, end["y"] + 9))
    drag_edge(page, "start", "ביום")
    drag(page, "10 mg")
    shown(page, "annotation", "החל Lipitor", "10 mg", "ביום, ללא כאב")


@pytest.mark.parametrize("is_compact", [False, True])
def test_a_drag_takes_the_words_that_it_shows(page, site, is_compact):
    text = "A first line with no mention at all\nthen a dry cough at night\nand p<0.01 for rash"
    open_text(site, text)
    if is_compact:
        press(page, "Compact")
    start, end = box_of(page, "dry"), box_of(page, "cough")
    above = (end["right"] - 9, end["top"] - 2)
    pull(page, (start["left"] + 9, start["y"] + 8), above, release=False)
    expect(page.locator(".will-draw")).to_have_text("ADR")
    marked = page.locator(".dragged").bounding_box()
    assert (marked["x"], marked["width"]) == across(box_of(page, "dry cough"))
    page.mouse.up()
    shown(page, "annotation", "dry cough")

    drag_edge(page, "end", "night")
    drag_edge(page, "start", "cough")
    shown(page, "annotation", "cough at night")
    number, rash = box_of(page, "01"), box_of(page, "rash")
    page.mouse.dblclick(number["x"] + 3, number["y"] + 8)
    pull(page, (rash["left"] + 1, rash["y"] + 8), (rash["right"], rash["y"] + 8), release=False)
    keys(page, "Escape")
    page.mouse.up()
    shown(page, "annotation", "cough at night", "<0.01")


def test_forty_labels_are_chosen_by_typing_and_can_be_hidden(page, site):
    labels = [f"Finding_{number}" for number in range(39)] + ["Therapeutic_procedure"]
    text = "rash after surgery and biopsy"
    ann = ann_of(text, ("Finding_1", "rash"), ("Finding_2", "surgery"))
    open_text(site, text, ann, labels, visual="[labels]\nTherapeutic_procedure | Therapy\n")
    click(page, "surgery")
    keys(page, "'")
    check(page, "Relabel “surgery” as")
    page.keyboard.type("th pro")
    keys(page, "Enter")
    expect(page.locator(".tag")).to_have_text(["Finding_1", "Therapy"])
    chosen = page.get_by_role("group", name="Draw as").get_by_role("button", pressed=True)
    expect(chosen).to_contain_text("Therapeutic_procedure")
    expect(chosen).to_be_in_viewport(ratio=0.99)

    press(page, "Hide labels")
    check(page, "Show the annotations of")
    page.get_by_role("checkbox", name="Finding_1 1", exact=True).uncheck()
    saved(page)
    page.reload()
    expect(page.locator(".tag")).to_have_text(["Therapy"])
    press(page, "1 mention hidden")
    press(page, "Show all")
    expect(page.locator(".tag")).to_have_count(2)


def test_links_are_made_by_dragging_and_drawn_as_arcs(page, site):
    text = "Lipitor gave cramps but no rash.\n" + "and so on\n" * 60 + "Then an itch."
    mentions = [("Drug", "Lipitor"), ("ADR", "cramps"), ("ADR", "rash"), ("ADR", "itch")]
    ann = ann_of(text, *mentions) + "A1\tNegated T3\nR1\tCause Arg1:T4 Arg2:T1\n"
    open_text(site, text, ann, blind=True, annotation=CONF)
    expect(page.locator(".piece.unlinked")).to_have_count(2)
    struck = page.locator(".struck").bounding_box()
    assert (struck["x"], struck["width"]) == across(box_of(page, "rash"))

    pull(page, middle(tag(page, "T2")), middle(tag(page, "T3")), release=False)
    expect(page.locator(".arc.loose")).to_have_count(1)
    expect(page.locator(".piece[data-target]")).to_have_attribute("data-key", "T1")
    page.mouse.up()
    tag(page, "T3").click(modifiers=["Shift"])
    link(page, "T2", "T1")
    expect(page.locator(".piece.unlinked")).to_have_count(0)
    expect(page.locator(".arc-label")).to_have_text(["Cause"])
    head, drug = page.locator(".arcs polygon").bounding_box(), box_of(page, "Lipitor")
    assert drug["left"] < head["x"] < drug["right"]

    before = box_of(page, "and so on")
    click(page, "Lipitor")
    expect(page.locator(".arc")).to_have_count(3)
    expect(page.locator(".arc-label", has_text="Cause, from itch ↓")).to_be_in_viewport()
    assert box_of(page, "and so on") == before
    saved(page)
    assert site.ann("a").count("Arg2:T1") == 3
