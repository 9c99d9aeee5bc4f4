"""A running server in a data folder of its own, and a Chromium page that is logged in to it."""

import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import COMMAND, environment_for


@contextmanager
def logged_in(home: Path, *, with_workers: bool = False) -> Iterator[Page]:
    chromium = shutil.which("chromium") or sys.exit("This benchmark needs chromium on the PATH.")
    serve = [COMMAND, "serve", "--port=0", *([] if with_workers else ["--no-workers"])]
    with (
        subprocess.Popen(
            serve, env=environment_for(home), stdout=subprocess.PIPE, text=True
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            links = (re.search(r"http://127\S+", line) for line in server.stdout)
            link = next(filter(None, links))[0]
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(link)
            password = secrets.token_hex()
            page.get_by_label("Username").fill("benchmark")
            page.get_by_label("Password", exact=True).fill(password)
            page.get_by_label("Password again").fill(password)
            page.get_by_role("button", name="Create account").click()
            page.locator("a.card").first.click()
            page.get_by_role("button", name="Annotate").wait_for()
            yield page
        finally:
            server.terminate()
