"""Runs child processes, starts one again if it dies, and leaves none behind."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import TracebackType
from typing import Self

logger = logging.getLogger(__name__)
_GRACE = 3.0  # seconds; a job that is cut off is taken up again, so there is little to wait for
_LONGEST_PAUSE = 30.0


@dataclass
class Child:
    arguments: Sequence[str]  # of webapp.child
    descriptors: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    pause: float = 1
    restart_at: float = 0

    def start(self) -> None:
        # In a group of its own, so that Ctrl-C reaches only the supervisor, and one signal ends
        # whatever the child started. -P keeps the current folder's files from posing as modules.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "webapp.child", *self.arguments],
            stdin=subprocess.PIPE,
            pass_fds=self.descriptors,
            process_group=0,
        )
        self.started = time.monotonic()

    def signal(self, number: int) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def end(self) -> None:
        if self.process:
            self.signal(signal.SIGKILL)
            self.process.communicate()
            self.process = None

    def tend(self) -> None:
        now = time.monotonic()
        if self.process is None:
            if now >= self.restart_at:
                try:
                    self.start()
                except OSError as error:  # the others may be working well
                    self.started = now
                    self._start_later(f"could not be started ({error.strerror})")
        elif (status := self.process.poll()) is not None:
            self.end()
            self._start_later(f"ended ({status})")

    def _start_later(self, why: str) -> None:
        now = time.monotonic()
        steady = now - self.started > 2 * _LONGEST_PAUSE
        self.pause = 2 if steady else min(2 * self.pause, _LONGEST_PAUSE)
        self.restart_at = now + self.pause
        logger.warning("%s %s, and starts again in %d s", " ".join(self.arguments), why, self.pause)


class Supervisor:
    def __init__(self, children: Sequence[Child]) -> None:
        self._children = children
        self.stopping = False

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, self._stop)
        return self

    def _stop(self, *_: object) -> None:
        self.stopping = True

    def tend(self) -> None:
        """Start what isn't running, and wait a moment."""
        for child in self._children:
            child.tend()
        time.sleep(0.1)

    def run(self) -> None:
        while not self.stopping:
            self.tend()

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        for child in self._children:
            child.signal(signal.SIGTERM)
        deadline = time.monotonic() + _GRACE
        for child in self._children:
            if child.process:
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(max(deadline - time.monotonic(), 0))
            child.end()
