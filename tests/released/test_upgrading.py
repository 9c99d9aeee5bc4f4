"""What an upgrade mends in the data of the first release."""

import pytest

from tests.released.stored import RELEASES, opened
from tests.support.servers import once

pytestmark = once
DELETED_NAME = b"7700103"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with opened(RELEASES[0], "home", tmp_path_factory.mktemp("upgraded")) as suture:
        (suture.home / "mine.txt").touch()
        for path in (suture.home, *suture.home.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        assert DELETED_NAME in (suture.home / "suture.sqlite3").read_bytes()
        suture.run("doctor", "--only", "database")
        yield suture.home


def test_all_that_suture_wrote_becomes_private_and_nothing_else(home):
    assert [x.name for x in home.rglob("*") if x.stat().st_mode & 0o077] == ["mine.txt"]


def test_a_deleted_documents_name_leaves_the_database(home):
    assert not any(DELETED_NAME in x.read_bytes() for x in home.glob("suture.sqlite3*"))
