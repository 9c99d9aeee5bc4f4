import pytest
from playwright.sync_api import expect

from tests.browser.gestures import drag, keys, press
from tests.browser.test_accessibility import check
from tests.support import fhir_server
from tests.support import snomed as s
from tests.support.files import write
from tests.support.waiting import eventually

TEXT = "pain in the left hip, and a rash"


@pytest.fixture
def installation(running):
    yield running[0]
    running[0].run("terminology", "remove", "Picked", "--force")


def options(page):
    return page.get_by_role("listbox", name="Concepts").get_by_role("option")


def choose(page, typed, first, key="Enter"):
    page.keyboard.type(typed)
    expect(page.locator("[aria-busy=false] [role=option]").first).to_contain_text(first)
    page.wait_for_timeout(260)  # two quicker Enters count as one
    keys(page, key)


def test_a_branch_is_chosen_and_an_expression_built_by_keyboard(page, site, installation, tmp_path):
    def load(release, replaced=None):
        folder = write(tmp_path / release, s.snomed(replaced))
        installation.run("terminology", "load", "Picked", folder, "--release", release)

    load("one")
    site.project({"a.txt": TEXT}, ["ADR", "Drug"])
    page.goto(f"{site.home}/settings")
    for label, branch in (("ADR", "Clinical finding"), ("Drug", "Substance")):
        own = page.get_by_role("listitem", name=f"{label} is coded to")
        own.get_by_role("checkbox", name="Picked").click()
        expect(own.get_by_label("Suggest its terms")).to_be_checked()
        own.get_by_label("Suggest its terms").click()
        own.get_by_role("button", name="Choose a branch…").click()
        choose(page, branch, branch)
        expect(own).to_contain_text(f"Within {branch}")

    # The list has further pages, and a link leads out of the branch only to look.
    site.open("a")
    drag(page, "pain in the left hip")
    load("two")
    keys(page, "#")
    page.keyboard.type("rash")
    expect(options(page)).to_have_count(20)
    keys(page, *["ArrowDown"] * 19)
    expect(options(page)).to_have_count(25)
    press(page, "Anything")
    check(page, "outside the label’s branch")
    keys(page, "Enter")

    page.get_by_role("combobox", name="Words or a code").fill("")
    choose(page, "pain", "Pain", "Alt+Enter")
    choose(page, "", "Finding site")
    choose(page, "hip", "Hip")
    choose(page, "later", "Laterality")
    choose(page, "", "Left")
    check(page, "Pain (Finding site: Hip (Laterality: Left))")
    choose(page, "", s.LEFT_HIP_PAIN)
    keys(page, "#")
    expect(page.get_by_role("list", name="Its codes").get_by_role("listitem")).to_contain_text(
        [f"{s.LEFT_HIP_PAIN}, release two"]
    )
    page.get_by_role("combobox", name="Words or a code").fill(
        f"{s.PAIN} |Pain|: {s.SITE} = {s.LEFT}"
    )
    expect(page.get_by_role("alert")).to_contain_text("takes a body structure")
    keys(page, "Escape", "2")
    expect(page.get_by_text("the code “Pain (Finding site")).to_be_visible()
    keys(page, "Control+z")
    eventually(lambda: f"Picked:{s.LEFT_HIP_PAIN}" in site.ann("a"))


def test_nothing_is_taken_while_a_server_is_awaited(page, site, installation):
    with fhir_server.FakeServer() as server:
        server.start()
        installation.run("terminology", "load", "Picked", f"{server.url}/fhir")
        site.project({"a.txt": TEXT}, ["ADR"])
        installation.run(
            "terminology", "bind", site.web.get(f"{site.id}/")["name"], "ADR", "Picked"
        )
        site.open("a")
        drag(page, "pain")
        keys(page, "#")
        expect(options(page).first).to_contain_text("Pain")
        held = []
        page.route("**/search/**", lambda route: held.append(route))
        page.keyboard.type("edema")
        expect(page.get_by_text("Waiting for 127.0.0.1")).to_be_visible()
        keys(page, "ArrowDown", "Enter")
        eventually(lambda: page.wait_for_timeout(50) or held)
        held[-1].continue_()
        expect(page.locator("[aria-busy=false] [role=option]")).to_contain_text(["Edema"])
        expect(page.locator(".mentions .code")).to_have_count(0)
        choose(page, "", "Edema")
        expect(page.locator(".mentions .code")).to_have_text(["# Edema"])
        server.shutdown()


def test_a_word_that_was_split_off_is_offered_the_whole_words_code(
    page, site, installation, tmp_path
):
    terms = {"t.csv": "code,term\n1,Hypokalemia\n2,Hyperkalemia\n3,Hypo\n"}
    installation.run("terminology", "load", "Picked", write(tmp_path, terms), "--release", "one")
    site.project({"a.txt": "hypo- and hyperkalemia"}, ["ADR"], blind=True)
    page.goto(f"{site.home}/settings")
    page.get_by_role("checkbox", name="Picked").click()
    expect(page.get_by_label("Suggest its terms")).to_be_checked()
    site.open("a")
    drag(page, "hypo", "hyperkalemia")
    keys(page, "/", "#")
    expect(options(page).first).to_contain_text("Hypokalemia")
