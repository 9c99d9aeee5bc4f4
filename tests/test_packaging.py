"""The loop from an installation outside the checkout. Only the dependencies are borrowed."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.support.installation import Installation
from tests.support.programs import require
from tests.support.web import Web, run_the_loop

CHECKOUT = Path(__file__).parents[1]
OFFLINE = ["--quiet", "--no-deps", "--no-build-isolation"]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed: it has no built frontend."""
    git, folder = require("git"), tmp_path_factory.mktemp("repository")
    require("npm")
    listed = run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    settings = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=no",
    ]
    for arguments in (["init", "--quiet"], ["add", "."], [*settings, "commit", "-m", "Copy"]):
        run(git, *arguments, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_installed_copy_works(source, repository, tmp_path, tiny_encoder):
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "venv/bin/python"
    target = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(python, "-m", "pip", "wheel", *OFFLINE, repository, cwd=tmp_path)
        [target] = tmp_path.glob("suture-*.whl")
        assert "webapp/static/suture/app.js" in zipfile.ZipFile(target).namelist()
    run(python, "-m", "pip", "install", "--ignore-installed", *OFFLINE, target, cwd=tmp_path)
    where = run(python, "-c", "import webapp; print(webapp.__file__)", cwd=tmp_path)
    assert where.startswith(str(packages))

    with Installation(tmp_path, python.with_name("suture"), SUTURE_ENCODER=tiny_encoder) as suture:
        web = Web(suture.serve("--demo" if source == "wheel" else "--no-workers"))
        assert web.session.get(f"{web.address}/static/suture/app.js").ok
        if source == "wheel":  # pip builds the same wheel of a git URL
            demo = web.get("")[0]["id"]
            assert web.get(f"{demo}/documents/")["count"] == 150
            web.post(f"{demo}/jobs/{web.get(f'{demo}/learning/')['training']['id']}/cancel/")
            run_the_loop(web)
