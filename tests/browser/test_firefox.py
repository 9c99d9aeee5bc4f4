"""The editor's main gestures in Firefox."""

import pytest
from marionette_driver.keys import Keys

from tests.browser.firefox import firefox
from tests.browser.site import Site
from tests.support.waiting import eventually

TEXT = "😀 Lipitor gave me bad hip and knee ache, CK 1,250.\nSore feet or hands.\nכאב ראש חזק"
CONF = "[entities]\nADR\nDrug\nLab_value\n[relations]\nCause\tArg1:ADR, Arg2:Drug\n"


@pytest.fixture
def browser(tmp_path):
    with firefox(tmp_path) as started:
        yield started


def test_a_document_is_annotated_and_accepted(browser, running):
    site, words = Site(*running), browser.box_of
    site.project({"a.txt": TEXT, "b.txt": "an itch", "annotation.conf": CONF}, ["ADR", "Drug"])
    site.suggest("a", {"label": "Drug", "fragments": [[2, 9]]})
    browser.open(site.address_of("a"), site.web)
    browser.shows(".tag", "Drug?")

    browser.keys(" ")
    browser.drag(words("bad"), words("ach"))
    browser.keys("/")
    browser.drag(words("Sore"), words("Sore"))
    edge = browser.box('.handle[data-edge="end"]')
    browser.drag(edge | {"x": edge["x"] + 2}, words("feet"))
    browser.click(words("hands"), holding=Keys.CONTROL)
    browser.keys(f"{Keys.ESCAPE};{Keys.END}'lv{Keys.RETURN}{Keys.ESCAPE}1")

    browser.click(browser.box(".labels > button"))
    browser.box(".paper.compact")
    browser.drag(words("אש"), words("אב"))
    browser.keys(Keys.DELETE)
    browser.keys("z", holding=Keys.CONTROL)
    bar, hebrew = browser.box('[data-key="T7"] .bar'), words("כאב ראש")
    assert (bar["x"], bar["width"]) == pytest.approx((hebrew["x"], hebrew["width"]), abs=1)

    browser.box('main[data-details="shown"]')
    browser.drag(browser.box('[data-key="T4"] .tag'), browser.box('[data-key="T1"] .tag'))
    browser.shows(".arc-label", "Cause")
    browser.keys(Keys.RETURN, holding=Keys.CONTROL)  # without the other reactions' links
    browser.shows(".words", "an itch")
    eventually(lambda: site.status("a") == "accepted")
    assert site.ann("a").splitlines() == [
        "T1\tDrug 2 9\tLipitor",
        "T2\tADR 18 25;35 39\tbad hip ache",
        "T3\tADR 18 21;30 39\tbad knee ache",
        "T4\tADR 51 60\tSore feet",
        "T5\tADR 51 55;64 69\tSore hands",
        "T6\tLab_value 44 49\t1,250",
        "T7\tADR 71 78\tכאב ראש",
        "R1\tCause Arg1:T4 Arg2:T1",
    ]
