"""The `suture` command as a user runs it, in processes of its own."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil

from tests.support.servers import ON_SERVERS, postgresql, redis_server
from tests.support.waiting import eventually


class Server:
    def __init__(self, process, log):
        self.process, self._log = process, log
        found = eventually(lambda: self._link() or process.poll() is not None)
        assert found is not True, self.log
        self.link, self.address = found[0], found[1]

    def _link(self):
        return re.search(r"(https?://[\w.:]+)\S*(?=\s+Ctrl-C)", self.log)

    @property
    def log(self):
        return self._log.read_text()

    def descendants(self, naming=""):
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            try:
                if naming in " ".join(child.cmdline()):
                    found.append(child)
            except psutil.NoSuchProcess:
                continue
        return found

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.process.wait(60)


class Installation:
    def __init__(self, folder, command=None, like=None, **environment):
        """It begins with the database of the installation that it is `like`."""
        self._like = like
        self.folder = folder
        self.home = folder / "data folder"
        self.command = command or Path(sys.executable).with_name("suture")
        inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
        # One thread, since several processes share the cores.
        self.environment = inherited | {"SUTURE_HOME": self.home, "OMP_NUM_THREADS": "1"}
        self.environment["SUTURE_DEVICE"] = "cpu"  # or each server imports torch to look for a GPU
        if "SUTURE_ENCODER" not in environment:  # or binding a label would start a download
            self.environment["SUTURE_EMBEDDER"] = "none"
        self.environment |= environment
        self._servers, self._own = [], ExitStack()

    def __enter__(self):
        if ON_SERVERS:
            self.use_servers()
        elif self._like:
            shutil.copytree(self._like.home, self.home)
        return self

    def use_servers(self):
        template = self._like and self._like.environment["DATABASE_URL"]
        self.environment["DATABASE_URL"] = self._own.enter_context(postgresql(template))
        self.environment["REDIS_URL"] = self._own.enter_context(redis_server())

    def __exit__(self, *_):
        for process in self._servers:
            process.terminate()
        for process in self._servers:
            process.wait(60)
        self._own.close()

    def run(self, *arguments, expect=0):
        done = subprocess.run(
            [self.command, *arguments],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == expect, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def serve(self, *flags, port=0):
        return Server(*self.start("serve", f"--port={port}", *flags))

    def start(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(self._servers)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [self.command, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )
        self._servers.append(process)
        return process, log
