import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.site import Site
from tests.support.installation import Installation
from tests.support.programs import require
from tests.support.web import Web

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


# No wider than a module: while Playwright runs, Django refuses database access from this thread.
@pytest.fixture(scope="module")
def browser():
    executable = require("chromium")
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=executable, args=_QUIET)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A page that may neither throw, nor break its content policy, nor ask another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(120_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
    local = ("http://127.0.0.1:", "data:", "blob:")
    context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
    yield context.new_page()
    for each in browser.contexts:  # colleagues' too
        each.close()
    assert faults == []


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("site")) as installation:
        yield installation, Web(installation.serve())


@pytest.fixture
def site(running, page):
    return Site(*running, page)
