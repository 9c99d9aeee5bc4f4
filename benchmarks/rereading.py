"""How the pre-annotation after a promotion grows with the number of open documents.

The encoder is the tiny one, so choosing the documents is a larger share of the work than with a
real one. The posts are made of the demo's lines.
"""

import json
import random
import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import ml
from annotator.demo.documents import demo_documents
from benchmarks.first_model import demo_examples
from benchmarks.harness import CHECKOUT, register_model, suture
from benchmarks.tiny_encoder import write_tiny_encoder

_SIZES = (1000, 10_000)
_LINES_IN_A_POST = 6


def reread_growth() -> dict[str, float]:
    figures = {}
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        model = _tiny_model(scratch)
        for size in _SIZES:
            seconds, documents = _work_of_a_version(model, size, scratch / str(size))
            figures[f"reread_seconds_of_{size}"] = round(seconds, 3)
            figures[f"reread_documents_of_{size}"] = documents
    few, many = (figures[f"reread_seconds_of_{size}"] for size in _SIZES)
    return {"reread_growth": round(many / few, 2), **figures}


def _tiny_model(scratch: Path) -> ml.Model:
    examples = [ml.Example(x.text, x.mentions) for x in demo_examples()]
    return ml.train(examples, ml.Settings(encoder=str(write_tiny_encoder(scratch / "encoder"))))


def _work_of_a_version(model: ml.Model, size: int, scratch: Path) -> tuple[float, float]:
    """Processor seconds, and the documents read."""
    home, posts, chance = scratch / "home", scratch / "posts", random.Random(0)
    lines = [line for x in demo_documents() for line in x.text.splitlines()]
    posts.mkdir(parents=True)
    for number in range(size):
        (posts / f"{number}.txt").write_text("\n".join(chance.sample(lines, _LINES_IN_A_POST)))
    suture(home, "load", "bench", posts, "--labels", "ADR", "Drug")
    shutil.rmtree(posts)
    model.save(home / "models/kept")
    register_model(home, asdict(model.report))
    command = f"import sys; sys.path.append({str(CHECKOUT)!r}); "
    command += "from benchmarks.promoting import time_promotions; time_promotions()"
    seconds, documents = json.loads(suture(home, "shell", "-c", command).output.splitlines()[-1])
    return seconds, documents
