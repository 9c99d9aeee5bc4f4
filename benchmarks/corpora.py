"""Finding the outside corpora, or saying plainly what is missing."""

import os
import sys
import zipfile
from pathlib import Path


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
