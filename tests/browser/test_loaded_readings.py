"""Readings that were loaded under people's names."""

import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.gestures import glance, keys

LOAD = """
import django
django.setup()
from annotator.corpus.models import Project
from tests.support.readings import load, reading
load(Project.objects.get(pk={}), reading("ann", "rash", "itch"), reading("ben", "fatigue", "rash"))
"""


def test_two_loaded_readings_are_adjudicated(page, site, running):
    site.project({"other.txt": "No rash."})
    environment = running[0].environment | {"DJANGO_SETTINGS_MODULE": "webapp.settings"}
    command = [sys.executable, "-c", LOAD.format(site.id)]
    subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], check=True)
    page.goto(f"{site.home}/review")
    expect(page.get_by_role("heading", name="ann and ben")).to_be_visible()
    page.get_by_role("region", name="To adjudicate").get_by_role("link").click()
    expect(page.get_by_text("ann · ben: 1 mention in common")).to_be_visible()
    keys(page, "2", "2")
    glance(page)
    keys(page, "Enter")
    expect(page.get_by_text("Nothing to adjudicate")).to_be_visible()
    assert sorted(x.split("\t")[2] for x in site.ann("a").splitlines()) == ["fatigue", "rash"]
    page.goto(site.home)
    page.get_by_label("Annotated by").select_option(label="By ben")
    expect(page.get_by_role("heading", name="1 document")).to_be_visible()
    page.goto(f"{site.home}/export")
    page.get_by_label("Whose work").select_option(label="Own work of ann")
    link = page.get_by_role("region", name="Export", exact=True).get_by_role(
        "link", name="Download"
    )
    expect(link).to_have_attribute("href", re.compile("reader=ann"))
