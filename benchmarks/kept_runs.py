"""The learning benchmark's runs, each made once for the code and the data that bear on it."""

import fcntl
import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import ml
from benchmarks.corpora import Splits
from benchmarks.harness import CHECKOUT
from benchmarks.trained import folder_for

Result = dict[str, Any]
_PREDICTING = ("ml/calibration.py", "ml/parser/decoding.py", "ml/parser/search.py")


def fast_settings(seed: int = 0) -> ml.Settings:
    return ml.Settings(preset="fast", encoder=os.environ.get("SUTURE_ENCODER") or None, seed=seed)


def kept_run(
    name: str, splits: Splits, code: Iterable[str], run: Callable[[Path], Result]
) -> Result:
    """Take the result from disk, or wait for the process that is making it, or make it.

    `code` are patterns of the files that matter besides those that train and predict. `run` may
    keep a model in the folder that it is given, which the result names as "folder".
    """
    key = hashlib.sha256()
    for pattern in (*_PREDICTING, *code):
        if not (paths := sorted(CHECKOUT.glob(pattern))):
            sys.exit(f"The run {name} depends on {pattern}, and there is no such file.")
        key.update(b"".join(path.read_bytes() for path in paths))
    examples = [example for split in splits for example in split]
    folder = folder_for(f"{name}-{key.hexdigest()[:8]}", examples, fast_settings())
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".json").open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        if saved := file.read():
            print(f"{name}: taking the finished run in {folder.name}.json", file=sys.stderr)
        else:
            file.write(saved := json.dumps(run(folder)))
    return dict(json.loads(saved), folder=folder)
