"""Two annotators and a manager, each in a browser of their own."""

import uuid

from playwright.sync_api import expect

from tests.browser.gestures import drag, keys, press, saved
from tests.browser.test_accessibility import check
from tests.support.web import USERNAME

TEXT = "😀 muscle pain and fatigue, rash"


def newcomer(page, site):
    name = f"a{uuid.uuid4().hex[:6]}"
    page.goto(f"{site.home}/team")
    press(page, "Make a link")
    own = page.context.browser.new_page()
    own.set_default_timeout(120_000)
    own.goto(page.get_by_label("Pass this link on").input_value())
    own.get_by_label("Username").fill(name)
    for field in own.get_by_label("Password").all():
        field.fill("a-long-test-password")
    press(own, "Create account")
    own.locator("a.card").click()
    expect(own.get_by_role("navigation", name="Project")).to_have_text(
        "Documents Check Results Learning"
    )
    return own


def test_two_annotate_blind_and_a_third_adjudicates_by_key(page, site):
    ann = "T1\tADR 2 13\tmuscle pain\nT2\tADR 2 8;18 25\tmuscle fatigue\nT3\tADR 27 31\trash\n"
    site.project({"a.txt": TEXT, "a.ann": ann})
    people = [newcomer(page, site) for _ in range(2)]
    page.get_by_label("% of documents").fill("100")
    press(page, "Save")
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    check(page, "0 documents accepted")
    for own, removed in zip(people, ("T2", "T3"), strict=True):
        own.goto(f"{site.address_of('a')}#{removed}")
        expect(own.get_by_text("annotated twice")).to_be_visible()
        expect(own.locator(".hints")).to_contain_text("remove")
        keys(own, "Delete", "Enter")
        press(own, "Annotate")
        expect(own.get_by_text("Nothing is left for you")).to_be_visible()

    page.goto(f"{site.home}/review")
    check(page, "50.0")
    page.get_by_role("table").get_by_role("link", name="Disagreements").first.click()
    check(page, "2 disagreements")
    expect(page.get_by_role("region", name="To adjudicate").get_by_role("link")).to_be_visible()
    page.goto(site.home)
    page.get_by_role("cell", name="disputed").click()
    check(page, "2 to decide")
    keys(page, "Enter", "2", "0", "Enter")
    expect(page.get_by_text("Nothing to adjudicate")).to_be_visible()
    assert site.ann("a") == "".join(ann.splitlines(keepends=True)[:2])
    page.goto(f"{site.home}/audit?action=adjudicated")
    check(page, "1 entry")


def test_work_is_assigned_with_a_forecast_and_handed_on_when_someone_leaves(page, site):
    site.project({"a.txt": TEXT, "b.txt": "itch"})
    leaver = newcomer(page, site)
    name = leaver.get_by_title("Your account").inner_text()
    site.open("b")  # which only looks, and so takes it from nobody
    leaver.goto(site.address_of("a"))
    drag(leaver, "rash")
    saved(leaver)
    site.open("a")
    keys(page, "Enter")
    check(page, f"{name} has begun this document")
    page.goto(site.home)
    press(page, "Assign…")
    page.get_by_role("dialog").get_by_label(USERNAME).check()
    check(page, "1 document will stay with a colleague")
    press(page, "Assign 1 document")
    expect(page.get_by_role("cell", name=f"for {USERNAME}")).to_have_count(1)

    page.goto(f"{site.web.address}/people")
    page.get_by_role("listitem", name=name).get_by_role("button", name="Deactivate…").click()
    page.get_by_role("dialog").get_by_role("button", name="Deactivate").click()
    expect(page.get_by_role("listitem", name=name)).to_contain_text("deactivated")
    drag(leaver, "pain")
    expect(leaver.locator(".saving")).to_contain_text("has been deactivated")
    page.goto(site.home)
    page.get_by_role("cell", name=f"left unfinished by {name}").click()
    press(page, "See their work, and hand it on…")
    page.get_by_label("To whom").select_option(label=USERNAME)
    check(page, "They get a copy")
    press(page, "Hand it on")
    expect(page.get_by_role("cell", name=f"with {USERNAME}")).to_be_visible()
    assert site.ann("a") == "T1\tADR 27 31\trash\n"


def test_looking_leases_nothing_and_each_event_has_its_own_attributes(page, site):
    ann = "T1\tStop 0 4\tstop\nE1\tStop:T1\nE2\tStop:T1\nA1\tSure E1 High\nA2\tSure E2 Low\n"
    site.project({"a.txt": "stop", "a.ann": ann, "b.txt": "itch"})
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    site.open("a")
    keys(page, "ArrowRight")
    check(page, "Event 2")
    assert not [url for url in asked if "/next/" in url]
    first, second = (page.get_by_role("group", name=f"Event {x}") for x in (1, 2))
    first.get_by_role("button", name="High").click()
    expect(second.get_by_role("button", pressed=True)).to_contain_text("Low")
    saved(page)
    assert site.ann("a") == ann.replace("A1\tSure E1 High\n", "")


def test_a_step_is_restored_and_a_deletion_asks_first(page, site):
    ann = "T1\tADR 27 31\trash\n"
    site.project({"a.txt": TEXT, "a.ann": ann, "b.txt": "itch"})
    site.open("a")
    keys(page, "ArrowRight", "Delete", "@")
    check(page, "Removed “rash”")
    press(page, "Restore")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert site.ann("a") == ann
    press(page, "Delete document…")
    check(page, "go for good")
    press(page, "Delete the document")
    expect(page.get_by_role("heading", name="1 document")).to_be_visible()
    page.goto(f"{site.home}/settings")
    press(page, "Delete…")
    expect(page.get_by_role("button", name="Delete the project")).to_be_disabled()
    page.keyboard.type(site.web.get(f"{site.id}/")["name"])
    press(page, "Delete the project")
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()
    assert site.id not in [project["id"] for project in site.web.get("")]


def test_a_token_is_shown_once_and_revoked(page, site):
    page.goto(f"{site.web.address}/people")
    check(page, "Reset password")
    page.get_by_title("Your account").click()
    page.get_by_label("What it is for").fill("Nightly export")
    press(page, "Make a token")
    check(page, "Copy it now")
    press(page, "Revoke")
    expect(page.get_by_text("Nightly export")).to_be_hidden()
