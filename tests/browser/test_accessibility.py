from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import keys, press

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
_RUN = """async () => {
  const { violations } = await axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] });
  return violations.flatMap(({ nodes }) => nodes.map((x) => `${x.html} ${x.failureSummary}`));
}"""
LABELS = [f"L{number}" for number in range(10)]  # every colour of the palette


def check(page, showing):
    expect(page.get_by_text(showing).first).to_be_visible()
    page.evaluate(AXE.read_text())
    assert page.evaluate(_RUN) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_meets_wcag_aa(page, site, scheme):
    page.emulate_media(color_scheme=scheme)
    ann = "".join(
        f"T{n + 1}\t{label} {n * 5} {n * 5 + 4}\trash\n" for n, label in enumerate(LABELS)
    )
    site.project({"a.txt": "rash " * 10 + "hip or leg pain", "a.ann": ann, "b.txt": "rash"}, LABELS)
    page.goto(site.home)
    check(page, "2 documents")
    site.suggest("a", {"label": "L1", "fragments": [[50, 65]], "confidence": 0.4})
    site.open("a")
    check(page, "40% likely")
    for key, showing in {
        "?": "The word cursor",
        "Shift+Enter": "A duplicate",
    }.items():
        keys(page, key)
        check(page, showing)
        keys(page, "Escape")
    keys(page, "*")
    check(page, "no guideline")
    keys(page, "*", ">")
    check(page, "Nothing here can be its target")
    keys(page, "Escape", "!")
    check(page, "Question")
    page.keyboard.type("Why?")
    keys(page, "Enter")
    check(page, "Why?")
    pages = {
        "/flags": "1 flag",
        "/find?phrase=rash": "11 matches",
        "/learning": "in use",
        "/second-look": "Check accepted work",
        "/settings": "Merge…",
        "/x": "no such page",
    }
    for path, showing in pages.items():
        page.goto(site.home + path)
        check(page, showing)
    page.goto(site.web.address)
    check(page, "New project")
    page.context.clear_cookies()
    page.reload()
    check(page, "Password")


def test_a_chosen_theme_outlasts_a_reload(page, site):
    page.goto(site.web.address)
    ground = "getComputedStyle(document.documentElement).backgroundColor"
    light = page.evaluate(ground)
    press(page, "Dark colours")
    page.reload()
    expect(page.get_by_role("button", name="Light colours")).to_be_visible()
    assert page.evaluate(ground) != light
