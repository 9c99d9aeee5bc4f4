"""The files by which a branch's terms are found and ranked. They can all be made again.

    indexes/RELEASE-BRANCH/lexicon.npz     its terms by their stems
    indexes/RELEASE-BRANCH/EMBEDDER/       its terms by their meaning

Terms are embedded a chunk at a time, and each chunk is saved, so the work can stop anywhere.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from django.conf import settings
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from annotator.errors import UserError
from annotator.terminology.embedder import embedder_at_hand, embedder_name, fetch_embedder
from annotator.terminology.models import Terminology
from annotator.terminology.releases import Release
from ml.terms.embedder import Embedder, Vectors
from ml.terms.lexicon import Lexicon
from ml.terms.meaning import MeaningIndex, Projection, write_index
from ml.terms.ranking import Ranker

CHUNK = 500  # terms
_VERSION = 1  # of the stems, the lexicon and the projection. A new one makes all indexes anew.
_LOCKS = _LEXICON_LOCK, _EMBEDDING_LOCK = "lexicon.lock", "embedding.lock"
_LEARNED_FROM = 100  # chunks
_QUICK = 40_000  # concepts whose lexicon a request may wait for
_DAMAGE = (ValueError, KeyError, EOFError, RuntimeError, BadZipFile, FileNotFoundError)


def indexes_folder() -> Path:
    return Path(settings.SUTURE_HOME, "indexes")


def _digest(words: str) -> str:
    return sha256(f"{_VERSION} {words}".encode(errors="replace")).hexdigest()[:12]


class TermIndex:
    def __init__(self, terminology: Terminology, branch: str) -> None:
        self._terminology, self._branch = terminology, branch
        self.folder = indexes_folder() / f"{Path(terminology.file_name).stem}-{_digest(branch)}"
        self._lexicon = self.folder / "lexicon.npz"
        self._meaning = self.folder / _digest(embedder_name())
        self.unfinished = self._meaning.with_suffix(".unfinished")

    @property
    def is_whole(self) -> bool:
        return self._lexicon.exists() and (self._meaning.exists() or not embedder_name())

    def ranker(self, *, hurried: bool) -> Ranker | None:
        """By meaning too, once the terms are embedded. None while a large lexicon is not made."""
        release = self.release
        concepts = release.size_of(self._branch) or self._terminology.concepts or 0
        if not self._lexicon.exists() and hurried and concepts > _QUICK:
            return None
        try:
            self.write_lexicon()
            ranker = _by_words(release, self._lexicon)
        except _DAMAGE:
            self._lexicon.unlink(missing_ok=True)  # it will be made again
            return None
        except OSError:  # as on a full disk
            return None
        if self._meaning.exists() and (embedder := embedder_at_hand()):
            try:
                return _by_meaning(ranker, self._meaning, embedder)
            except _DAMAGE:
                shutil.rmtree(self._meaning, ignore_errors=True)
        return ranker

    def write_lexicon(self) -> None:
        if not self._lexicon.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / _LEXICON_LOCK):
                if not self._lexicon.exists():
                    with _written(self._lexicon) as file:
                        Lexicon.of(lambda: self.release.terms(self._branch)).save(file)

    def embed(self, on_progress: Callable[[int, int, str], bool]) -> None:
        """Go on until `on_progress` answers False, or leave it to another process that is at it."""
        with suppress(Timeout), FileLock(self.folder / _EMBEDDING_LOCK, blocking=False):
            if self._meaning.exists() or not embedder_name():
                return
            embedder, terms = fetch_embedder(), self.listed()
            for start in range(0, len(terms), CHUNK):
                if not (chunk := self.unfinished / f"{start}.npy").exists():
                    own = self.release.terms_by_id(ids := terms[start : start + CHUNK, 0].tolist())
                    with _written(chunk) as file:
                        np.save(file, embedder.embed([own[x].text for x in ids]).astype(np.float16))
                    if not on_progress(start + len(ids), len(terms), "Preparing"):
                        return
            self._join(terms, lambda done: on_progress(done, len(terms), "Indexing"))

    def listed(self) -> NDArray[np.int64]:
        """A row for each term, with its id and a number for its concept."""
        if not (listing := self.unfinished / "terms.npy").exists():
            self.unfinished.mkdir(parents=True, exist_ok=True)
            concepts = enumerate(groupby(self.release.terms(self._branch), lambda x: x.code))
            rows = ((term.id, number) for number, (_, terms) in concepts for term in terms)
            with _written(listing) as file:
                np.save(file, np.fromiter(rows, np.dtype((np.int64, 2))))
        return _read(listing)

    def _join(self, terms: NDArray[np.int64], on_progress: Callable[[int], object]) -> None:
        def read(starts: Iterable[int]) -> Vectors:
            chunks = [_read(self.unfinished / f"{start}.npy") for start in starts]
            return np.concatenate(chunks, dtype=np.float32)

        starts = range(0, len(terms), CHUNK)
        sample = starts[:: len(starts) // _LEARNED_FROM + 1]
        concepts = np.concatenate([terms[start : start + CHUNK, 1] for start in sample])
        projection = Projection.learned_from(read(sample), concepts)
        (made := self.unfinished / "index").mkdir(exist_ok=True)
        batches = (starts[at : at + 20] for at in range(0, len(starts), 20))
        projected = ((terms[x[0] : x[-1] + CHUNK, 0], projection(read(x))) for x in batches)
        write_index(made, projection, projected, on_progress)
        made.rename(self._meaning)
        for other in self.folder.iterdir():
            if other.is_dir() and other != self._meaning:
                shutil.rmtree(other)

    @property
    def release(self) -> Release:
        release = self._terminology.files
        assert release is not None
        return release


def discard_indexes(wanted: Callable[[], Iterable[TermIndex]]) -> None:
    """Remove the others."""
    there = set(indexes_folder().glob("*"))
    for folder in there - {index.folder for index in wanted()} if there else ():
        with suppress(Timeout, OSError), ExitStack() as held:  # not while a job writes to it
            for name in _LOCKS:
                held.enter_context(FileLock(folder / name, blocking=False))
            shutil.rmtree(folder, ignore_errors=True)


def _read(file: Path) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.load(file)
    except (ValueError, EOFError) as error:
        file.unlink()
        raise UserError(f"{file} was damaged. It is made again at the next try.") from error
    return array


@contextmanager
def _written(file: Path) -> Iterator[Path]:
    """It appears whole or not at all."""
    yield (part := file.with_name(f"part-{file.name}"))
    with part.open("r+b") as written:
        os.fsync(written.fileno())
    part.rename(file)


@lru_cache(maxsize=64)
def _by_words(release: Release, lexicon: Path) -> Ranker:
    return Ranker(Lexicon.load(lexicon), release.terms_by_id)


@lru_cache(maxsize=64)
def _by_meaning(ranker: Ranker, folder: Path, embedder: Embedder) -> Ranker:
    return replace(ranker, meaning=MeaningIndex(folder, embedder))
