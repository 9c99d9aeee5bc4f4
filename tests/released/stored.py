"""The frozen releases, each a folder that `freezing.py` wrote."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

from annotator.formats.json_lines import dump
from tests.support.installation import Installation

RELEASES = sorted(x.parent for x in Path(__file__).parent.glob("*/seen.json"))


def frozen(release, name):
    return json.loads((release / f"{name}.json").read_text())


def without_new_keys(json_lines):
    """JSON Lines as the first release wrote them."""
    records = map(json.loads, json_lines.split("\n")[:-1])
    new = ("scheme", "details", "checksum")
    old = ({key: x for key, x in y.items() if key not in new} for y in records)
    return b"".join(map(dump, old)).decode()


@contextmanager
def opened(release, kept_as, folder):
    """An installation with the release's data, from its data folder or from its backup."""
    with Installation(folder) as suture:
        if kept_as == "home":
            suture.environment.pop("DATABASE_URL", None)
            shutil.unpack_archive(release / "home.zip", suture.home)
        else:
            suture.run("restore", release / "backup.zip")
        yield suture
