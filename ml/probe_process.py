"""Asking what this machine has. torch answers in another process, which a driver may take down."""

import json
import subprocess
import sys
from typing import Any, NamedTuple

from ml.errors import ModelError


class DeviceReport(NamedTuple):
    gpu: str  # the name of the one that models run on, or nothing
    notice: str  # why they can't use the machine's GPU, or nothing
    has_cuda: bool  # whether torch was built with it


def probe_device() -> DeviceReport:
    """Raises ModelError if models can't run at all."""
    return DeviceReport(*_ask("device"))


def probe_encoder(name: str) -> str:
    """Why it can't be loaded without a download, if it can't."""
    return str(_ask("encoder", name))


def _ask(*question: str) -> Any:
    command = [sys.executable, "-P", "-m", "ml.probing", *question]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise ModelError(f"torch does not start: {cause}")
    said = json.loads(done.stdout.splitlines()[-1])
    if "error" in said:
        raise ModelError(said["error"])
    return said["answer"]
