"""Projects that the installed commands have loaded and trained, once for this code and data."""

import hashlib
import json
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import ml
from benchmarks import corpora
from benchmarks.harness import CHECKOUT, suture
from ml.details.scheme import Scheme

_CODE = ("ml", "annotator/learning/training")
_DESCRIBE = """
import dataclasses, json
from annotator.learning.detail_scheme import detail_scheme
version = ModelVersion.objects.get(is_current=True)
print(json.dumps([str(version.folder), dataclasses.asdict(detail_scheme(version.project))]))"""


class Corpus(NamedTuple):
    folder: Path
    splits: Path  # holds train.id, dev.id and test.id

    def names(self, split: str) -> list[str]:
        return (self.splits / f"{split}.id").read_text().split()

    def examples(self, split: str) -> list[ml.Example]:
        return corpora.whole_examples(self.folder, self.names(split))


def case_reports(scratch: Path) -> Corpus:
    folder = corpora.unpacked("case-reports", scratch)
    return Corpus(folder, corpora.open_corpus("case-reports-split"))


def drug_labels(scratch: Path) -> Corpus:
    folder = corpora.unpacked("drug-labels", scratch)
    return Corpus(folder, folder)


def load(home: Path, corpus: Corpus, names: list[str], *options: str) -> None:
    home.mkdir(parents=True, exist_ok=True)
    (ids := home / "load.id").write_text("\n".join(names))
    suture(home, "load", "bench", corpus.folder, "--ids", ids, *options)


def trained_home(corpus: Corpus, copy: Path, documents: int | None = None) -> Path:
    """A copy of a data folder whose project has trained on the first documents of the train split.

    Its holdout is the dev split, or as many of its first documents.
    """
    splits = {"train": corpus.names("train"), "holdout": corpus.names("dev")}
    splits = {split: names[:documents] for split, names in splits.items()}
    key = hashlib.sha256(ascii(splits).encode())
    for path in sorted(x for folder in _CODE for x in (CHECKOUT / folder).rglob("*.py")):
        if path.parent.name != "terms":  # these projects have no terminology
            key.update(path.read_bytes())
    name = f"{corpus.folder.name}-{len(splits['train'])}-{key.hexdigest()[:16]}"
    home = CHECKOUT / ".venv/benchmarks" / name
    if not (finished := home / "trained").exists():
        for split, names in splits.items():
            load(home, corpus, names, "--accepted", "--split", split)
        finished.write_text(suture(home, "train", "bench").output)
    print(f"{name}:\n{finished.read_text()}", file=sys.stderr)
    return shutil.copytree(home, copy)


def model_in(home: Path) -> tuple[ml.Model, Scheme]:
    said = suture(home, "shell", "--command", _DESCRIBE).output.splitlines()[-1]
    folder, scheme = json.loads(said)
    return ml.load(folder), Scheme.from_json(scheme)
