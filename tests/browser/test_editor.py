import pytest
from playwright.sync_api import expect

from tests.browser.gestures import (
    box_of,
    click,
    create_account,
    download,
    drag,
    keys,
    listed,
    press,
    saved,
    shown,
)
from tests.support.files import write
from tests.support.installation import Installation
from tests.support.project import detail

TEXT = (
    "\ufeff😀😀 nai\u0308ve legs, then chest\r\npain.\t<b>rash</b><script>alert(1)</script>\r\n"
    + "cramps "
    + "and so on " * 30
    + "calves"
)


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    """Here it has a project too."""
    with Installation(folder := tmp_path_factory.mktemp("loaded")) as suture:
        suture.run("load", "<i>P</i>", write(folder / "in", {"<a>.txt": TEXT}), "--labels", "<ADR>")
        yield suture


@pytest.fixture
def editor(page, suture):
    server = suture.serve("--no-workers")
    create_account(page, server)
    page.get_by_role("link", name="<i>P</i>").click()
    press(page, "Annotate")
    return server


def test_offsets_are_right_whatever_the_text_holds(page, editor):
    drag(page, "egs, ")
    drag(page, "chest", "pain")
    drag(page, "<b>rash</b>")
    drag(page, "nai\u0308", holding="Alt")
    expect(listed(page, "annotation")).to_have_text(
        ["nai\u0308", "legs", "chest pain", "<b>rash</b>"]
    )
    bar, words = page.locator(".bar").nth(1).bounding_box(), box_of(page, "legs")
    assert (bar["x"], bar["width"]) == pytest.approx((words["left"], words["width"]), abs=1)
    saved(page)
    page.get_by_role("link", name="<i>P</i>").click()
    exported = download(page, "all")
    assert exported["<a>.txt"] == TEXT
    assert exported["<a>.ann"] == (
        "T1\tADR 11 15\tlegs\nT2\tADR 22 27;29 33\tchest pain\n"
        "T3\tADR 35 46\t<b>rash</b>\nT4\tADR 4 8\tnai\u0308\n"
    )


def test_a_thread_joins_fragments_across_wrapped_rows_and_undo_is_saved(page, editor):
    drag(page, "cramps")
    press(page, "Add fragment")
    drag(page, "calves")
    expect(listed(page, "annotation")).to_have_text(["cramps … calves"])
    assert page.locator(".thread").count() == page.locator(".row").count() - 2 > 2
    assert page.evaluate(
        "[...document.querySelectorAll('.words')].every(r => r.scrollWidth <= r.clientWidth + 9)"
    )
    page.keyboard.press("Control+z")
    saved(page)
    page.reload()
    expect(listed(page, "annotation")).to_have_text(["cramps"])


def test_edits_wait_while_the_server_is_down_and_outlive_their_tab(page, editor, suture):
    drag(page, "legs")
    saved(page)
    editor.stop()
    drag(page, "chest")
    drag(page, "cramps")
    expect(page.locator(".saving")).to_contain_text("2 edits not saved yet")
    tabs, address = [page.context.new_page() for _ in range(2)], page.url
    page.close()
    suture.serve("--no-workers", port=editor.address.rpartition(":")[2])
    for tab in tabs:  # both may send them
        tab.goto(address, wait_until="commit")
    for tab in tabs:
        shown(tab, "annotation", "legs", "chest", "cramps")
    assert tabs[0].evaluate("localStorage.length") == 0


def test_an_edit_whose_answer_is_lost_applies_once(page, editor):
    page.route("**/edits/", lambda route: (route.fetch(), route.abort()), times=1)
    drag(page, "legs")
    expect(page.locator(".saving")).to_contain_text("1 edit not saved yet")
    saved(page)
    page.reload()
    shown(page, "annotation", "legs")


def test_two_tabs_merge_and_flag_what_they_disagree_on(page, editor):
    drag(page, "legs")
    saved(page)
    other = page.context.new_page()
    other.goto(page.url.partition("#")[0])
    click(other, "legs")
    page.route("**/api/**", lambda route: route.abort())
    keys(other, "Shift+ArrowRight")
    drag(other, "cramps")
    saved(other)
    keys(page, "Shift+ArrowUp")
    drag(page, "chest")
    page.unroute("**/api/**")
    shown(page, "annotation", "nai\u0308ve legs", "legs, then", "chest", "cramps")
    expect(page.get_by_text("the two are merged")).to_be_visible()
    expect(page.get_by_label("Flagged annotation")).to_have_count(1)


def test_a_refused_edit_is_shown_and_takes_no_later_one_with_it(page, editor):
    refusal = {"status": 400, "json": {"detail": "It is too long."}}
    page.route("**/edits/", lambda route: route.fulfill(**refusal), times=1)
    drag(page, "legs")
    drag(page, "chest")
    expect(page.locator(".saving")).to_contain_text("not saved as made. It is too long.")
    shown(page, "annotation", "chest")


def test_an_attribute_that_the_project_has_lost_takes_no_mention_with_it(page, editor, suture):
    page.route("**/edits/", lambda route: route.abort())
    drag(page, "chest", "pain")
    expect(page.locator(".saving")).to_contain_text("1 edit not saved yet")
    page.evaluate(
        """negated => {
          const [[key, json]] = Object.entries({ ...localStorage }), edit = JSON.parse(json);
          edit.operations.push(negated, { kind: "set_status", status: "accepted" });
          localStorage.setItem(key, JSON.stringify(edit));
        }""",
        detail("attribute", "T1", "Negated", ""),
    )
    conf = {"annotation.conf": "[entities]\n[attributes]\nPast\tArg:<ENTITY>\n"}
    suture.run("load", "<i>P</i>", write(suture.folder / "conf", conf))
    page.reload()
    page.unroute("**/edits/")
    expect(page.locator(".saving")).to_contain_text("no attribute “Negated”")
    shown(page, "annotation", "chest pain")
    assert "0 documents" in suture.run("export", "<i>P</i>", "out").stdout


def test_the_apis_page_works_offline(page, editor):
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("Suture API")).to_be_visible()
    expect(page.locator(".opblock").first).to_be_visible()


def test_keys_change_nothing_that_is_off_the_screen(page, suture, tmp_path):
    files = {"a.txt": "rash\n" + "and so on\n" * 80 + "itch", "a.ann": "T1\tA 0 4\trash\n"}
    suture.run("load", "P", write(tmp_path / "in", files), "--labels", "A", "B")
    create_account(page, suture.serve("--no-workers"))
    page.get_by_role("heading", name="P", exact=True).click()
    press(page, "Annotate")
    page.locator(".piece").click()
    box_of(page, "itch")
    page.keyboard.press("2")
    expect(page.get_by_role("button", name="B 2", pressed=True)).to_be_in_viewport()
    page.keyboard.press("Delete")
    expect(page.locator(".piece")).to_be_in_viewport()
    expect(page.locator(".tag")).to_have_text(["A"])


def test_a_coordination_is_split_read_otherwise_and_merged_by_keys(page, suture, tmp_path):
    files = {"a.txt": "😀 Pain in my hip, knees & elbow."}
    suture.run("load", "P", write(tmp_path / "in", files), "--labels", "A")
    create_account(page, suture.serve("--no-workers"))
    page.get_by_role("heading", name="P", exact=True).click()
    press(page, "Annotate")
    drag(page, "in my", "knees")
    page.keyboard.press("Shift+ArrowUp")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("/")
    expect(listed(page, "annotation")).to_contain_text(["Pain in my hip", "Pain in my … knees"])
    page.keyboard.press(",")
    expect(listed(page, "annotation")).to_have_text(["Pain in my hip, knees & elbow"])
    page.keyboard.press("/")
    page.keyboard.press("/")
    expect(page.get_by_text("Reading 2 of")).to_be_visible()
    saved(page)
    page.reload()
    expect(listed(page, "annotation")).to_have_text(
        ["Pain in my hip", "Pain in … knees", "Pain in … elbow"]
    )
