"""Ends a child process when its parent dies, however that dies."""

import os
import signal
import threading


def end_with_parent(descriptor: int) -> None:
    """`descriptor` is a pipe whose other end only the parent holds, and no longer writes to."""

    def watch() -> None:
        while os.read(descriptor, 1):
            pass
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()
