"""Programs that some suites need."""

import os

import pytest

from benchmarks.servers import find_program

_ADVICE = {
    "chromium": "apt-get install chromium, or brew install chromium",
    "initdb": "apt-get install postgresql, or brew install postgresql",
    "redis-server": "apt-get install redis-server, or brew install redis",
    "docker-compose": "install Docker, or micromamba install docker-compose",
    "faketime": "apt-get install faketime",
    "firefox": "apt-get install firefox-esr, or brew install firefox",
    "git": "apt-get install git",
    "npm": "install Node.js from nodejs.org",
}
_OTHER_NAMES = {"chromium": ("chromium-browser", "google-chrome"), "firefox": ("firefox-esr",)}


def require(name):
    """The program's path. Without it the test is skipped, or under CI=true it fails."""
    for candidate in (name, *_OTHER_NAMES.get(name, ())):
        if found := find_program(candidate):
            return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{name} is not on PATH. To get it: {_ADVICE[name]}.")
