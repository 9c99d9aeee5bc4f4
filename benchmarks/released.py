"""The same training by today's code or by the released commit's, each in a process of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ml
from annotator.tuning import TRAINERS_ENVIRONMENT
from benchmarks.harness import CHECKOUT
from ml.mentions import plain_detail

RELEASED = "c702201"
# What each one's trainer process has.
_AS_RELEASED = {"OMP_WAIT_POLICY": "PASSIVE"}
_AS_TODAY = _AS_RELEASED | TRAINERS_ENVIRONMENT | {"PYTHONPATH": str(CHECKOUT)}


def train_and_predict(
    examples: Sequence[ml.Example], texts: Sequence[str], seed: int, *, released: bool
) -> dict[str, Any]:
    """Return the training's `seconds`, and the mentions `found` in each text, as JSON has them."""
    train = [
        (
            x.text,
            [(mention.label, mention.fragments) for mention in x.mentions],
            [] if released else list(map(plain_detail, x.details)),
        )
        for x in examples
    ]
    with TemporaryDirectory() as folder:
        if released:
            command = ["git", "-C", str(CHECKOUT), "archive", RELEASED, "ml"]
            archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
            subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        said = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("whole_training.py")],
            input=json.dumps({"train": train, "texts": texts, "seed": seed}),
            env=os.environ | (_AS_RELEASED | {"PYTHONPATH": folder} if released else _AS_TODAY),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
    return dict(json.loads(said))
