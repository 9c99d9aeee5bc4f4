"""What `suture doctor` says of the device that models run on."""

from ml.device_setting import device_setting
from ml.probe_process import probe_device


def check_gpu() -> tuple[bool, str]:
    """Whether models run on a GPU, and on which or why not. ModelError if they can't run at all."""
    gpu, notice, has_cuda = probe_device()
    if gpu or notice:
        return bool(gpu), gpu or notice
    if device_setting() == "cpu":
        return False, "SUTURE_DEVICE is cpu, so models run on the CPU."
    why = "torch finds none" if has_cuda else "this build of torch has no CUDA"
    return False, f"None on this machine ({why}). Models train on the CPU."
