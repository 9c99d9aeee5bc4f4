"""A small, real disk that can be filled: a tmpfs that only this process and its children see."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_INSIDE = "SUTURE_BENCHMARK_NAMESPACE"
_CANNOT = "A full disk can't be made here, so this benchmark can't run"


def enter_mount_namespace() -> None:
    """Start this program again in a mount namespace of its own, unless it is in that already."""
    if os.environ.get(_INSIDE):
        return
    if not shutil.which("unshare"):
        sys.exit(f"{_CANNOT}: it needs Linux and its unshare.")
    as_a_user = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    unshare = ["unshare", *as_a_user, "--mount"]
    _run([*unshare, "true"])
    os.execvpe(
        "unshare", [*unshare, sys.executable, *sys.orig_argv[1:]], os.environ | {_INSIDE: "1"}
    )


@contextmanager
def small_disk() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        _run(["mount", "-t", "tmpfs", "-o", "size=1g", "none", folder])
        try:
            yield Path(folder)
        finally:
            _run(["umount", "--lazy", folder])


def fill(disk: Path) -> None:
    """Take whatever room there is now."""
    with (disk / "filler").open("ab") as filler:
        while free := shutil.disk_usage(disk).free:
            with suppress(OSError):  # another process took some meanwhile
                os.posix_fallocate(filler.fileno(), os.fstat(filler.fileno()).st_size, free)


def make_room(disk: Path) -> None:
    (disk / "filler").unlink()


def _run(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{_CANNOT}. {done.stderr.strip()}")
