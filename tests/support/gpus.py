"""Simulated GPUs. torch lists each, and one that it has no kernels for fails at its first sum."""

import os

import torch

OLD, NEW = "Tesla V100-SXM2-16GB", "NVIDIA A100"
_NO_KERNEL = (
    "CUDA error: no kernel image is available for execution on the device\n"
    "For debugging consider passing CUDA_LAUNCH_BLOCKING=1"
)


def simulate(*names, patch=setattr):
    real_ones = torch.ones

    def ones(*size, device=None, **options):
        if device is None or torch.device(device).type != "cuda":
            return real_ones(*size, device=device, **options)
        if names[torch.device(device).index or 0] == OLD:
            raise torch.AcceleratorError(_NO_KERNEL)
        return real_ones(*size, **options)

    patch(torch, "ones", ones)
    patch(torch.cuda, "is_available", lambda: bool(names))
    patch(torch.cuda, "device_count", lambda: len(names))
    patch(torch.cuda, "get_device_name", lambda index: names[index])
    patch(torch.cuda, "set_device", lambda device: None)


def simulating(folder, *names):
    """The environment in which the process that probes the device finds these GPUs."""
    (folder / "sitecustomize.py").write_text(
        "import runpy, sys\n"
        "if 'ml.probing' in sys.orig_argv:\n"
        f"    runpy.run_path({__file__!r})['simulate'](*{names!r})\n"
    )
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(paths)}
