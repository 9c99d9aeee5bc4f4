"""A time of day that can be set for some processes, by libfaketime. Tests use it too."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.servers import find_program

# libfaketime 0.9.10 shifts the monotonic deadline that Python sleeps until, and the call fails.
_SLEEP = "import select, time\ntime.sleep = lambda seconds: select.select([], [], [], seconds)\n"


class Clock:
    def __init__(self, folder: Path, library: str) -> None:
        self._folder, self._library, self.offset = folder, library, 0
        (folder / "sitecustomize.py").write_text(_SLEEP)
        self.jump(0)

    def added_to(self, environment: Mapping[str, Any]) -> dict[str, Any]:
        """A process with this environment sees the clock. Its monotonic clock stays real."""
        paths = filter(None, (str(self._folder), environment.get("PYTHONPATH")))
        return dict(environment) | {
            "PYTHONPATH": os.pathsep.join(paths),
            "LD_PRELOAD": self._library,
            "FAKETIME_TIMESTAMP_FILE": str(self._folder / "offset"),
            "FAKETIME_CACHE_DURATION": "1",  # seconds, within which a process sees a jump
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "NO_FAKE_STAT": "1",
        }

    def jump(self, seconds: int) -> None:
        self.offset += seconds
        (new := self._folder / "new-offset").write_text(f"{self.offset:+}\n")
        new.chmod(0o644)
        new.replace(self._folder / "offset")


@contextmanager
def settable_clock() -> Iterator[Clock]:
    if not (program := find_program("faketime")):
        raise SystemExit("A clock that jumps needs libfaketime: apt-get install faketime")
    asking = [program, "-m", "-f", "+0", "printenv", "LD_PRELOAD"]
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # PostgreSQL may run as another user
        yield Clock(Path(folder), subprocess.check_output(asking, text=True).strip())
