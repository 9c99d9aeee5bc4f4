import pytest
from playwright.sync_api import expect

from tests.browser.gestures import drag, glance, keys, listed, press
from tests.browser.test_accessibility import check

TERMS = "code,term\nA1,Abnormality of the hand\nA2,Abnormality of the foot\nA3,Rash\nA4,Hip pain\n"
ANN = "T1\tSign 0 6\trashes\nT2\tSign 8 23\tpain in the hip\nT3\tSign 25 37\tfoot anomaly\n"


@pytest.fixture
def signs(running, tmp_path):
    (table := tmp_path / "terms.csv").write_text(TERMS)
    running[0].run("terminology", "load", "Signs", table)
    yield
    running[0].run("terminology", "remove", "Signs", "--force")


def test_a_new_project_has_suggestions_and_proposed_codes_from_its_terminology(page, site, signs):
    page.goto(site.web.address)
    page.get_by_label("Name").fill("From a terminology")
    page.get_by_label("Labels").fill("Sign")
    page.get_by_label("Terminology of Sign").select_option("Signs")
    check(page, "All concepts")
    press(page, "Create project")
    check(page, "Terms of Signs are suggested meanwhile")
    site.home = page.url
    site.id = int(site.home.rpartition("/")[2])
    texts = {
        "a.txt": "Hand and foot anomalies; hip, pain",
        "b.txt": "rashes, pain in the hip, foot anomaly",
    }
    site.web.load(site.id, texts | {"b.ann": ANN})

    site.open("a")
    expect(listed(page, "suggestion")).to_have_text(["Hand … anomalies", "foot anomalies"])
    drag(page, "hip, pain")
    check(page, "Hip pain")

    page.goto(f"{site.home}/coding")
    rows = page.locator(".places li")
    expect(page.locator(".proposed")).to_have_count(4)
    check(page, "A3, 95% likely")
    keys(page, "ArrowDown", "ArrowDown", "Enter")
    expect(rows).to_have_count(3)
    expect(page.locator(".row-actions :focus")).to_have_text("Take")
    assert "T1 Signs:A3\tRash" in site.ann("b")
    page.get_by_label("Least confidence").select_option("50")
    glance(page)
    press(page, "Take 3 proposals, for 3 mentions")
    check(page, "No mention of this label is waiting")
    assert site.ann("b").count("Reference") == 3
    keys(page, "Control+z")
    expect(rows).to_have_count(3)
