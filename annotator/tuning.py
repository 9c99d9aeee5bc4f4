"""Settings of the whole process, for any that may run a model. Apply them before torch loads."""

import gc
import os

# glibc reads these when a process starts. By default it returns each step's gradients to the
# system and takes them back page by page, which costs a tenth of the step.
TRAINERS_ENVIRONMENT = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


def tune_process() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # By default torch's threads spin while they wait for each other, and training crawls as soon as
    # anything else, such as the browser, takes one of the cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # By Python's default, a third of the time that torch takes to import goes to the collector.
    gc.set_threshold(20_000, 20, 50)


def limit_compiled_shapes() -> None:
    """On a CPU, torch keeps compiled code for 1,024 shapes of tensor, at a cost of hundreds of MB.
    Text seldom has the same shape twice, so one batch's shapes are enough for predicting."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "32")
