"""A small, real disk for an installation, which can be filled or made read-only."""

import shlex
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from benchmarks.servers import find_program

_MOUNT = 'mount -t tmpfs -o size="$1" none "$0" && echo mounted && read line'


class Disk:
    def __init__(self, pid, folder):
        self.enter = ["nsenter", f"--target={pid}", "--user", "--mount", "--preserve-credentials"]
        self._folder = folder
        self.outside = Path(f"/proc/{pid}/root{folder}")  # as this process reaches it

    def fill(self):
        with suppress(OSError), (self.outside / "filler").open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    def free(self):
        (self.outside / "filler").unlink()

    def make_read_only(self):
        subprocess.run([*self.enter, "mount", "-o", "remount,bind,ro", self._folder], check=True)


@contextmanager
def small_disk(suture, size="8m"):
    """Put the installation's data folder, and its temporary files, on a disk that only it sees."""
    if not find_program("unshare"):
        pytest.skip("A disk of its own takes Linux's unshare.")
    (folder := suture.folder / "disk").mkdir()
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", _MOUNT, folder, size]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("This system allows no user namespace, in which to mount a small disk.")
        disk = Disk(holder.pid, folder)
        subprocess.run(["cp", "-a", suture.home, disk.outside / "home"], check=True)
        words = shlex.join([*disk.enter, f"--wd={suture.folder}", str(suture.command)])
        suture.command = suture.folder / "suture-on-the-disk"
        suture.command.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
        suture.command.chmod(0o700)
        suture.environment |= {"SUTURE_HOME": folder / "home", "TMPDIR": folder}
        yield disk
