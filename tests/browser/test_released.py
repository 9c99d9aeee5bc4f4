"""Edits that a release's page left waiting in a browser reach the upgraded server."""

import pytest

from tests.browser.gestures import saved
from tests.released.observing import Person
from tests.released.stored import RELEASES, frozen, opened


@pytest.mark.parametrize("release", RELEASES, ids=lambda x: x.name)
def test_waiting_edits_have_the_result_that_they_had(release, page, tmp_path):
    left = frozen(release, "browser")
    with opened(release, "home", tmp_path) as suture:
        person = Person(address := suture.serve("--no-workers").address, "second")
        cookies = person.session.cookies.items()
        page.context.add_cookies([{"name": k, "value": v, "url": address} for k, v in cookies])
        page.goto(f"{address}/health")
        page.evaluate("kept => Object.assign(localStorage, kept)", left["storage"])
        page.goto(f"{address}/projects/1/documents/{person.document_ids(1)['waiting']}")
        saved(page)
        exported = person.exports(1, annotator=person.get("me/")["id"])["brat accepted"]
    assert exported["waiting.ann"] == left["ann"]
