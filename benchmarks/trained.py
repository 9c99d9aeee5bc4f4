"""Models that are trained once, kept, and resumed after an interruption."""

import hashlib
import sys
from collections.abc import Sequence
from pathlib import Path

import ml
from benchmarks.corpora import Splits
from benchmarks.harness import CHECKOUT
from ml.systems import SYSTEMS

# A change to these alters no weight. The figures are always worked out anew.
_AFTER_TRAINING = {"calibration.py", "decoding.py", "readings.py", "search.py"}
_AFTER_TRAINING |= {"label_errors.py", "memory.py", "promotion.py", "selection.py"}


def folder_for(name: str, examples: Sequence[ml.Example], settings: ml.Settings) -> Path:
    key = hashlib.sha256(ascii((examples, settings)).encode())
    others = {f"{x.replace('-', '_')}.py" for x in SYSTEMS if x != settings.system}
    folders = {"analysis", "terms"}
    if settings.system == "transition":
        folders |= {"baselines", "encodings"}
    for path in (*sorted((CHECKOUT / "ml").rglob("*.py")), CHECKOUT / "requirements.lock"):
        if path.name not in _AFTER_TRAINING | others and path.parent.name not in folders:
            key.update(path.read_bytes())
    return CHECKOUT / ".venv/benchmarks" / f"{name}-{key.hexdigest()[:16]}"


def trained(name: str, splits: Splits, settings: ml.Settings) -> ml.Model:
    """Trained on the train split, and calibrated on dev."""
    folder = folder_for(name, splits.train, settings)

    def show(progress: ml.Progress) -> None:
        if progress.step % 100 == 0:
            step = f"step {progress.step} of {progress.steps}, loss {progress.loss:.3f}"
            print(f"{name}: {step}", file=sys.stderr)

    if folder.exists():
        print(f"{name}: taking the model in {folder.relative_to(CHECKOUT)}", file=sys.stderr)
    else:
        model = ml.train(splits.train, settings, show, checkpoint=f"{folder}.checkpoint")
        if model.report.notice:
            sys.exit(model.report.notice)
        model.save(folder)
    model = ml.load(folder)
    model.calibrate(splits.dev)
    return model
