"""Finding the outside corpora, or saying plainly what is missing."""

import os
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from annotator.formats.brat.details import details_of
from annotator.formats.brat.lines import parse
from annotator.formats.learnable import learnable
from annotator.formats.plain_text import decode
from annotator.formats.records import FileMention
from ml import Example, Mention

SPLITS = ("train", "dev", "test")


class Splits(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]


def cadec() -> Path:
    folder = Path(os.environ.get("CADEC_DIR", "")).absolute()
    if not (folder / "text").is_dir() or not (folder / "original").is_dir():
        sys.exit(
            "CADEC is missing. Get CADEC v2 from CSIRO's data access portal, and set CADEC_DIR "
            "to the folder that holds text/ and original/."
        )
    return folder


def open_corpus(name: str) -> Path:
    """A file or folder below SUTURE_CORPORA."""
    path = Path(os.environ.get("SUTURE_CORPORA", ""), name).absolute()
    if not path.exists():
        sys.exit(f"{name} is missing. Set SUTURE_CORPORA as docs/benchmarks.md describes.")
    return path


def unpacked(name: str, scratch: Path) -> Path:
    with zipfile.ZipFile(open_corpus(f"{name}.zip")) as archive:
        archive.extractall(scratch)
    return scratch / name


def examples(texts: Iterable[Path], gold: Path | None, label: str | None) -> list[Example]:
    """With no `gold` folder, each .ann lies beside its text. With no `label`, all are kept."""
    found = []
    for txt in texts:
        ann = (gold or txt.parent) / f"{txt.stem}.ann"
        lines = parse(decode(ann.read_bytes(), ann.name)[0], ann.name)
        mentions = [Mention(line.type, line.fragments) for line in lines if line.kind == "T"]
        text = decode(txt.read_bytes(), txt.name)[0]
        found.append(Example(text, [m for m in mentions if label in (None, m.label)]))
    return found


def whole_examples(folder: Path, names: Iterable[str]) -> list[Example]:
    """With all labels, and with attributes and links."""
    found = []
    for name in names:
        text, ann = ((folder / f"{name}.{x}").read_bytes().decode() for x in ("txt", "ann"))
        lines = parse(ann, name)
        own = [FileMention(x.id, x.type, x.fragments) for x in lines if x.kind == "T"]
        mentions = [Mention(x.label, x.fragments) for x in own]
        found.append(Example(text, mentions, list(learnable(own, details_of(lines)))))
    return found


def _split_by_ids(texts: Path, gold: Path, ids: Path, label: str | None) -> Splits:
    names = ((ids / f"{split}.id").read_text().split() for split in SPLITS)
    return Splits(*(examples((texts / f"{x}.txt" for x in some), gold, label) for some in names))


def cadec_splits(label: str | None = "ADR") -> Splits:
    return _split_by_ids(cadec() / "text", cadec() / "original", open_corpus("cadec-split"), label)


def drug_labels_splits(scratch: Path) -> Splits:
    folder = unpacked("drug-labels", scratch)
    return _split_by_ids(folder, folder, folder, "AdverseReaction")


def drug_events_splits(scratch: Path) -> Splits:
    folder = unpacked("drug-events", scratch)
    return Splits(*(examples(sorted((folder / x).glob("*.txt")), None, None) for x in SPLITS))
