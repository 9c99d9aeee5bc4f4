"""Running the trainer as a child process, and passing on its progress."""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from annotator.errors import UserError
from annotator.jobs.runner import Run
from annotator.tuning import TRAINERS_ENVIRONMENT


def run_trainer(
    request: dict[str, Any], run: Run, show: Callable[..., None] | None = None
) -> dict[str, Any]:
    """The trainer's result. Whatever ends this function ends the trainer too."""
    command = [sys.executable, "-P", "-m", "annotator.learning.training.trainer"]
    # Its own group keeps a terminal's Ctrl-C, and so its traceback, away from it.
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=TRAINERS_ENVIRONMENT | os.environ,
        text=True,
        process_group=0,
    )
    assert process.stdin is not None
    assert process.stdout is not None
    lines: queue.Queue[str] = queue.Queue()
    reader = threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True)
    reader.start()
    try:
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=process.stdin, flush=True)
        progress: dict[str, Any] = {"done": 0, "total": 0, "message": "Getting ready"}
        while True:
            (show or run.progress)(**progress)
            try:
                line = lines.get(timeout=0.5)
            except queue.Empty:
                continue
            if not line.endswith("\n"):
                raise UserError(
                    f"The training process ended without a result (status {process.wait()}). "
                    "The likeliest cause is too little memory."
                )
            said = json.loads(line)
            if "error" in said:
                raise UserError(said["error"])
            if "result" in said:
                return dict(said["result"])
            progress |= said
    finally:
        process.kill()
        process.wait()
        reader.join()
        with suppress(BrokenPipeError):
            process.stdin.close()
        process.stdout.close()


def _forward(stream: IO[str], lines: "queue.Queue[str]") -> None:
    for line in stream:
        lines.put(line)
    lines.put("")
