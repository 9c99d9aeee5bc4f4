"""The variable SUTURE_DEVICE, which can be checked without importing torch."""

import os
import re

from ml.errors import ModelError

AUTOMATIC = "auto"


def device_setting() -> str:
    value = os.environ.get("SUTURE_DEVICE", "").strip()
    if not re.fullmatch(r"|auto|cpu|cuda(:(0|[1-9][0-9]?))?", value.lower()):
        raise ModelError(
            f"SUTURE_DEVICE must be auto, cpu, cuda or one GPU such as cuda:1, and is “{value}”."
        )
    return value.lower() or AUTOMATIC
