"""What this machine has: `python -m ml.probing device`, or `encoder NAME`. It prints JSON."""

import json
import os
import sys

from ml.errors import ModelError
from ml.probe_process import DeviceReport


def _device() -> DeviceReport:
    import torch

    from ml.devices import find_device

    device, notice = find_device(None)
    gpu = torch.cuda.get_device_name(device.index) if device.type == "cuda" else ""
    return DeviceReport(gpu, notice, torch.version.cuda is not None)


def _encoder(name: str) -> str:
    os.environ["HF_HUB_OFFLINE"] = "1"
    from ml.pretrained import fetch

    try:
        fetch(name)
    except ModelError as error:
        return str(error)
    return ""


if __name__ == "__main__":
    try:
        answer = _device() if sys.argv[1] == "device" else _encoder(sys.argv[2])
        print(json.dumps({"answer": answer}))
    except ModelError as error:
        print(json.dumps({"error": str(error)}))
